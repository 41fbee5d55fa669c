#!/usr/bin/env node
// Starts main.ts. Node strips types itself, but not under node_modules, where an installed copy is: so this does it.

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import module from 'node:module';
import { fileURLToPath } from 'node:url';

const LEAST_NODE = 24;
const require = module.createRequire(import.meta.url);

if (Number.parseInt(process.versions.node, 10) >= LEAST_NODE) {
  const { transformSync } = require('esbuild');
  module.registerHooks({
    load(url, context, next) {
      if (!url.endsWith('.ts') || !url.includes('/node_modules/')) return next(url, context);
      const { code } = transformSync(readFileSync(new URL(url), 'utf8'), { loader: 'ts' });
      return { format: 'module', source: code, shortCircuit: true };
    },
  });
  await import('./main.ts');
} else {
  const node = require.resolve(`node/${require('node/package.json').bin.node}`);
  const { status } = spawnSync(node, [fileURLToPath(import.meta.url), ...process.argv.slice(2)], { stdio: 'inherit' });
  process.exitCode = status ?? 1;
}
