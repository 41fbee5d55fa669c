// What each part of an evaluation is given, and what it finds.

import type { AssessedWord } from '../../shared/assessment.ts';
import { isFlagged } from '../../shared/verdicts.ts';
import { byPromptWord } from './agreement.ts';
import type { Judge, Outcome } from './batches.ts';
import type { NativeRecording } from './corpus.ts';
import type { Curves } from './curves.ts';
import type { Fairness, Trait } from './fairness.ts';
import type { Figures } from './figures.ts';
import type { Material } from './material.ts';
import type { Vocabulary } from './vocabulary.ts';

export interface Context extends Material {
  judge: Judge;
  samplesOf(path: string): Promise<Int16Array>;
  vocabulary: Vocabulary;
  /** How many edited prompts to make of each kind. Costlier kinds make a share of it. */
  trials: number;
  traits: Trait[];
}

/** A trial that came out wrong, for someone to listen to. */
export interface Miss {
  figure: string;
  path: string;
  text: string;
  note?: string;
  reason?: string;
  word?: AssessedWord;
}

/** How often one confusion was caught, in each set that has it. */
export interface ConfusionResult {
  confusion: string;
  sets: Record<string, { caught: number; count: number }>;
}

export interface Findings {
  figures: Figures;
  misses?: Miss[];
  confusions?: ConfusionResult[];
  fairness?: Fairness[];
  curves?: Curves;
  /** Of the learners' recordings, with the corpus's phones. */
  notScored?: number;
}

export type Part = (context: Context) => Promise<Findings>;

export function wordsOf({ text }: Pick<NativeRecording, 'text'>): string[] {
  return text.split(' ');
}

/** Each recording with its outcome against its own text, under the default settings. */
export function judgeAll<T extends NativeRecording>(
  judge: Judge,
  recordings: readonly T[],
): Promise<(T & { outcome: Outcome })[]> {
  return Promise.all(recordings.map(async (one) => ({ ...one, outcome: await judge(one.path, { text: one.text }) })));
}

/** For each word of a right reading. Every word of a recording that was not scored counts as flagged. */
export function flaggedWords(reading: { text: string; outcome: Outcome }): boolean[] {
  const { outcome } = reading;
  return byPromptWord(wordsOf(reading), outcome).map((words) => !outcome?.scores || words.some(isFlagged));
}

/** For each word of the prompt. It is empty for a recording that was not scored. */
export function verdictsOf(reading: { text: string; outcome: Outcome }): string[] {
  return byPromptWord(wordsOf(reading), reading.outcome).map((words) => words.map(({ verdict }) => verdict).join());
}

/** The natives whose right readings are judged. The parts choose among these first, so that few others are heard. */
export function usualNatives({ natives, trials }: Context): NativeRecording[] {
  return natives.slice(0, Math.max(trials, 100));
}
