// Puts an evaluation's figures into docs/accuracy.md.
// Usage: phonemark evaluate CORPORA --json > figures.json; node scripts/accuracy-page.ts figures.json

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from '../engine/hosts/node.ts';
import { fillPage } from '../models/evaluation/page.ts';
import { readText } from '../shared/node/files.ts';

const page = join(ROOT, 'docs/accuracy.md');
await writeFile(page, fillPage(await readText(page), JSON.parse(await readText(process.argv[2]!))));
