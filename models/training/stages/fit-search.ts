// Fits the manifest's `search` section to an acoustic model: the search's costs, then the model of "is this the prompt?".
//
//   node fit-search.ts --corpora DIR --index index.json --models DIR --out search.json
//                      [--size 1] [--python python3]
//
// --index is data/index.ts's list of recordings. It prints how often the result errs, by the kind of trial.
// --models needs the acoustic model, the lexicon and the speller, and its manifest need not have a `search` section yet.
// --size scales the number of recordings and trials.

import { readFile, writeFile } from 'node:fs/promises';
import { Command } from 'commander';
import { nodeHost } from '../../../engine/hosts/node.ts';
import { createEngine, type Engine } from '../../../engine/index.ts';
import type { SearchSettings } from '../../../engine/search/settings.ts';
import { Random } from '../../evaluation/random.ts';
import { fitCosts, miscueTrials, mistakesOf, referencesOf, STARTING_COSTS } from './search/costs.ts';
import { ACCEPT_ALL, fitMatch, matchRows } from './search/match.ts';
import { matchTrials } from './search/match-trials.ts';
import { hearRecordings } from './search/recordings.ts';
import { matchReport, miscueReport } from './search/report.ts';

const { corpora, index, models, out, size, python } = new Command()
  .requiredOption('--corpora <folder>')
  .requiredOption('--index <file>')
  .requiredOption('--models <folder>')
  .requiredOption('--out <file>')
  .option('--size <share>', '', Number, 1)
  .option('--python <program>', '', 'python3')
  .parse()
  .opts<Record<'corpora' | 'index' | 'models' | 'out' | 'python', string> & { size: number }>();

/** An engine that only hears and reads prompts, whatever its manifest says of the search. */
function engineOf(folder: string): Engine {
  const host = nodeHost(folder);
  const search: SearchSettings = { costs: STARTING_COSTS, match: ACCEPT_ALL };
  return createEngine({
    ...host,
    async read(name) {
      const bytes = await host.read(name);
      if (name !== 'manifest.json') return bytes;
      return new TextEncoder().encode(JSON.stringify({ ...JSON.parse(new TextDecoder().decode(bytes)), search }));
    },
  });
}

const random = new Random(1);
const engine = engineOf(models);
const recordings = await hearRecordings({
  corpora,
  index: JSON.parse(await readFile(index, 'utf8')),
  size,
  engine,
  random,
});
const settings = await engine.withKernels((kernels): SearchSettings => {
  const options = { references: referencesOf(recordings.good, STARTING_COSTS, kernels), size, random };
  const costs = fitCosts(miscueTrials(recordings, options), STARTING_COSTS, kernels);
  console.log(miscueReport(mistakesOf(miscueTrials(recordings, options), costs, kernels)));
  const rows = matchRows(matchTrials(recordings, options), costs, kernels);
  const { model, margins } = fitMatch(rows, python);
  console.log(matchReport(rows, margins));
  return { costs, match: model };
});
await writeFile(out, `${JSON.stringify(settings, null, 2)}\n`);
