import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import type { Backend } from '../../models/evaluation/batches.ts';
import { type EvaluationOptions, runEvaluation } from '../../models/evaluation/evaluation.ts';
import { TRAITS, type Trait } from '../../models/evaluation/fairness.ts';
import { reportRefusal } from '../../models/evaluation/judge-batch.ts';
import { renderReport } from '../../models/evaluation/report.ts';
import { renderSummary } from '../../models/evaluation/summary.ts';
import { progress } from '../../shared/node/progress.ts';
import { UsageError } from '../../shared/node/usage-error.ts';
import { wav } from '../../shared/node/wav.ts';
import { isProblem, keyFrom, Service } from './service.ts';

const REQUESTS_AT_ONCE = 4;

export interface EvaluateOptions extends Omit<EvaluationOptions, 'corpora'> {
  url?: string;
  groupBy: string[];
  report: string;
  misses?: string;
  json?: boolean;
}

/** It leaves nothing stored in the service. */
function serviceBackend(url: string): Backend {
  const service = new Service(url, keyFrom('PHONEMARK_API_KEY'));
  return {
    size: REQUESTS_AT_ONCE,
    async judge({ audio, requests }) {
      const file = audio instanceof Int16Array ? wav(audio) : audio;
      const outcomes = [];
      for (const fields of requests) {
        const answer = await service.assess(file, fields);
        if (!isProblem(answer)) await service.erase(answer.id);
        outcomes.push(isProblem(answer) ? reportRefusal(answer.detail) : answer);
      }
      return outcomes;
    },
  };
}

function traitsOf(groupBy: readonly string[]): Trait[] {
  const traits = groupBy.flatMap((list) => list.split(','));
  const unknown = traits.find((trait) => !Object.hasOwn(TRAITS, trait));
  if (unknown !== undefined) throw new UsageError(`--group-by takes age and gender, not "${unknown}".`);
  return traits as Trait[];
}

export async function evaluate(corpora: string, options: EvaluateOptions): Promise<void> {
  const homeless = [options.report, options.misses].find((file) => file && !existsSync(dirname(resolve(file))));
  if (homeless) throw new UsageError(`There is no folder for ${homeless}.`);
  const { misses = [], ...evaluation } = await runEvaluation({
    ...options,
    corpora,
    traits: traitsOf(options.groupBy),
    backend: options.url ? serviceBackend(options.url) : undefined,
    onProgress: progress('Recordings'),
  });
  console.log(options.json ? JSON.stringify(evaluation) : renderSummary(evaluation));
  const source = `${basename(resolve(corpora))}, ${options.split} split`;
  await writeFile(options.report, await renderReport(evaluation, source));
  if (options.misses) await writeFile(options.misses, misses.map((miss) => `${JSON.stringify(miss)}\n`).join(''));
  for (const folder of evaluation.missing) console.error(`There is no ${folder}, so its figures are left out.`);
  console.error(`\nThe report is in ${options.report}.`);
}
