// Where each answer goes, and in which format.

import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { stringify } from 'csv-stringify/sync';
import type { AssessedWord, Assessment } from '../../../shared/assessment.ts';
import { printable } from '../../../shared/node/terminal.ts';
import { UsageError } from '../../../shared/node/usage-error.ts';
import type { ProblemBody } from '../../../shared/problem.ts';
import { renderAssessment } from '../render.ts';
import { isProblem } from '../service.ts';
import { textGrid } from './textgrid.ts';

export const FORMATS = ['text', 'jsonl', 'csv', 'textgrid'] as const;
export type Format = (typeof FORMATS)[number];
export type Write = (name: string, answer: Assessment | ProblemBody) => void;

const COLUMNS = [
  'file',
  'status',
  'reason',
  'overall',
  'accuracy',
  'fluency',
  'prosody',
  'completeness',
  'mispronounced',
  'omitted',
  'seconds',
  'text',
  'model',
];

function csvRow(file: string, answer: Assessment | ProblemBody): string {
  const listed = (words: AssessedWord[], verdict: string): string =>
    words
      .filter((word) => word.verdict === verdict)
      .map((word) => word.spoken)
      .join(' ');
  const row = isProblem(answer)
    ? { status: 'refused', reason: answer.detail }
    : {
        ...answer,
        ...answer.scores,
        text: printable(answer.text).trim(),
        mispronounced: listed(answer.words, 'mispronounced'),
        omitted: listed(answer.words, 'omitted'),
        seconds: answer.audio.durationSeconds,
      };
  return stringify([{ ...row, file }], { columns: COLUMNS, escape_formulas: true });
}

function writing(path: string, write: () => void): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    write();
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${(error as Error).message}`);
  }
}

/** A TextGrid for each recording, in the same subfolders. Two recordings never get one name. */
function textGridsIn(folder: string): Write {
  const taken = new Set<string>();
  return (name, answer) => {
    if (isProblem(answer) || !answer.scores) return;
    const stem = name
      .slice(0, name.length - extname(name).length)
      .split(/[/\\:]/)
      .filter((part) => part && part !== '..')
      .join('/');
    let path = join(folder, `${stem}.TextGrid`);
    for (let count = 2; taken.has(path.toLowerCase()); count++) path = join(folder, `${stem}-${count}.TextGrid`);
    taken.add(path.toLowerCase());
    writing(path, () => writeFileSync(path, textGrid(answer)));
  };
}

export function openOutput(format: Format, out: string | undefined, source: 'file' | 'folder' | 'manifest'): Write {
  if (format === 'textgrid' && source !== 'file') {
    if (!out) throw new UsageError('Name a folder for the TextGrids with --out.');
    return textGridsIn(out);
  }
  // A byte-order mark tells a spreadsheet that the file is UTF-8.
  if (out) writing(out, () => writeFileSync(out, format === 'csv' ? '\uFEFF' : ''));
  const put = (text: string): void =>
    void (out ? appendFileSync(out, stripVTControlCharacters(text)) : process.stdout.write(text));
  if (format === 'csv') put(stringify([COLUMNS]));
  return (name, answer) => {
    if (format === 'jsonl') put(`${JSON.stringify(source === 'folder' ? { file: name, ...answer } : answer)}\n`);
    else if (format === 'csv') put(csvRow(name, answer));
    else if (isProblem(answer)) return;
    else if (format === 'textgrid') put(textGrid(answer));
    else
      put(
        source === 'file' ? `${renderAssessment(answer)}\n` : `== ${printable(name)}\n${renderAssessment(answer)}\n\n`,
      );
  };
}
