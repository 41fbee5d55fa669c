// Trials in which the prompt has one word that is not the word that was said, beside the right reading of that word.

import type { AssessedWord } from '../../shared/assessment.ts';
import { isFlagged } from '../../shared/verdicts.ts';
import { byPromptWord } from './agreement.ts';
import type { Judge, Outcome, Source } from './batches.ts';
import type { NativeRecording } from './corpus.ts';
import { meanRow, section } from './figures.ts';
import { type Findings, type Miss, wordsOf } from './part.ts';
import { type Place, spellingOf } from './vocabulary.ts';

/** A word of a recording. */
export interface SaidWord extends NativeRecording, Place {}

export interface WordOutcome {
  text: string;
  outcome: Outcome;
  /** Undefined where the recording was not scored. */
  word?: AssessedWord;
  flagged: boolean;
}

export function saidWords(recording: NativeRecording): SaidWord[] {
  const words = wordsOf(recording);
  return words.map((_, at) => ({ ...recording, words, at }));
}

/** The sentence with another word at this place. It keeps a sentence in capitals so. */
export function replaced({ words, at }: Place, asked: string): string[] {
  const inCapitals = words.every((word) => word === word.toUpperCase());
  return words.with(at, words[at]!.replace(/[a-z].*[a-z]|[a-z]/i, inCapitals ? asked.toUpperCase() : asked));
}

export async function judgeWord(judge: Judge, source: Source, { words, at }: Place): Promise<WordOutcome> {
  const text = words.join(' ');
  const outcome = await judge(source, { text });
  const assessed = byPromptWord(words, outcome)[at]!;
  return { text, outcome, word: assessed[0], flagged: assessed.some(isFlagged) };
}

export function missOf(figure: string, path: string, { text, outcome, word }: WordOutcome, note?: string): Miss {
  return { figure, path, text, note, reason: outcome?.reason, word };
}

/**
 * Up to `count` of the candidates that are `usable`. The first case of each word comes before any word's second, and
 * so on, so that a few very common words do not make the figure.
 */
export async function variedCases<Case extends Place>(
  candidates: readonly Case[],
  count: number,
  usable: (candidate: Case) => Promise<boolean>,
): Promise<Case[]> {
  const byWord = Map.groupBy(candidates, ({ words, at }) => spellingOf(words[at]!));
  const ordered = [...byWord.values()]
    .flatMap((own) => own.map((candidate, turn) => ({ candidate, turn })))
    .sort((a, b) => a.turn - b.turn);
  const chosen: Case[] = [];
  for (const { candidate } of ordered) if (chosen.length < count && (await usable(candidate))) chosen.push(candidate);
  return chosen;
}

export type JudgedWord = SaidWord & { found: WordOutcome };

/** Judges `count` of the words said, each against the prompt that `promptFor` gives it. A word with none is passed over. */
export async function judgeEdited(
  judge: Judge,
  said: readonly SaidWord[],
  count: number,
  promptFor: (place: Place) => string[] | undefined,
): Promise<JudgedWord[]> {
  const cases = await variedCases(said, count, async (one) => promptFor(one) !== undefined);
  return Promise.all(
    cases.map(async (one) => ({ ...one, found: await judgeWord(judge, one.path, { ...one, words: promptFor(one)! }) })),
  );
}

/** For each figure, how many of its errors were caught, and those that were not. */
export function caughtFindings(heading: string, figures: Record<string, [title: string, JudgedWord[]]>): Findings {
  const entries = Object.entries(figures);
  const rows = entries.map(([figure, [title, judged]]) => [
    figure,
    meanRow(title, judged, ({ found }) => found.flagged),
  ]);
  return {
    figures: section(heading, Object.fromEntries(rows)),
    misses: entries.flatMap(([figure, [, judged]]) =>
      judged.filter(({ found }) => !found.flagged).map(({ path, found }) => missOf(figure, path, found)),
    ),
  };
}
