// Runs the parts of an evaluation together, so that they share each recording's hearing, and gathers their figures.

import { withPool } from '../../engine/hosts/node-pool.ts';
import { readBytes } from '../../shared/node/files.ts';
import { type Backend, batchingJudge, type Judge } from './batches.ts';
import type { Trait } from './fairness.ts';
import { poolBackend } from './judge-batch.ts';
import { readMaterial, type Sources } from './material.ts';
import { PART_NAMES, type PartName } from './names.ts';
import type { Context, Findings, Part } from './part.ts';
import { accents } from './parts/accents.ts';
import { candidates } from './parts/candidates.ts';
import { choices } from './parts/choices.ts';
import { experts } from './parts/experts.ts';
import { miscues } from './parts/miscues.ts';
import { natives } from './parts/natives.ts';
import { pairs } from './parts/pairs.ts';
import { passages } from './parts/passages.ts';
import { prefixes } from './parts/prefixes.ts';
import { reading } from './parts/reading.ts';
import { scores } from './parts/scores.ts';
import { slips } from './parts/slips.ts';
import { stress } from './parts/stress.ts';
import { Vocabulary } from './vocabulary.ts';

const PARTS: Record<PartName, Part> = {
  pairs,
  prefixes,
  slips,
  scores,
  experts,
  candidates,
  miscues,
  natives,
  accents,
  stress,
  passages,
  choices,
  reading,
};

export interface EvaluationOptions extends Sources {
  /** A folder of models, in place of the shipped ones. */
  models?: string;
  /** Judges in place of this process's engine, which then only chooses the trials. */
  backend?: Backend;
  parts?: readonly PartName[];
  /** By default 300 on the test split, and 120 on the others. */
  trials?: number;
  traits?: Trait[];
  onProgress?: (done: number, total: number) => void;
}

export interface Evaluation extends Findings {
  model: string | null;
  /** Of the learners' corpus. */
  recordings: number;
  speakers: number;
  /** The folders that were looked for and not found. */
  missing: string[];
}

export async function runEvaluation(options: EvaluationOptions): Promise<Evaluation> {
  const { models, parts = PART_NAMES, split, trials = split === 'test' ? 300 : 120, traits = [] } = options;
  const material = await readMaterial(options);
  let model: string | null = null;
  const findings = await withPool({ models }, async (pool) => {
    const batched = batchingJudge(options.backend ?? poolBackend(pool), options.onProgress);
    const judge: Judge = async (source, fields) => {
      const outcome = await batched(source, fields);
      model ??= outcome?.model ?? null;
      return outcome;
    };
    const context: Context = {
      ...material,
      judge,
      trials,
      traits,
      vocabulary: await Vocabulary.load(pool.engine),
      samplesOf: async (path) => (await pool.engine.decode(await readBytes(path))).samples,
    };
    return Promise.all(PART_NAMES.filter((name) => parts.includes(name)).map((name) => PARTS[name](context)));
  });
  return {
    model,
    recordings: material.learners.length,
    speakers: new Set(material.learners.map(({ speaker }) => speaker)).size,
    missing: material.missing,
    ...Object.assign({}, ...findings),
    figures: Object.assign({}, ...findings.map(({ figures }) => figures)),
    misses: findings.flatMap(({ misses }) => misses ?? []),
  };
}

/**
 * Each figure's value by its name. One with nothing to count is absent, and one that is undefined is null.
 *
 * @example
 * const { aloneCaught, phoneF1 } = await measureModels({ models: 'work/assets', corpora: 'corpora', split: 'dev' });
 */
export async function measureModels(options: EvaluationOptions): Promise<Record<string, number | null>> {
  const { figures } = await runEvaluation(options);
  return Object.fromEntries(Object.entries(figures).map(([name, { value }]) => [name, value]));
}
