// An evaluation as tables of text, for the terminal and the report alike.

import { table } from '../../shared/node/terminal.ts';
import type { Evaluation } from './evaluation.ts';
import { describeTarget, GOALS, isMet } from './goals.ts';
import type { Estimate } from './metrics.ts';
import type { ConfusionResult } from './part.ts';

export interface Section {
  title: string;
  /** The first row is the heading. */
  rows: string[][];
}

function cells({ value, interval }: Estimate): string[] {
  return [value?.toFixed(3) ?? 'undefined', interval?.map((end) => end.toFixed(3)).join(' to ') ?? ''];
}

export function headline({ recordings, speakers, notScored, model }: Evaluation): string {
  if (recordings === 0) return `Model ${model}.`;
  const unscored = notScored === undefined ? '' : ` ${notScored} were not scored, and count against it.`;
  return `Model ${model}. The learners' corpus has ${recordings} recordings by ${speakers} speakers.${unscored}`;
}

function confusionSections(confusions: readonly ConfusionResult[]): Section[] {
  const names = ['alone', 'sentence', 'planted', 'learner'].filter((name) => confusions.some(({ sets }) => sets[name]));
  const rows = confusions.map(({ confusion, sets }) => [
    confusion,
    ...names.map((name) => (sets[name] ? `${sets[name].caught} of ${sets[name].count}` : '')),
  ]);
  return rows.length ? [{ title: 'Near sounds caught, as asked>said', rows: [['', ...names], ...rows] }] : [];
}

function goalSections(figures: Evaluation['figures']): Section[] {
  const rows = Object.entries(GOALS).flatMap(([name, goal]) => {
    const figure = figures[name];
    return figure
      ? [[goal.title, ...cells(figure), describeTarget(goal), isMet(goal, figure.value) ? 'met' : 'missed']]
      : [];
  });
  return rows.length ? [{ title: 'Goals', rows: [['', 'value', '95% interval', 'goal', ''], ...rows] }] : [];
}

export function sectionsOf({ figures, confusions = [], fairness = [] }: Evaluation): Section[] {
  const sections = [...Map.groupBy(Object.values(figures), (figure) => figure.section)].map(([title, own]) => ({
    title,
    rows: [
      ['', 'value', '95% interval', 'of', own.some((figure) => figure.experts) ? 'one expert' : ''],
      ...own.map((figure) => [
        figure.title,
        ...cells(figure),
        String(figure.count),
        figure.experts ? cells(figure.experts)[0]! : '',
      ]),
    ],
  }));
  const groups = fairness
    .filter(({ groups }) => groups.length > 1)
    .map(({ trait, groups, explained }) => ({
      title: `Our overall score less the experts', in standard deviations, by ${trait}`,
      rows: [
        ['', 'value', '95% interval', 'speakers', ''],
        ...groups.map(({ name, speakers, gap }) => [name, ...cells(gap), String(speakers), '']),
        ['R² of squared error on the group', explained.squaredError.toFixed(3), '', '', ''],
        ['R² of signed error', explained.signedError.toFixed(3), '', '', ''],
        ['the same at equal expert score', explained.signedErrorAtEqualScore.toFixed(3), '', '', ''],
      ],
    }));
  return [...goalSections(figures), ...sections, ...confusionSections(confusions), ...groups];
}

export function renderSummary(evaluation: Evaluation): string {
  const tables = sectionsOf(evaluation).map(
    ({ title, rows }) => `${title}\n${table(rows.map(([name, ...rest]) => [`  ${name}`.padEnd(52), ...rest]))}`,
  );
  return [headline(evaluation), ...tables].join('\n\n');
}
