// Fills the tables of docs/accuracy.md from an evaluation. A row's first cell ends in a comment with its figure's name,
// and "%" if that is a share: <!-- aloneCaught % -->. Each column is filled as its heading says.

import { UsageError } from '../../shared/node/usage-error.ts';
import type { Evaluation } from './evaluation.ts';
import type { Figure } from './figures.ts';
import { describeTarget, GOALS, isMet } from './goals.ts';

type Findings = Pick<Evaluation, 'figures' | 'confusions' | 'fairness'>;
/** By the heading of their column. */
type Cells = Record<string, string>;

const NAMED = /<!-- (.+?)( %)? -->/;

function formatNumber(value: number): string {
  const text = Math.abs(value) > 1 ? value.toFixed(1) : value.toFixed(3).replace('0.', '.');
  return text.replace('-', Number(text) ? '−' : '');
}

function formatShare(value: number): string {
  return `${(100 * value).toFixed(1)}%`;
}

function figureCells(name: string, figure: Omit<Figure, 'section' | 'title'>, format: typeof formatShare): Cells {
  const { value, interval, count, experts } = figure;
  const goal = GOALS[name];
  const target = goal && describeTarget(goal, format).replace(/\.0(?=[% ])/, '');
  return {
    value: value === null ? 'undefined' : format(value),
    '95% interval': interval?.map(format).join(' to ') ?? '',
    of: count.toLocaleString('en-US'),
    'one expert': typeof experts?.value === 'number' ? format(experts.value) : '',
    goal: goal ? `${target}${isMet(goal, value) ? '' : ': **missed**'}` : '',
  };
}

/** The name is a figure's, a confusion's or a group's. */
function cellsOf({ figures, confusions = [], fairness = [] }: Findings, name: string, isShare: boolean): Cells {
  const figure = figures[name];
  if (figure) return figureCells(name, figure, isShare ? formatShare : formatNumber);
  const group = fairness.flatMap(({ groups }) => groups).find((one) => one.name === name);
  if (group) return figureCells(name, { ...group.gap, count: group.speakers }, formatNumber);
  const { sets } = confusions.find(({ confusion }) => confusion.replace('>', ' ') === name) ?? {};
  if (!sets) throw new UsageError(`The evaluation has no figure named "${name}". Run it on every set and part.`);
  return Object.fromEntries(Object.entries(sets).map(([set, { caught, count }]) => [set, `${caught} of ${count}`]));
}

export function fillPage(page: string, findings: Findings): string {
  return page.replace(/^(?:\|.*\n)+/gm, (table) => {
    const lines = table.trimEnd().split('\n');
    const [, ...headings] = lines[0]!.split('|').slice(1, -1);
    const filled = lines.map((line) => {
      const [label = ''] = line.split('|').slice(1);
      const [, name, share] = NAMED.exec(label) ?? [];
      if (!name) return line;
      const cells = cellsOf(findings, name, share !== undefined);
      return `|${label}| ${headings.map((heading) => cells[heading.trim()] ?? '').join(' | ')} |`;
    });
    return `${filled.join('\n')}\n`;
  });
}
