import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { inSplit, readCorpus, readNatives, type Split } from '../../models/evaluation/corpus.ts';
import { type Material, runEvaluation } from '../../models/evaluation/evaluation.ts';
import { TRAITS, type Trait } from '../../models/evaluation/fairness.ts';
import { renderReport } from '../../models/evaluation/report.ts';
import { renderSummary } from '../../models/evaluation/summary.ts';
import { UsageError } from '../../shared/node/usage-error.ts';
import { withRunner } from './runner.ts';
import type { ServiceOptions } from './service.ts';

export interface EvaluateOptions extends ServiceOptions {
  split: Split;
  natives?: string;
  groupBy: string[];
  trials: number;
  report: string;
  json?: boolean;
}

async function readMaterial(corpus: string, { split, natives, groupBy, trials }: EvaluateOptions): Promise<Material> {
  const traits = groupBy.flatMap((list) => list.split(','));
  const unknown = traits.find((trait) => !Object.hasOwn(TRAITS, trait));
  if (unknown !== undefined) throw new UsageError(`--group-by takes age and gender, not "${unknown}".`);
  const utterances = await readCorpus(corpus, split);
  if (utterances.length === 0) throw new UsageError(`The ${split} split of ${corpus} has no recordings.`);
  return {
    utterances,
    training: split !== 'train' && existsSync(join(corpus, 'train')) ? await readCorpus(corpus, 'train') : [],
    natives: natives ? inSplit(await readNatives(natives), split) : [],
    traits: traits as Trait[],
    trials,
  };
}

export async function evaluate(corpus: string, options: EvaluateOptions): Promise<void> {
  if (!existsSync(dirname(resolve(options.report))))
    throw new UsageError(`There is no folder for the report ${options.report}.`);
  const material = await readMaterial(corpus, options);
  const evaluation = await withRunner(options, (run) => runEvaluation(run, material));
  console.log(options.json ? JSON.stringify(evaluation) : renderSummary(evaluation));
  await writeFile(
    options.report,
    await renderReport(evaluation, `${basename(resolve(corpus))}, ${options.split} split`),
  );
  console.error(`\nThe report is in ${options.report}.`);
}
