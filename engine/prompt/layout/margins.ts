// Numbers in a page's margin, which pasting puts into its lines: a poem's line numbers, and a reading test's word counts.

import type { Span } from '../../../shared/assessment.ts';
import { sum } from '../../numbers.ts';

const LEFT = /^[ \t]*(\d{1,4})([ \t]+)(?=\W?[a-z])/di;
const RIGHT = /(?<=[a-z]\W{0,3})(?<![ \t])([ \t]+)(\d{1,4})[ \t]*$/di;
const LINE_NUMBER_STEP = 5;
/** For word counts: how many lines, and of how many words on average. */
const LEAST_RUN = { apart: { lines: 2, words: 5 }, touching: { lines: 3, words: 7 } };
/** Counters differ over hyphens and numbers. */
const MISCOUNT = 1;

interface MarginNumber {
  span: Span;
  value: number;
  /** Counted from 0, without the empty ones. */
  line: number;
  wordsInLine: number;
  /** The words of the text that come before it. */
  wordsBefore: number;
  /** A wide gap or punctuation parts it from its line. */
  isApart: boolean;
}

function marginNumbers(text: string, side: 'left' | 'right'): MarginNumber[] {
  let words = 0;
  return [...text.matchAll(/^.*[a-z].*$/gim)].flatMap(({ 0: written, index }, line) => {
    const wordsInLine = written.split(/\s+/).filter((word) => /[a-z]/i.test(word)).length;
    words += wordsInLine;
    const match = (side === 'left' ? LEFT : RIGHT).exec(written);
    if (!match) return [];
    const [start, end] = match.indices![side === 'left' ? 1 : 2]!;
    return {
      span: [index + start, index + end],
      value: Number(written.slice(start, end)),
      line,
      wordsInLine,
      wordsBefore: side === 'left' ? words - wordsInLine : words,
      isApart: /\t| {2}/.test(match[side === 'left' ? 2 : 1]!) || /[.,;:!?]\W*$/.test(written.slice(0, start)),
    };
  });
}

/** The runs of numbers in which each follows from the one before it. */
function runsOf(
  numbers: MarginNumber[],
  follows: (last: MarginNumber, next: MarginNumber) => boolean,
): MarginNumber[][] {
  const runs: MarginNumber[][] = [];
  for (const next of numbers) {
    const run = runs.at(-1);
    if (run && follows(run.at(-1)!, next)) run.push(next);
    else runs.push([next]);
  }
  return runs;
}

function wordCounts(numbers: MarginNumber[]): MarginNumber[] {
  const runs = runsOf(
    numbers,
    (last, next) => Math.abs(next.value - last.value - (next.wordsBefore - last.wordsBefore)) <= MISCOUNT,
  );
  // "My sister is 4" above "My brother is 7" is a coincidence.
  const isLong = (run: MarginNumber[]): boolean => {
    const least = run.every(({ isApart }) => isApart) ? LEAST_RUN.apart : LEAST_RUN.touching;
    return run.length >= least.lines && sum(run.map(({ wordsInLine }) => wordsInLine)) >= least.words * run.length;
  };
  return runs.filter(isLong).flat();
}

function lineNumbers(numbers: MarginNumber[]): MarginNumber[] {
  const round = numbers.filter(({ value, wordsInLine }) => value % LINE_NUMBER_STEP === 0 && wordsInLine > 2);
  const runs = runsOf(round, (last, next) => next.value - last.value === next.line - last.line);
  // A title and a poet's name may stand above the first line.
  const isInPlace = ({ isApart, line, value }: MarginNumber): boolean =>
    isApart && line >= value - 1 && line <= value + 1;
  return runs.filter((run) => run.length > 1 || isInPlace(run[0]!)).flat();
}

export function findMarginNumbers(text: string): Span[] {
  if (!text.includes('\n') || !/\d/.test(text)) return [];
  return [marginNumbers(text, 'left'), marginNumbers(text, 'right')]
    .flatMap((numbers) => [...wordCounts(numbers), ...lineNumbers(numbers)])
    .map(({ span }) => span);
}
