// The answers as CSV or TSV, with a row for each recording.

import { stringify } from 'csv-stringify/sync';
import type { AssessedWord, Assessment } from '../../../shared/assessment.ts';
import { printable, printableLine } from '../../../shared/node/terminal.ts';
import { judgedText } from '../../../shared/verdicts.ts';
import { isProblem } from '../service.ts';
import { wrongWords } from './reading.ts';
import type { Result, Source } from './takes.ts';

const PRONUNCIATION = ['overall', 'accuracy', 'fluency', 'prosody', 'completeness', 'mispronounced', 'omitted'];
const READING = ['wordsCorrectPerMinute', 'wordsCorrect', 'errors', 'selfCorrections', 'readingSeconds', 'wrongWords'];
const CHOICE = ['choice', 'choiceProbability'];
const RECORDING = ['seconds', 'text', 'model'];

/** A class's table begins with what a teacher looks for. */
export function columnsFor(source: Source): string[] {
  return source === 'spreadsheet'
    ? ['subject', 'status', 'reason', ...READING, ...PRONUNCIATION, ...CHOICE, 'reference', 'file', ...RECORDING]
    : ['file', 'status', 'reason', ...PRONUNCIATION, ...RECORDING, 'subject', 'reference', ...READING, ...CHOICE];
}

function listed(words: readonly AssessedWord[], verdict: string): string {
  return words
    .filter((word) => word.verdict === verdict)
    .map((word) => word.spoken)
    .join(' ');
}

function cellsOf(assessment: Assessment): object {
  const { scores, reading, words, choices, choice, text, audio } = assessment;
  return {
    ...assessment,
    ...scores,
    ...reading,
    readingSeconds: reading?.seconds,
    wrongWords: wrongWords(assessment).join(' '),
    mispronounced: listed(words, 'mispronounced'),
    omitted: listed(words, 'omitted'),
    choice: judgedText({ choices }, choice),
    choiceProbability: choice?.probabilities[choice.index],
    seconds: audio.durationSeconds,
    text: text.trim(),
  };
}

export function tableRow({ take, answer }: Result, format: { columns: string[]; delimiter: string }): string {
  const cells = isProblem(answer) ? { status: 'refused', reason: answer.detail } : cellsOf(answer);
  const row = { ...cells, file: printableLine(take.name), subject: take.subject, reference: take.reference };
  return stringify([row], { ...format, escape_formulas: true, cast: { string: printable } });
}
