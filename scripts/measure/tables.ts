// The benchmark's tables, as a terminal and docs/performance.md show them.

import { table } from '../../shared/node/terminal.ts';

/** The first row is the heading. */
export type Table = (string | number)[][];

function cellsOf(rows: Table): string[][] {
  const text = (cell: string | number = ''): string =>
    typeof cell === 'number' ? cell.toLocaleString('en-US', { maximumSignificantDigits: 3 }) : cell;
  return rows.map((row) => rows[0]!.map((_, column) => text(row[column])));
}

export function plainTable(rows: Table): string {
  return table(cellsOf(rows));
}

/** Replaces the table under the comment <!-- bench: NAME -->. */
export function fillTable(page: string, name: string, rows: Table): string {
  const place = new RegExp(String.raw`(?<=<!-- bench: ${name} -->\n)\n*(?:\|.*\n)*`);
  if (!place.test(page)) throw new Error(`The page has no place for the table "${name}".`);
  const [heading = [], ...body] = cellsOf(rows);
  const lines = [heading, heading.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |\n`);
  return page.replace(place, () => `\n${lines.join('')}`);
}

export function atLeast(goal: number, value: number): string {
  return `${goal} or more${value >= goal ? '' : ': **missed**'}`;
}

export function atMost(goal: number, value: number): string {
  return `${goal} at most${value <= goal ? '' : ': **missed**'}`;
}
