// Fills clients/library/dist, which is the whole of the package phonemark-client.

import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { buildLibrary } from './library.js';
import { writeNotices } from './notices.js';

const OUT = 'clients/library/dist';
const TYPES = join(OUT, 'types');
const ZOD = 'node_modules/zod';

rmSync(OUT, { recursive: true, force: true });
writeNotices(await buildLibrary(OUT), join(OUT, 'NOTICES.txt'));
cpSync('LICENSE', join(OUT, 'LICENSE'));
const tsc = ['node_modules/typescript/bin/tsc', '-p', 'clients/library', '--outDir', TYPES, '--listFiles'];
const read = execFileSync(process.execPath, tsc, { encoding: 'utf8' }).trim().split(/\r?\n/);

// The types are inferred from the service's zod schemas. All of zod is 9 MB, so only its declarations come along.
for (const path of readdirSync(TYPES, { recursive: true }).filter((name) => name.endsWith('.d.ts'))) {
  const zod = relative(dirname(path), 'zod/index.cjs').replaceAll('\\', '/');
  const declarations = readFileSync(join(TYPES, path), 'utf8');
  writeFileSync(
    join(TYPES, path),
    declarations
      .replace(/(['"])zod\1/g, `'${zod}'`)
      .replace(/(['"])zod\/v4\/core\1/g, `'${zod.replace('index', 'v4/core/index')}'`),
  );
}
for (const path of read.map((file) => relative(ZOD, file)).filter((file) => !file.startsWith('..')))
  cpSync(join(ZOD, path), join(TYPES, 'zod', path));
appendFileSync(join(OUT, 'NOTICES.txt'), `\n\n== zod's types\n\n${readFileSync(join(ZOD, 'LICENSE'), 'utf8')}`);
