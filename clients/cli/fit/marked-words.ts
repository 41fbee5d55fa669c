// A corpus in which only words are marked: a table with a row for each word. docs/training.md describes it.

import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { UsageError } from '../../../shared/node/usage-error.ts';
import { quote } from '../../../shared/problem.ts';
import { parseSpreadsheet, readSavedText } from '../spreadsheet.ts';
import type { Reading } from './reading.ts';

const COLUMNS = ['audio', 'speaker', 'word', 'wrong'];
const MARKS = new Map([
  ...['1', 'yes', 'y', 'true', 'x'].map((mark) => [mark, true] as const),
  ...['0', 'no', 'n', 'false', ''].map((mark) => [mark, false] as const),
]);

export async function readMarkedWords(path: string): Promise<Reading[]> {
  const { names: heading, rows } = parseSpreadsheet(await readSavedText(path), path);
  const names = heading.map((name) => name.toLowerCase());
  const absent = COLUMNS.find((name) => names.filter((one) => one === name).length !== 1);
  if (absent)
    throw new UsageError(
      `The first line of ${path} must name the columns ${COLUMNS.join(', ')}, once each. Check "${absent}".`,
    );
  const readings = new Map<string, Reading>();
  for (const { cells, line } of rows) {
    const fail = (cause: string): never => {
      throw new UsageError(`Line ${line} of ${path} ${cause}.`);
    };
    if (cells.slice(names.length).some(Boolean))
      fail('has more cells than the heading. Put a word with a comma in quotes');
    const [audio = '', speaker = '', text = '', mark = ''] = COLUMNS.map((name) => cells[names.indexOf(name)]);
    if (!audio || !speaker || !text) fail('needs an audio file, a speaker and a word');
    const file = resolve(dirname(path), audio.replaceAll('\\', '/'));
    if (!readings.has(file) && !existsSync(file)) fail(`names ${file}, which is not there`);
    const reading = readings.get(file) ?? { id: audio, speaker, path: file, words: [] };
    if (reading.speaker !== speaker) fail(`gives ${audio} a second speaker`);
    const wrong =
      MARKS.get(mark.toLowerCase()) ??
      MARKS.get(String(Number(mark))) ??
      fail(`has ${quote(mark)} under "wrong". Write 1 or 0`);
    reading.words.push({ text, wrong });
    readings.set(file, reading);
  }
  return [...readings.values()];
}
