// The Worker as workerd takes it, and as wrangler bundles it: one script, and each .wasm as a module of its own.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BuildOptions } from 'esbuild';
import { COMPILED_WORKER, IS_COMPILED } from '../../engine/hosts/node.ts';
import options from './worker-bundle.json' with { type: 'json' };

interface File {
  path: string;
  contents: Uint8Array;
}

async function bundle(main: string): Promise<File[]> {
  const { build } = await import('esbuild');
  return (await build({ ...(options as BuildOptions), entryPoints: [main], outdir: COMPILED_WORKER, write: false }))
    .outputFiles;
}

function compiled(): File[] {
  const paths = readdirSync(COMPILED_WORKER).map((name) => join(COMPILED_WORKER, name));
  return paths.map((path) => ({ path, contents: readFileSync(path) }));
}

/** The script comes first. An installed package has no source to bundle `main` from, and has the result instead. */
export async function workerModules(main: string): Promise<(File & { type: 'ESModule' | 'CompiledWasm' })[]> {
  return (IS_COMPILED ? compiled() : await bundle(main))
    .map(
      ({ path, contents }) => ({ type: path.endsWith('.wasm') ? 'CompiledWasm' : 'ESModule', path, contents }) as const,
    )
    .sort((a, b) => Number(b.type === 'ESModule') - Number(a.type === 'ESModule'));
}
