// Reads the texts of `choices`. Together they have the limits of one prompt, since each is searched for in turn.

import { MAX_PROMPT_PHONES, MAX_TEXT_CHARACTERS, MAX_WORDS } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import type { Pronunciations } from '../../shared/pronunciations.ts';
import type { PromptPart } from '../artifacts.ts';
import { type PromptOptions, promptPhones, readPrompt } from './prompt.ts';

/** A form rewrites line ends, so white space does not count. */
function comparable(text: string): string {
  return text.normalize().trim().replace(/\s+/g, ' ');
}

export function requireAmong(text: string, choices: readonly string[]): void {
  if (!choices.map(comparable).includes(comparable(text)))
    throw new Problem(
      'invalid_request',
      '"text" must be one of "choices". Leave it out to judge the one that is said.',
    );
}

function requireDistinct(choices: readonly string[]): void {
  const texts = choices.map(comparable);
  const again = texts.findIndex((text, index) => texts.indexOf(text) < index);
  if (again >= 0)
    throw new Problem('invalid_request', `choices[${again}] is the same as choices[${texts.indexOf(texts[again]!)}].`);
}

function tooLong(): Problem {
  return new Problem(
    'prompt_too_long',
    `The choices are too long. Together they may have ${MAX_WORDS} words and ${MAX_TEXT_CHARACTERS} characters.`,
  );
}

/** An entry of `pronunciations` holds in each choice that has its word, and some choice must. */
export async function readChoices(
  choices: readonly string[],
  pronunciations: Pronunciations,
  options: PromptOptions,
): Promise<PromptPart[][]> {
  requireDistinct(choices);
  if (choices.join('').length > MAX_TEXT_CHARACTERS) throw tooLong();
  const absences = new Map<object, number>();
  const onAbsent = (entry: object, problem: Problem): void => {
    absences.set(entry, (absences.get(entry) ?? 0) + 1);
    if (absences.get(entry) === choices.length) throw problem;
  };
  const prompts: PromptPart[][] = [];
  for (const [index, text] of choices.entries()) {
    const prompt = await readPrompt(text, pronunciations, { ...options, onAbsent }).catch((error: unknown) => {
      const isOwn = error instanceof Problem && error.code !== 'invalid_pronunciation';
      throw isOwn ? new Problem(error.code, `choices[${index}]: ${error.message}`) : error;
    });
    prompts.push(prompt);
    if (prompts.flat().length > MAX_WORDS || promptPhones(prompts.flat()) > MAX_PROMPT_PHONES) throw tooLong();
  }
  return prompts;
}
