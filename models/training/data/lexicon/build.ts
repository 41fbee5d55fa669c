// `npm run lexicon`: writes the lexicon into models/assets, and lists CMUdict's wrong entries in the work folder.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeLexicon } from '../../../../engine/prompt/lexicon.ts';
import { merge } from './merge.ts';
import { WORK } from './sources.ts';

const { words, removed } = merge();
const table = join(WORK, 'lexicon.bin');
const report = join(WORK, 'removed.txt');
writeFileSync(table, encodeLexicon(words));
writeFileSync(
  report,
  [...removed]
    .map(([word, wrong]) => `${word}\t${wrong.join(' | ')}\n`)
    .sort()
    .join(''),
);
const training = join(import.meta.dirname, '../..');
execFileSync('python3', [join(training, 'assets.py'), join(training, '../assets'), 'lexicon', table]);
console.log(`${words.size} words. CMUdict's entries for ${removed.size} were removed: see ${report}.`);
