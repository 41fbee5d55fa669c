// A list of recordings, each with its own fields: JSON lines, or a spreadsheet.

import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { linesOf, parseJson, readBytes } from '../../../shared/node/files.ts';
import { printableLine } from '../../../shared/node/terminal.ts';
import { UsageError } from '../../../shared/node/usage-error.ts';
import { quote } from '../../../shared/problem.ts';
import { accentNamed } from '../../../shared/requests.ts';
import { parseChoices } from '../arguments.ts';
import type { Fields } from '../service.ts';
import { parseSpreadsheet, readSavedText } from '../spreadsheet.ts';
import { hasPrompt, type Take, type Takes } from './takes.ts';

const lineSchema = z.looseObject({ audio: z.string() });

type Entry = z.infer<typeof lineSchema>;

/** `read` throws a UsageError where the line is faulty. */
interface Line {
  number: number;
  read(where: string): Entry;
  labels?: Pick<Take, 'subject' | 'reference'>;
}

const asTyped = (cell: string): string => cell;

/** How each column's cell becomes a field. One that is not understood goes as it is, to be refused with the cause. */
const COLUMNS: Record<string, (cell: string, where: string) => unknown> = {
  audio: asTyped,
  text: asTyped,
  subject: asTyped,
  reference: asTyped,
  model: asTyped,
  strictness: (cell) => cell.toLowerCase(),
  accent: (cell) => accentNamed(cell) ?? cell,
  choices: parseChoices,
  timedSeconds: (cell) => Number(cell.replace(',', '.')) || cell,
  practice: (cell, where) => (cell.startsWith('{') ? parseJson(cell, where) : { firstLanguage: cell }),
  pronunciations: parseJson,
  metadata: parseJson,
};
/** Other headings for `subject`, where no column has that one. */
const PUPIL_HEADINGS = ['pupil', 'student', 'name'];

/** For each column, its field. Case, spaces and the like do not count in a heading. */
function columnFields(names: readonly string[], manifest: string): (string | undefined)[] {
  const keys = names.map((name) => name.toLowerCase().replace(/[\s_-]/g, ''));
  const pupil = ['subject', ...PUPIL_HEADINGS].find((key) => keys.includes(key));
  const fields = keys.map((key) =>
    key === pupil ? 'subject' : Object.keys(COLUMNS).find((field) => field.toLowerCase() === key),
  );
  const twice = fields.find((field, index) => field && fields.indexOf(field) < index);
  if (twice) throw new UsageError(`${manifest} has two columns named "${twice}".`);
  return fields;
}

function spreadsheetLines(text: string, manifest: string, given: Fields): Line[] {
  const { names, rows } = parseSpreadsheet(text, manifest);
  const fields = columnFields(names, manifest);
  if (!fields.includes('audio'))
    throw new UsageError(`The first line of ${manifest} must name its columns, and one of them "audio".`);
  if (!hasPrompt(given) && !fields.includes('text') && !fields.includes('choices'))
    throw new UsageError(`${manifest} has no column named "text". Add one, or give the prompt with --text-file.`);
  const others = names.filter((name, index) => name && !fields[index]);
  if (others.length) console.error(`Passed over the columns ${printableLine(others.map(quote).join(', '))}.`);

  return rows.map(({ line, cells }) => {
    const filled = fields.flatMap((field, index) => (field && cells[index] ? [[field, cells[index]] as const] : []));
    const { audio, subject, reference } = Object.fromEntries(filled);
    const read = (where: string): Entry => {
      if (cells.slice(names.length).some(Boolean))
        throw new UsageError(`${where} has more cells than the heading. Put a text with a comma in quotes.`);
      if (!audio) throw new UsageError(`${where} names no recording.`);
      const parsed = filled.map(([field, cell]) => [field, COLUMNS[field]!(cell, `${where}, under "${field}",`)]);
      return Object.fromEntries(parsed);
    };
    return { number: line, read, labels: { subject, reference } };
  });
}

function jsonLines(text: string): Line[] {
  return linesOf(text).map(({ line, number }) => ({
    number,
    read(where) {
      const { data } = lineSchema.safeParse(parseJson(line, where));
      if (!data) throw new UsageError(`${where} must be an object with the strings "audio" and "text".`);
      return data;
    },
  }));
}

function takeOf({ number, read, labels }: Line, manifest: string, given: Fields): Take {
  const where = `Line ${number} of ${manifest}`;
  try {
    const { audio, ...own } = read(where);
    const fields: Fields = { ...given, ...own };
    if (!hasPrompt(fields)) throw new UsageError(`${where} has no "text".`);
    // Windows' "Copy as path" puts quotes around it.
    const path = resolve(dirname(manifest), audio.replace(/^"(.*)"$/, '$1').replaceAll('\\', '/'));
    const [subject, reference] = [fields.subject, fields.reference].map((label) => label && String(label));
    return { name: audio, subject, reference, load: async () => [await readBytes(path), fields] };
  } catch (error) {
    return { name: where, ...labels, load: () => Promise.reject(error) };
  }
}

/** `given` has the command's options, which a line's own fields override. */
export async function manifestTakes(manifest: string, given: Fields): Promise<Takes> {
  const text = await readSavedText(manifest);
  const isJson = /\.(jsonl?|ndjson)$/i.test(manifest) || /^\s*(\{|$)/.test(text);
  const lines = isJson ? jsonLines(text) : spreadsheetLines(text, manifest, given);
  if (lines.length === 0) throw new UsageError(`${manifest} ${isJson ? 'is empty' : 'has no row under its heading'}.`);
  return { source: isJson ? 'manifest' : 'spreadsheet', takes: lines.map((line) => takeOf(line, manifest, given)) };
}
