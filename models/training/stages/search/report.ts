import { table } from '../../../../shared/node/terminal.ts';
import type { MatchRow } from './match.ts';

function rates(heading: string, outcomes: Iterable<[string, boolean[]]>): string {
  const rows = [...outcomes].map(([name, all]) => {
    const count = all.filter(Boolean).length;
    return [name, `${((100 * count) / Math.max(all.length, 1)).toFixed(1)}%`, `${count} of ${all.length}`];
  });
  return table([[heading, '', ''], ...rows]);
}

export function miscueReport(mistakes: Map<string, boolean[]>): string {
  return rates('Mistakes, in trials other than those fitted on', mistakes);
}

export function matchReport(rows: readonly MatchRow[], margins: readonly number[]): string {
  const refusals = new Map(rows.map(({ kind }): [string, boolean[]] => [kind, []]));
  for (const [index, { kind }] of rows.entries()) refusals.get(kind)!.push(margins[index]! < 0);
  return rates('Refused, by a model fitted on other speakers', refusals);
}
