// Words correct per minute, by the rules of curriculum-based measurement (Deno 1985). docs/classes.md lists them.
// What is counted is the written word, so "$4.50" is one.

import type { AssessedWord, Miscue, Reading, Span } from '../../shared/assessment.ts';
import { isAsked } from '../../shared/verdicts.ts';
import { round } from '../numbers.ts';
import { assessedReading } from './extent.ts';
import { PASS_MARKS } from './severity.ts';

/** A teacher waits this long for a word, or for a wrong one to be mended. */
const WAIT_SECONDS = 3;
/** A reading that stops this few words short of the end was finished, so one lost word cannot halve its rate. */
const MOST_WORDS_SHORT = 1;
/** A word was mended only if it then scored this much more, so that chance does not make a repeat look like a mend. */
const LEAST_MEND = 10;

/** Something that was said for a written word before the reading of it that is judged. */
export interface Try {
  span: Span;
  start: number;
  end: number;
  /** What it would have scored. Null for a word that is not judged. */
  score: number | null | 'another word';
}

export interface ReadingOptions {
  tries?: readonly Try[];
  timedSeconds?: number;
}

export interface CountedReading {
  reading: Reading;
  /** By the start of the written word's span. */
  miscues: Map<number, Miscue>;
}

const isRead = (word: AssessedWord): boolean => word.span !== null && word.start !== null;
const isRepeat = (word: AssessedWord): boolean => word.verdict === 'inserted' && word.spoken !== '';

function clockStart(words: readonly AssessedWord[]): number {
  return assessedReading(words)[0]!.start!;
}

/** The same words, each with the others of its written word. */
function byWrittenWord(words: readonly AssessedWord[]): Map<number, AssessedWord[]> {
  return Map.groupBy(words, (word) => word.span![0]);
}

/**
 * The words that the reader waited too long for. A wait is the silence between two words of the prompt, so a filler
 * does not end it and a remark does not add to it. It counts against the next word that had not yet been tried.
 */
function lateWords(words: readonly AssessedWord[], tries: readonly Try[]): Set<number> {
  const late = new Set<number>();
  const started = clockStart(words);
  const triedAt = new Map(tries.map(({ start, span }) => [start, span[0]]));
  let furthest = -1;
  let lastEnd = started;
  let silence = 0;
  let hasWaited = false;
  for (const word of words) {
    if (word.start === null || word.start < started) continue;
    silence += word.start - lastEnd;
    lastEnd = word.end!;
    const place = word.span?.[0] ?? triedAt.get(word.start);
    if (place === undefined && !isRepeat(word)) continue;
    hasWaited ||= round(silence, 2) > WAIT_SECONDS;
    silence = 0;
    if (place === undefined || place < furthest) continue;
    if (place > furthest) {
      // A reader who waits and then skips was stuck on the skipped word, which is an error already.
      const next = hasWaited && words.find(({ span }) => span && span[0] > furthest);
      if (next) late.add(next.span![0]);
      hasWaited = false;
    }
    furthest = place;
  }
  return late;
}

function miscueOf(spoken: readonly AssessedWord[], tries: readonly Try[], isLate: boolean): Miscue | undefined {
  if (spoken.some(({ verdict }) => verdict === 'omitted')) return 'skipped';
  if (spoken.some(({ verdict }) => verdict === 'mispronounced')) return 'misread';
  if (isLate) return 'late';
  const finalScore = Math.min(...spoken.map(({ score }) => score ?? 100));
  const isWrong = ({ score }: Try): boolean =>
    typeof score === 'number' ? score < PASS_MARKS.standard && score <= finalScore - LEAST_MEND : score !== null;
  const [first] = tries;
  if (!first || !isWrong(first)) return undefined;
  const mendedAt = tries.find((one) => !isWrong(one))?.start ?? spoken[0]!.start!;
  if (round(mendedAt - first.end, 2) <= WAIT_SECONDS) return 'selfCorrected';
  // Mended too late, the first try stands. It is an error only if it would have been one by itself.
  return typeof first.score === 'number' && first.score < PASS_MARKS.lenient ? 'misread' : undefined;
}

/** A timed reading takes all of its time, unless the passage was finished sooner. */
function readingSeconds(words: readonly AssessedWord[], timedSeconds = Infinity): number {
  const unreached = byWrittenWord(words.filter(({ verdict }) => verdict === 'unreached'));
  if (unreached.size > MOST_WORDS_SHORT) return timedSeconds;
  return Math.min(round(words.findLast(isRead)!.end! - clockStart(words), 2), timedSeconds);
}

/** `words` must have been judged leniently, because an accent is not misreading. One that was not judged is correct. */
export function measureReading(
  words: readonly AssessedWord[],
  { tries = [], timedSeconds }: ReadingOptions = {},
): CountedReading {
  const written = byWrittenWord(words.filter(isAsked));
  const triesAt = Map.groupBy(tries, ({ span }) => span[0]);
  const late = lateWords(words, tries);
  const miscues = new Map<number, Miscue>();
  for (const [place, spoken] of written) {
    const miscue = miscueOf(spoken, triesAt.get(place) ?? [], late.has(place));
    if (miscue) miscues.set(place, miscue);
  }
  const selfCorrections = [...miscues.values()].filter((miscue) => miscue === 'selfCorrected').length;
  const errors = miscues.size - selfCorrections;
  const wordsCorrect = written.size - errors;
  const seconds = readingSeconds(words, timedSeconds);
  const wordsCorrectPerMinute = round((60 * wordsCorrect) / seconds);
  return { reading: { wordsCorrect, errors, selfCorrections, wordsCorrectPerMinute, seconds }, miscues };
}

/** How many of the words lie within a timed reading: those up to the last of the prompt that was begun in time. */
export function reachedCount(words: readonly AssessedWord[], { tries = [], timedSeconds }: ReadingOptions): number {
  if (timedSeconds === undefined) return words.length;
  const deadline = clockStart(words) + timedSeconds;
  const begun = [...words.filter(isRead), ...tries].filter(({ start }) => start! < deadline);
  const furthest = Math.max(words.find(isRead)!.span![0], ...begun.map(({ span }) => span![0]));
  return words.findLastIndex((word) => isRead(word) && word.span![0] <= furthest) + 1;
}
