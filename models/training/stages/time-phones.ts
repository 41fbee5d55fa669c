// Times the phones of every recording in the index, for data/labels.py. One that cannot be aligned gets null.
// Usage: node time-phones.ts CORPORA SYNTHETIC INDEX.json MODELS OUT.json

import { readFile, writeFile } from 'node:fs/promises';
import { withPool } from '../../../engine/hosts/node-pool.ts';
import { fileOf, type Indexed } from '../data/indexed.ts';
import forced, { type TimedWord } from './forced.ts';

const [corpora, synthetic, index, models, out] = process.argv.slice(2) as [string, string, string, string, string];
const { recordings } = JSON.parse(await readFile(index, 'utf8')) as { recordings: Indexed[] };
const jobs = recordings.map((recording) => ({ recording, file: fileOf(recording, { corpora, synthetic }) }));
const timed: (TimedWord[] | null)[] = [];
await withPool({ models }, async (pool) => {
  for await (const words of pool.map(forced, jobs)) timed.push(words);
});
console.log(`${timed.filter(Boolean).length} of ${timed.length} recordings were aligned`);
await writeFile(out, JSON.stringify(timed));
