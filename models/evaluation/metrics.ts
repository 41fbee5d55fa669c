// Each metric is a function of sums over pairs, so resampling speakers only adds up their sums again.

import { mean, quantile, sum } from '../../engine/numbers.ts';
import { Random } from './random.ts';

/** What we said and what was so. For a verdict, 1 is "wrong". */
export interface Pair {
  speaker: string;
  ours: number;
  truth: number;
}

export interface Metric {
  terms(ours: number, truth: number): number[];
  value(sums: number[]): number;
}

export interface Estimate {
  /** Null where it is undefined, as a correlation is when nothing varies. */
  value: number | null;
  /** 95%, by the percentile bootstrap over speakers. */
  interval: [number, number] | null;
  count: number;
}

const RESAMPLES = 1000;
const CALIBRATION_BINS = 10;

export const correlation: Metric = {
  terms: (x, y) => [1, x, y, x * x, y * y, x * y],
  value: ([n = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0]) =>
    (n * xy - x * y) / Math.sqrt((n * xx - x * x) * (n * yy - y * y)),
};

const ratio = (terms: Metric['terms']): Metric => ({ terms, value: ([above = 0, below = 0]) => above / below });

export const f1 = ratio((ours, truth) => [2 * ours * truth, ours + truth]);
export const precision = ratio((ours, truth) => [ours * truth, ours]);
export const recall = ratio((ours, truth) => [ours * truth, truth]);
export const average = ratio((ours) => [ours, 1]);

/** Of the differences. */
export const rootMeanSquare: Metric = {
  terms: (ours, truth) => [(ours - truth) ** 2, 1],
  value: (sums) => Math.sqrt(average.value(sums)),
};

/** The mean of the groups' own means, over those that have any pairs. A pair's `truth` is its group's index. */
export function meanOfGroups(groups: number): Metric {
  return {
    terms: (ours, group) => Array.from({ length: groups }, (_, index) => (index === group ? [ours, 1] : [0, 0])).flat(),
    value: (sums) =>
      mean(
        Array.from({ length: groups }, (_, group) => sums[2 * group]! / sums[2 * group + 1]!).filter(Number.isFinite),
      ),
  };
}

export function calibrationBin(probability: number): number {
  return Math.min(Math.floor(probability * CALIBRATION_BINS), CALIBRATION_BINS - 1);
}

/** The mean, over equal-width bins weighted by size, of |mean probability - share wrong|. */
export const calibrationError: Metric = {
  terms: (ours, truth) => [
    1,
    ...Array.from({ length: CALIBRATION_BINS }, (_, bin) => (bin === calibrationBin(ours) ? ours - truth : 0)),
  ],
  value: ([count = 0, ...gaps]) => sum(gaps.map(Math.abs)) / count,
};

function add(rows: Iterable<number[]>): number[] {
  const sums: number[] = [];
  for (const row of rows) for (let i = 0; i < row.length; i++) sums[i] = (sums[i] ?? 0) + row[i]!;
  return sums;
}

export function measure(metric: Metric, pairs: readonly Pair[]): number {
  return metric.value(add(pairs.map(({ ours, truth }) => metric.terms(ours, truth))));
}

export function estimate(metric: Metric, pairs: readonly Pair[]): Estimate {
  const speakers = [...Map.groupBy(pairs, (pair) => pair.speaker)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, own]) => add(own.map(({ ours, truth }) => metric.terms(ours, truth))));
  const value = metric.value(add(speakers));
  if (!Number.isFinite(value)) return { value: null, interval: null, count: pairs.length };
  const random = new Random(1);
  const resampled = Array.from({ length: RESAMPLES }, () =>
    metric.value(add(speakers.map(() => random.pick(speakers)))),
  ).filter(Number.isFinite);
  return {
    value,
    interval: speakers.length > 1 ? [quantile(resampled, 0.025), quantile(resampled, 0.975)] : null,
    count: pairs.length,
  };
}

/** The chance that a value of `higher` is above one of `lower`, with ties as a half. */
export function areaUnderCurve(higher: readonly number[], lower: readonly number[]): number {
  return sum(higher.map((a) => sum(lower.map((b) => (Math.sign(a - b) + 1) / 2)))) / (higher.length * lower.length);
}
