// Fits the model of "is this the prompt?". fit_match.py does the arithmetic.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../../../../engine/hosts/node.ts';
import type { Kernels } from '../../../../engine/kernels/kernels.ts';
import { hasSpeech } from '../../../../engine/search/align.ts';
import { forcedFeatures } from '../../../../engine/search/forced.ts';
import { type MatchFeatures, matchMargin, searchFeatures } from '../../../../engine/search/match.ts';
import { search } from '../../../../engine/search/search.ts';
import type { Costs, MatchModel } from '../../../../engine/search/settings.ts';
import { atOnce } from '../../../../engine/steps.ts';
import type { MatchTrial } from './match-trials.ts';

export interface MatchRow extends Pick<MatchTrial, 'id' | 'speaker' | 'kind' | 'isPrompt' | 'weight'> {
  /** Null where the recording is refused before the model is asked. */
  features: MatchFeatures | null;
}

export const ACCEPT_ALL: MatchModel = { bias: 0, units: [] };

export function matchRows(trials: readonly MatchTrial[], costs: Costs, kernels: Kernels): MatchRow[] {
  return trials.map(({ acoustics, prompt, ...row }) => {
    const options = { acoustics, prompt, costs, kernels };
    const result = hasSpeech(acoustics) && atOnce(search(options));
    const found = result && searchFeatures(result, prompt, acoustics);
    return { ...row, features: found ? { ...found, ...atOnce(forcedFeatures(result.emissions, options)) } : null };
  });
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
  return { model, margins: rows.map((row) => (row.features ? margins[next++]! : -Infinity)) };
}
