// Compares a folder of models with the shipped ones, on development speakers. It exits with 1 if they may not replace them.

import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { wholeNumber } from '../clients/cli/arguments.ts';
import { ModelError } from '../engine/contract.ts';
import { nodeHost, SHIPPED_MODELS } from '../engine/hosts/node.ts';
import { createEngine } from '../engine/index.ts';
import { type EvaluationOptions, measureModels } from '../models/evaluation/evaluation.ts';
import { gate, type Values } from '../models/evaluation/gate.ts';
import { readText } from '../shared/node/files.ts';
import { progress } from '../shared/node/progress.ts';
import { table } from '../shared/node/terminal.ts';

interface Options extends Pick<EvaluationOptions, 'planted' | 'limit' | 'trials'> {
  against: string;
  keep?: string;
}

const program = new Command('node scripts/gate.ts')
  .argument('<corpora>', 'a folder of corpora (docs/accuracy.md)')
  .argument('<candidate>', 'a folder of models')
  .option('--against <dir>', 'the models to compare with', SHIPPED_MODELS)
  .option('--planted <dir>', "errors planted by a synthetic voice, in place of the folder's planted")
  .option('--limit <count>', 'the most recordings to take from each corpus', wholeNumber(1, 1_000_000))
  .option('--trials <count>', 'edits of each kind', wholeNumber(1, 100_000))
  .option('--keep <dir>', "keep each model's figures here, so that it is measured once")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const [corpora, candidate] = program.args as [string, string];
const { against, keep, ...sample } = program.opts<Options>();

async function measure(title: string, models: string): Promise<Values> {
  const engine = createEngine(nodeHost(models));
  await engine.models.loadAll();
  const name = `${await engine.modelName()}-${hash('sha1', JSON.stringify([corpora, sample])).slice(0, 8)}.json`;
  if (keep && existsSync(join(keep, name))) return JSON.parse(await readText(join(keep, name)));
  const values = await measureModels({ ...sample, corpora, models, split: 'dev', onProgress: progress(title) });
  if (keep) {
    await mkdir(keep, { recursive: true });
    await writeFile(join(keep, name), JSON.stringify(values, null, 2));
  }
  return values;
}

/** When the models' format has changed, this engine cannot run the shipped ones. */
function unloadable(error: unknown): Values {
  if (!(error instanceof ModelError && against === SHIPPED_MODELS)) throw error;
  console.error(`${error.message}\nSo the candidate is checked for faults alone.`);
  return {};
}

try {
  const { passed, rows } = gate(
    await measure('Candidate', candidate),
    await measure('Shipped', against).catch(unloadable),
  );
  console.log(`${table(rows)}\n\nThe candidate ${passed ? 'passes' : 'fails'}.`);
  process.exitCode = passed ? 0 : 1;
} catch (error) {
  console.error(error);
  process.exitCode = 2;
}
