// Where each answer goes, and in which format.

import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { stringify } from 'csv-stringify/sync';
import type { Assessment } from '../../../shared/assessment.ts';
import { printable, printableJson, printableLine } from '../../../shared/node/terminal.ts';
import { UsageError } from '../../../shared/node/usage-error.ts';
import type { ProblemBody } from '../../../shared/problem.ts';
import { renderAssessment } from '../render.ts';
import { isProblem } from '../service.ts';
import { classReport } from './class-report.ts';
import { stemsOf } from './folder.ts';
import { columnsFor, tableRow } from './table.ts';
import type { Result, Source } from './takes.ts';
import { textGrid } from './textgrid.ts';

export const FORMATS = ['text', 'jsonl', 'json', 'csv', 'tsv', 'html', 'textgrid'] as const;
export type Format = (typeof FORMATS)[number];
export type Write = (result: Result) => void;

export interface OutputOptions {
  format: Format;
  out?: string;
  source: Source;
  /** The name of the file or folder that was given. */
  title: string;
  /** How many answers will be written. */
  count: number;
}

const FORMAT_OF_ENDING = new Map<string, Format>([
  ['.csv', 'csv'],
  ['.tsv', 'tsv'],
  ['.html', 'html'],
  ['.htm', 'html'],
  ['.json', 'json'],
  ['.jsonl', 'jsonl'],
  ['.ndjson', 'jsonl'],
  ['.textgrid', 'textgrid'],
]);
const UNWRITTEN_ENDING = /^\.(xlsx?|ods|numbers|docx?|pdf)$/;

/** The format that was asked for, or else the one that the output's name implies. */
export function formatOf({ format, out }: { format?: Format; out?: string }): Format {
  if (format) return format;
  const ending = extname(out ?? '').toLowerCase();
  if (UNWRITTEN_ENDING.test(ending))
    throw new UsageError(`Cannot write a ${ending} file. End --out in .csv, which any spreadsheet opens.`);
  return FORMAT_OF_ENDING.get(ending) ?? 'text';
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
  return ({ take: { name }, answer }) => {
    if (isProblem(answer) || !answer.scores) return;
    const stem = stemsOf(name)[0]
      .split(/[/\\:]/)
      .filter((part) => part && part !== '..')
      .join('/');
    let path = join(folder, `${stem}.TextGrid`);
    for (let count = 2; taken.has(path.toLowerCase()); count++) path = join(folder, `${stem}-${count}.TextGrid`);
    taken.add(path.toLowerCase());
    writing(path, () => writeFileSync(path, textGrid(answer)));
  };
}

function asText(name: string, answer: Assessment | ProblemBody, { source, out }: OutputOptions): string {
  if (source === 'file') return isProblem(answer) ? '' : `${renderAssessment(answer)}\n`;
  // A terminal already shows the refusal, on standard error.
  if (isProblem(answer) && !out && process.stdout.isTTY) return '';
  const body = isProblem(answer) ? `Refused: ${printable(answer.detail)}` : renderAssessment(answer);
  return `== ${printableLine(name)}\n${body}\n\n`;
}

export function openOutput(options: OutputOptions): Write {
  const { format, out, source, count, title } = options;
  if (format === 'textgrid' && source !== 'file') {
    if (!out) throw new UsageError('Name a folder for the TextGrids with --out.');
    return textGridsIn(out);
  }
  const delimiter = format === 'csv' ? ',' : format === 'tsv' ? '\t' : undefined;
  // A byte-order mark tells a spreadsheet that the file is UTF-8.
  if (out) writing(out, () => writeFileSync(out, delimiter ? '\uFEFF' : ''));
  const put = (text: string): void =>
    void (out ? appendFileSync(out, stripVTControlCharacters(text)) : process.stdout.write(text));
  const columns = columnsFor(source);
  if (delimiter) put(stringify([columns], { delimiter }));
  if (format === 'html') {
    const results: Result[] = [];
    return (result) => {
      results.push(result);
      if (results.length === count) put(classReport(results, title));
    };
  }
  let written = 0;
  return ({ take, answer }) => {
    written++;
    if (delimiter) return put(tableRow({ take, answer }, { columns, delimiter }));
    if (format === 'text')
      return put(asText(take.subject ? `${take.subject}: ${take.name}` : take.name, answer, options));
    if (format === 'textgrid') return put(isProblem(answer) ? '' : textGrid(answer));
    const json = printableJson(source === 'folder' ? { file: take.name, ...answer } : answer);
    if (format === 'jsonl' || source === 'file') return put(`${json}\n`);
    put(`${written === 1 ? '[\n' : ''}${json}${written === count ? '\n]' : ','}\n`);
  };
}
