// Writes the evidence that the classifier is fitted on: that of every learner, and of the natives who are development
// speakers. Where there are folds, a training learner is heard by the encoder that was fitted without their ratings.
// Usage: node gather-evidence.ts CORPORA SYNTHETIC INDEX.json OUT MODELS FOLD_MODELS...

import { readFile, writeFile } from 'node:fs/promises';
import { FEATURES } from '../../../engine/evidence/evidence.ts';
import { withPool } from '../../../engine/hosts/node-pool.ts';
import { pack } from '../../../engine/packing.ts';
import { fileOf, type Indexed } from '../data/indexed.ts';
import readings, { type Reading } from './evidence/readings.ts';

const EDITS = 4;

const [corpora = '', synthetic = '', index = '', out = '', whole = '', ...folds] = process.argv.slice(2);
const { recordings } = JSON.parse(await readFile(index, 'utf8')) as { recordings: Indexed[] };
const jobs = recordings.map((recording, seed) => ({
  recording,
  file: fileOf(recording, { corpora, synthetic }),
  edits: EDITS,
  seed,
}));
const modelsOf = ({ split, fold }: Indexed): string | undefined =>
  split === 'dev' ? whole : fold === undefined ? undefined : (folds[fold] ?? whole);

const found: Reading[] = [];
for (const models of [whole, ...folds]) {
  const own = jobs.filter(({ recording }) => modelsOf(recording) === models);
  await withPool({ models }, async (pool) => {
    for await (const some of pool.map(readings, own)) found.push(...some);
  });
}
await writeFile(out, pack({ features: FEATURES, readings: found }));
