// Fits the model of "is this the prompt?". fit_match.py does the arithmetic.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../../../../engine/hosts/node.ts';
import type { Kernels } from '../../../../engine/kernels/kernels.ts';
import { quantile, round } from '../../../../engine/numbers.ts';
import { hasSpeech } from '../../../../engine/search/align.ts';
import { type MatchFeatures, matchFeatures, matchMargin } from '../../../../engine/search/match.ts';
import { search } from '../../../../engine/search/search.ts';
import type { Costs, MatchModel } from '../../../../engine/search/settings.ts';
import { atOnce } from '../../../../engine/steps.ts';
import type { MatchTrial } from './match-trials.ts';

export interface MatchRow extends Pick<MatchTrial, 'id' | 'speaker' | 'kind' | 'isPrompt' | 'isReading' | 'weight'> {
  /** Null where the recording is refused before the model is asked. */
  features: MatchFeatures | null;
}

/**
 * The most that a weak reader's margin is raised; how sharply that sets in, for each log odds of their rating; and what
 * every margin is lowered by, to make up for the other texts that it lets through.
 */
const BENEFIT = { most: 8, sharpness: 3, price: 0.7 };
/** The share of the weak readers who get more than half of it. */
const WEAKEST = 1 / 3;

export const ACCEPT_ALL: MatchModel = { bias: 0, units: [] };

export function matchRows(trials: readonly MatchTrial[], costs: Costs, kernels: Kernels): MatchRow[] {
  return trials.map(({ acoustics, prompt, ...row }) => {
    const result = hasSpeech(acoustics) && atOnce(search({ acoustics, prompt, costs, kernels }));
    return { ...row, features: result ? matchFeatures(result, prompt, acoustics) : null };
  });
}

/**
 * The weakest readers fit their own prompt no better than others fit a wrong one, and they are too few for the network
 * to learn from. So they get the benefit of the doubt: a low score, where there would have been a refusal.
 */
function benefitOfDoubt(rows: readonly MatchRow[]): MatchModel {
  const ratings = rows.flatMap(({ kind, features }) => (kind === 'a weak reading' && features?.wordRating) || []);
  if (ratings.length === 0) return ACCEPT_ALL;
  const { most, sharpness, price } = BENEFIT;
  const bias = round(sharpness * quantile(ratings, WEAKEST), 3);
  return { bias: most / 2 - price, units: [{ weight: most / 2, bias, inputs: { wordRating: -sharpness } }] };
}

/** `margins` has each row's by a model that was fitted without its speaker. */
export function fitMatch(rows: readonly MatchRow[], python: string): { model: MatchModel; margins: number[] } {
  const asked = rows.filter((row) => row.features);
  if (new Set(asked.map((row) => row.isPrompt)).size < 2) {
    console.log('The search finds words in too few trials to fit a match model. This one accepts everything.');
    return { model: ACCEPT_ALL, margins: rows.map((row) => matchMargin(row.features, ACCEPT_ALL)) };
  }
  const benefit = benefitOfDoubt(rows);
  // What is no reading at all may sound as weak, and the network must refuse it in spite of that.
  const headStart = (row: MatchRow): number => (row.isReading ? 0 : matchMargin(row.features, benefit) + BENEFIT.price);
  const output = execFileSync(python, [join(ROOT, 'models/training/stages/search/fit_match.py')], {
    input: JSON.stringify(asked.map((row) => ({ ...row, headStart: headStart(row) }))),
    env: { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const { model, margins } = JSON.parse(output.toString()) as ReturnType<typeof fitMatch>;
  let next = 0;
  return {
    model: { bias: round(model.bias + benefit.bias, 3), units: [...model.units, ...benefit.units] },
    margins: rows.map((row) => (row.features ? margins[next++]! : 0) + matchMargin(row.features, benefit)),
  };
}
