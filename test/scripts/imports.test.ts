import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, write } from '../support/cli.ts';

const WRONG = [
  ['shared', '../engine/index.ts'],
  ['shared', 'node:fs'],
  ['shared/node', '../../clients/cli/main.ts'],
  ['engine', '../functions/index.ts'],
  ['engine', './hosts/node.ts'],
  ['engine/search', '../../models/evaluation/metrics.ts'],
  ['engine/search', 'node:fs/promises'],
  ['engine/search', 'cloudflare:workers'],
  ['engine/search', '../../shared/node/files.ts'],
  ['engine/hosts', '../../clients/cli/main.ts'],
  ['functions/api', '../../clients/library/index.ts'],
  ['functions/api', '../../models/evaluation/metrics.ts'],
  ['models/evaluation', '../../clients/cli/main.ts'],
  ['models/evaluation', '../../functions/index.ts'],
  ['clients/cli', '../../functions/index.ts'],
  ['clients/library', '../../engine/index.ts'],
  ['clients/web', 'node:fs'],
];
const RIGHT = [
  ['engine/search', '../../shared/phones.ts'],
  ['engine/search', '../models.ts'],
  ['engine/hosts', 'node:fs'],
  ['functions/api', '../../engine/index.ts'],
  ['models/evaluation', '../../engine/index.ts'],
  ['clients/cli', '../../models/evaluation/evaluation.ts'],
];

test('lint fails each import that runs the wrong way, and no other', () => {
  const imports = [...WRONG, ...RIGHT];
  write('biome.json', readFileSync('biome.json'));
  for (const [index, [folder, from]] of imports.entries())
    write(`${folder}/import-${index}.ts`, `import { thing } from '${from}';\n\nthing();\n`);
  const biome = resolve('node_modules/@biomejs/biome/bin/biome');
  const options = ['--vcs-enabled=false', '--reporter=github', '--max-diagnostics=none'];
  const { status, stdout } = spawnSync(process.execPath, [biome, 'lint', ...options], {
    cwd: scratch,
    encoding: 'utf8',
  });
  const refused = [...stdout.matchAll(/^::error .*noRestrictedImports.*import-(\d+)\.ts/gm)].map(([, index]) => +index);
  expect(refused.sort((a, b) => a - b).map((index) => imports[index])).toEqual(WRONG);
  expect(status).toBe(1);
});
