// Writes the evidence that the classifier is fitted on: that of every learner, and of the natives who are development
// speakers.
// Usage: node gather-evidence.ts CORPORA SYNTHETIC INDEX.json OUT MODELS

import { readFile, writeFile } from 'node:fs/promises';
import { FEATURES } from '../../../engine/evidence/evidence.ts';
import { withPool } from '../../../engine/hosts/node-pool.ts';
import { pack } from '../../../engine/packing.ts';
import { fileOf, type Indexed } from '../data/indexed.ts';
import readings, { type Reading } from './evidence/readings.ts';

const EDITS = 4;

const [corpora = '', synthetic = '', index = '', out = '', models = ''] = process.argv.slice(2);
const { recordings } = JSON.parse(await readFile(index, 'utf8')) as { recordings: Indexed[] };
const jobs = recordings.map((recording, seed) => ({
  recording,
  file: fileOf(recording, { corpora, synthetic }),
  edits: EDITS,
  seed,
}));
const wanted = jobs.filter(({ recording }) => recording.split === 'dev' || recording.passage);

const found: Reading[] = [];
await withPool({ models }, async (pool) => {
  for await (const some of pool.map(readings, wanted)) found.push(...some);
});
await writeFile(out, pack({ features: FEATURES, readings: found }));
