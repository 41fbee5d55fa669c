// Fits the model of "is this the prompt?". fit_match.py does the arithmetic.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../../../../engine/hosts/node.ts';
import type { Kernels } from '../../../../engine/kernels/kernels.ts';
import { argmax, mean, round, sum } from '../../../../engine/numbers.ts';
import { hasSpeech } from '../../../../engine/search/align.ts';
import { type MatchFeatures, matchFeatures, matchMargin } from '../../../../engine/search/match.ts';
import { search } from '../../../../engine/search/search.ts';
import type { Costs, MatchModel } from '../../../../engine/search/settings.ts';
import { atOnce } from '../../../../engine/steps.ts';
import type { MatchTrial } from './match-trials.ts';

export interface MatchRow extends Pick<MatchTrial, 'id' | 'speaker' | 'kind' | 'isPrompt' | 'weight'> {
  /** Null where the recording is refused before the model is asked. */
  features: MatchFeatures | null;
}

/** The most errors allowed, in a mix of these kinds of trial. About 8% of the learners' readings are weak. */
const GOALS: { most: number; kinds: Record<string, number> }[] = [
  { most: 0.01, kinds: { 'a true reading': 0.92, 'a weak reading': 0.08 } },
  { most: 0.005, kinds: { 'a word alone': 0.5, 'a word alone, for a near one': 0.5 } },
  { most: 0.02, kinds: { 'another sentence': 1 } },
];
const SHIFTS = [0, 0.25, -0.25, 0.5, -0.5, 0.75, -0.75, 1, -1];
const EDGE_SHARPNESS = 4;

export const ACCEPT_ALL: MatchModel = { bias: 0, units: [] };

export function matchRows(trials: readonly MatchTrial[], costs: Costs, kernels: Kernels): MatchRow[] {
  return trials.map(({ acoustics, prompt, ...row }) => {
    const result = hasSpeech(acoustics) && atOnce(search({ acoustics, prompt, costs, kernels }));
    return { ...row, features: result ? matchFeatures(result, prompt, acoustics) : null };
  });
}

/** The shift of the margins that leaves the most room under the tightest goal. A row near the edge counts in part. */
function balancingShift(rows: readonly MatchRow[], margins: readonly number[]): number {
  const errorRate = (kind: string, shift: number): number => {
    const errors = rows.flatMap((row, at) =>
      row.kind === kind ? 1 / (1 + Math.exp((row.isPrompt ? 1 : -1) * EDGE_SHARPNESS * (margins[at]! + shift))) : [],
    );
    return errors.length ? mean(errors) : 0;
  };
  const room = (shift: number): number =>
    -Math.max(
      ...GOALS.map(
        ({ most, kinds }) => sum(Object.entries(kinds).map(([kind, share]) => share * errorRate(kind, shift))) / most,
      ),
    );
  return SHIFTS[argmax(SHIFTS.map(room))]!;
}

/** `margins` has each row's by a model that was fitted without its speaker. */
export function fitMatch(rows: readonly MatchRow[], python: string): { model: MatchModel; margins: number[] } {
  const asked = rows.filter((row) => row.features);
  if (new Set(asked.map((row) => row.isPrompt)).size < 2) {
    console.log('The search finds words in too few trials to fit a match model. This one accepts everything.');
    return { model: ACCEPT_ALL, margins: rows.map((row) => matchMargin(row.features, ACCEPT_ALL)) };
  }
  const output = execFileSync(python, [join(ROOT, 'models/training/stages/search/fit_match.py')], {
    input: JSON.stringify(asked),
    env: { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const { model, margins } = JSON.parse(output.toString()) as ReturnType<typeof fitMatch>;
  let next = 0;
  const all = rows.map((row) => (row.features ? margins[next++]! : -Infinity));
  const shift = balancingShift(rows, all);
  return { model: { ...model, bias: round(model.bias + shift, 3) }, margins: all.map((margin) => margin + shift) };
}
