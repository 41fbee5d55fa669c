// Fairness of the overall score, as ETS's RSMTool reports it. The error is our z-score less the experts'.

import { mean, sum } from '../../engine/numbers.ts';
import type { Utterance } from './corpus.ts';
import { average, type Estimate, estimate, type Pair } from './metrics.ts';

const FEWEST_SPEAKERS = 5;

export const TRAITS = {
  age: ({ age }: Utterance) =>
    age === undefined ? undefined : age < 10 ? 'under 10' : age < 18 ? '10 to 17' : '18 and over',
  gender: ({ gender }: Utterance) => (gender === 'f' ? 'female' : gender === 'm' ? 'male' : gender),
};

export type Trait = keyof typeof TRAITS;

export interface Fairness {
  trait: Trait;
  groups: { name: string; speakers: number; gap: Estimate }[];
  /** The share of variance that the group explains (R squared), in three regressions. */
  explained: { squaredError: number; signedError: number; signedErrorAtEqualScore: number };
}

function standardise(values: number[]): number[] {
  const centre = mean(values);
  const spread = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
  return values.map((value) => (value - centre) / spread);
}

/** The residual sum of squares of an additive model of these factors, fitted by backfitting. */
function unexplained(values: readonly number[], factors: unknown[][]): number {
  const residuals = [...values];
  const levels = factors.flatMap((factor) => [...Map.groupBy(residuals.keys(), (row) => factor[row]).values()]);
  for (let round = 0; round < 50; round++) {
    for (const rows of levels) {
      const effect = mean(rows.map((row) => residuals[row]!));
      for (const row of rows) residuals[row]! -= effect;
    }
  }
  return sum(residuals.map((residual) => residual ** 2));
}

/** `scores` has one pair for each utterance. Groups of fewer than five speakers are left out. */
export function fairness(trait: Trait, utterances: readonly Utterance[], scores: readonly Pair[]): Fairness {
  const ours = standardise(scores.map((pair) => pair.ours));
  const theirs = standardise(scores.map((pair) => pair.truth));
  const all = scores.map((pair, i) => ({ ...pair, ours: ours[i]! - theirs[i]!, group: TRAITS[trait](utterances[i]!) }));
  const groups = [...Map.groupBy(all, (row) => row.group)]
    .map(([name, rows]) => ({ name, rows, speakers: new Set(rows.map((row) => row.speaker)).size }))
    .filter(({ name, speakers }) => name !== undefined && speakers >= FEWEST_SPEAKERS)
    .sort((a, b) => a.name!.replace('under', '0').localeCompare(b.name!.replace('under', '0')));

  const rows = groups.flatMap((group) => group.rows);
  const none = rows.map(() => 0);
  const group = rows.map((row) => row.group);
  const score = rows.map((row) => Math.round(row.truth));
  const explained = (values: number[], given: unknown[]): number =>
    (unexplained(values, [given]) - unexplained(values, [given, group])) / unexplained(values, [none]) || 0;
  const errors = rows.map((row) => row.ours);
  return {
    trait,
    groups: groups.map(({ name, rows, speakers }) => ({ name: name!, speakers, gap: estimate(average, rows) })),
    explained: {
      squaredError: explained(
        errors.map((error) => error ** 2),
        none,
      ),
      signedError: explained(errors, none),
      signedErrorAtEqualScore: explained(errors, score),
    },
  };
}
