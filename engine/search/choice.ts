// Which of several prompts was said, if any. Each is searched for in the same frames, and the scores are compared:
//
//   P(choice) ∝ exp(−scale × deficit^power)      deficit: the best choice's log likelihood less this one's
//
// Frames are far from independent, so a large deficit is worth less than its size: `power` is about a half.
// Whether it was any of them is a logistic regression on how well the best one fits where it differs from the others.

import { z } from 'zod';
import type { Choice } from '../../shared/assessment.ts';
import type { Acoustics } from '../acoustic/acoustics.ts';
import type { Frames, PromptPart } from '../artifacts.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { argmax, round, sum } from '../numbers.ts';
import type { Steps } from '../steps.ts';
import { promptMargin } from './margin.ts';
import { fitFeatures } from './match.ts';
import type { Finding } from './miscues.ts';
import { type SearchResult, search } from './search.ts';
import type { Costs, SearchSettings } from './settings.ts';

/** `featuresOf` defines each. */
const FEATURES = ['match', 'fit', 'phonesHeard', 'missed', 'added'] as const;

/** The manifest's `choices` section. models/training/stages/choices.py fits it for each model. */
export const choiceSettingsSchema = z.object({
  scale: z.number().positive(),
  power: z.number().positive(),
  /** One of them was said if bias + weights . features is not negative. */
  bias: z.number(),
  weights: z.record(z.enum(FEATURES), z.number()),
});

export interface CompareOptions extends SearchSettings {
  acoustics: Acoustics;
  kernels: Kernels;
}

export interface Comparison {
  deficits: number[];
  /** Of the best choice. Null where the speech is plainly not that. */
  features: Record<(typeof FEATURES)[number], number> | null;
}

/** In nats: no path pays this for a frame. */
const NEVER = 100;
/** Choices would tie if each could cheaply leave out the word or the sound that tells them apart. */
const LEAVING_OUT = ['swap', 'skip', 'jump', 'stop', 'unsaid', 'unsaidSyllable'] as const;
const LEAVING_OUT_WEIGHT = 3;
/** Added speech that comes this near a word may be the rest of another word. */
const TOUCHING_FRAMES = 2;
/** A match margin beyond this says little more. */
const SURE_MARGIN = 4;

/** The usual costs let a near sound stand for a phone, so that it is aligned and judged. Here it must not. */
function exactCosts(costs: Costs): Costs {
  const raised = Object.fromEntries(LEAVING_OUT.map((name) => [name, LEAVING_OUT_WEIGHT * costs[name]]));
  return { ...costs, ...raised, nearPhoneFrame: NEVER, sameKindFrame: NEVER };
}

/** The search lets a guessed pronunciation fit any speech, which would favour its choice. */
function withGuessesTrusted(prompt: readonly PromptPart[]): PromptPart[] {
  return prompt.map((part) => ({
    ...part,
    readings: part.readings.map((words) => words.map((word) => ({ ...word, guessed: false }))),
  }));
}

/** The indexes of a choice's words that some other choice lacks, or of all its words if there are none. */
function tellingParts(prompt: readonly PromptPart[], choices: readonly PromptPart[][]): Set<number> {
  const spelling = ({ text }: PromptPart): string => text.toLowerCase();
  const vocabularies = choices.map((choice) => new Set(choice.map(spelling)));
  const required = [...prompt.keys()].filter((index) => !prompt[index]!.optional);
  const telling = required.filter((index) => vocabularies.some((words) => !words.has(spelling(prompt[index]!))));
  return new Set(telling.length ? telling : required);
}

function frameCount(stretches: readonly Frames[]): number {
  return sum(stretches.map(({ startFrame, endFrame }) => endFrame - startFrame));
}

function touches(a: Frames, b: Frames): boolean {
  return a.startFrame <= b.endFrame + TOUCHING_FRAMES && b.startFrame <= a.endFrame + TOUCHING_FRAMES;
}

/** `exact` and `usual` are the best choice's searches, at each kind of cost. */
function featuresOf(
  telling: ReadonlySet<number>,
  { exact, usual, margin }: { exact: SearchResult; usual: SearchResult; margin: number },
): Comparison['features'] {
  const tellingWords = (findings: readonly Finding[]) =>
    findings.filter((finding) => finding.kind === 'read').filter(({ part }) => telling.has(part));
  const words = tellingWords(exact.findings);
  if (margin < 0 || words.length === 0) return null;
  const { fit, phonesHeard } = fitFeatures(words, exact.emissions);
  const found = new Set(tellingWords(usual.findings).flatMap(({ part, swapped }) => (swapped ? [] : part)));
  const added = exact.findings
    .filter((finding) => finding.kind === 'inserted')
    .filter((one) => !one.repeat && words.some((word) => touches(word, one)));
  return {
    /** Whether the speech as a whole is this prompt. The rest are of the telling words alone. */
    match: Math.tanh(margin / SURE_MARGIN),
    fit,
    phonesHeard,
    /** The share of them that were skipped or swapped. */
    missed: 1 - found.size / telling.size,
    /** How much other speech runs into them. */
    added: frameCount(added) / frameCount([...added, ...words]),
  };
}

export function* compareChoices(
  given: readonly PromptPart[][],
  { acoustics, kernels, costs, match }: CompareOptions,
): Steps<Comparison> {
  const choices = given.map(withGuessesTrusted);
  // `sounds` is the acoustic model's answer to "which sound was said?". The usual search reads the one that forgives.
  const options = { acoustics: { ...acoustics, posteriors: acoustics.sounds }, costs: exactCosts(costs), kernels };
  const scores: number[] = [];
  let exact: SearchResult | null = null;
  for (const prompt of choices) {
    const result = yield* search({ ...options, prompt });
    scores.push(result?.score ?? -Infinity);
    if (argmax(scores) === scores.length - 1) exact = result;
  }
  const best = argmax(scores);
  const prompt = choices[best]!;
  const deficits = scores.map((score) => scores[best]! - score);
  const usual = exact && (yield* search({ acoustics, prompt, costs, kernels }));
  if (!exact || !usual) return { deficits, features: null };
  const margin = yield* promptMargin(usual, { acoustics, prompt, costs, kernels, match }, 2 * SURE_MARGIN);
  return { deficits, features: featuresOf(tellingParts(prompt, choices), { exact, usual, margin }) };
}

/** Null if it was none of them. */
export function choiceOf(
  { deficits, features }: Comparison,
  { scale, power, bias, weights }: z.infer<typeof choiceSettingsSchema>,
): Choice | null {
  if (!features || bias + sum(FEATURES.map((name) => weights[name] * features[name])) < 0) return null;
  const odds = deficits.map((deficit) => Math.exp(-scale * deficit ** power));
  return { index: argmax(odds), probabilities: odds.map((own) => round(own / sum(odds), 4)) };
}
