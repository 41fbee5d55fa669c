// A table as a spreadsheet saves it: with commas, semicolons or tabs, and in any of Excel's usual encodings.

import { isUtf8 } from 'node:buffer';
import { parse } from 'csv-parse/sync';
import { readBytes } from '../../shared/node/files.ts';
import { UsageError } from '../../shared/node/usage-error.ts';

export interface Row {
  /** Where it ends in the file. */
  line: number;
  cells: string[];
}

export interface Spreadsheet {
  /** The first row. */
  names: string[];
  rows: Row[];
}

/** A zip file, as .xlsx, .ods and .numbers are, or the older .xls. */
const WORKBOOK = /^(504b0304|d0cf11e0)/;
/** What other encodings look like in Windows-1252: a run of odd characters, or an odd capital inside a word. */
const MISREAD = /\P{ASCII}{3}|\p{Ll}[^\p{ASCII}\P{Lu}]|[^\P{Cc}\t\r\n]/u;
const SAVE_AS = 'Save it as "CSV UTF-8".';

/** Excel's "CSV UTF-8", its "Unicode Text", which is UTF-16, or its plain "CSV" on a Western Windows. */
export async function readSavedText(path: string): Promise<string> {
  const bytes = await readBytes(path);
  const head = bytes.subarray(0, 4).toString('hex');
  if (WORKBOOK.test(head)) throw new UsageError(`${path} is a workbook, which cannot be read. ${SAVE_AS}`);
  if (head.startsWith('fffe')) return new TextDecoder('utf-16le').decode(bytes);
  if (isUtf8(bytes) && !bytes.includes(0)) return new TextDecoder().decode(bytes);
  // Without `stream`, some releases of Node take this encoding for Latin-1, and lose its curly quotes.
  const text = new TextDecoder('windows-1252').decode(bytes, { stream: true });
  if (MISREAD.test(text)) throw new UsageError(`${path} is not UTF-8 text. ${SAVE_AS}`);
  console.error(`${path} is not UTF-8, so it was read as Windows-1252. If names look wrong, save it as "CSV UTF-8".`);
  return text;
}

export function parseSpreadsheet(text: string, path: string): Spreadsheet {
  // The heading has none of them but its own, and so has the "sep=;" line that some programs put before it.
  const delimiter = /[,;\t]/.exec(text.trim().split(/[\r\n]/, 1)[0]!)?.[0] ?? ',';
  try {
    const records = parse(text.replace(/^sep=.(?=[\r\n])/i, ''), {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      info: true,
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      skip_records_with_empty_values: true,
    }) as unknown as { record: string[]; info: { lines: number } }[];
    const [heading, ...rows] = records.map(({ record, info }) => ({ line: info.lines, cells: record }));
    return { names: heading?.cells ?? [], rows };
  } catch (error) {
    throw new UsageError(`${path} cannot be read as a table: ${(error as Error).message}`);
  }
}
