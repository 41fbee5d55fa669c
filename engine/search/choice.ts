// Which of several prompts was said.

import type { Choice } from '../../shared/assessment.ts';
import type { PromptPart } from '../artifacts.ts';
import { argmax, round, sum } from '../numbers.ts';
import type { Steps } from '../steps.ts';
import { type SearchOptions, search } from './search.ts';

/** Null if it was none of them. */
export function* choose(
  choices: readonly PromptPart[][],
  options: Omit<SearchOptions, 'prompt'>,
): Steps<Choice | null> {
  const scores: number[] = [];
  for (const prompt of choices) scores.push((yield* search({ ...options, prompt }))?.score ?? -Infinity);
  const index = argmax(scores);
  if (scores[index] === -Infinity) return null;
  const odds = scores.map((score) => Math.exp(score - scores[index]!));
  return { index, probabilities: odds.map((own) => round(own / sum(odds), 4)) };
}
