// Plain text for a terminal.

import { WriteStream } from 'node:tty';
import util from 'node:util';

/** In colour only where that is wanted. Node 20's own would colour a pipe too, and ignore NO_COLOR. */
export function styleText(style: Parameters<typeof util.styleText>[0], text: string): string {
  const isWanted = (process.stdout.isTTY || process.env.FORCE_COLOR) && WriteStream.prototype.hasColors();
  return isWanted ? util.styleText(style, text) : text;
}

/** A prompt must not be able to move the cursor or change the colours. */
export function printable(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** For a name, which must not begin a line of its own either. */
export function printableLine(text: string): string {
  return text.replace(/\p{Cc}/gu, '\uFFFD');
}

/** JSON on one line. `JSON.stringify` leaves DEL and the C1 controls as they are, and terminals obey those too. */
export function printableJson(value: unknown): string {
  const escaped = (control: string): string => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[\p{Cc}\u2028\u2029]/gu, escaped);
}

/** Columns padded to their widest cell. */
export function table(rows: readonly string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
