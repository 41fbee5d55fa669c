// The figures of an evaluation, by their names in JSON.

import { average, type Estimate, estimate, type Metric, type Pair } from './metrics.ts';

export interface Figure extends Estimate {
  section: string;
  title: string;
  /** The same figure for one expert against the mean of the others. */
  experts?: Estimate;
}

export type Figures = Record<string, Figure>;

export type Row = Omit<Figure, 'section'>;

export function row(title: string, metric: Metric, pairs: readonly Pair[], experts: readonly Pair[] = []): Row {
  return { title, ...estimate(metric, pairs), ...(experts.length > 0 && { experts: estimate(metric, experts) }) };
}

/** The mean of what `value` gives for each case, which is a share where that is true or false. It may give several, or none. */
export function meanRow<Case extends { speaker: string }>(
  title: string,
  cases: readonly Case[],
  value: (one: Case) => boolean | number | (boolean | number)[],
): Row {
  const pairs = cases.flatMap((one) =>
    [value(one)].flat().map((ours) => ({ speaker: one.speaker, ours: Number(ours), truth: 1 })),
  );
  return row(title, average, pairs);
}

/** A figure with nothing to count is left out. */
export function section(title: string, rows: Record<string, Row>): Figures {
  const counted = Object.entries(rows).filter(([, { count }]) => count > 0);
  return Object.fromEntries(counted.map(([name, own]) => [name, { section: title, ...own }]));
}
