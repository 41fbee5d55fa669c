// The real Worker in workerd on this machine, with the bindings that wrangler.toml gives it.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { convertV4MiniflareOptions, Miniflare } from 'miniflare';
import { unstable_getMiniflareWorkerOptions } from 'wrangler';
import { UsageError } from './usage-error.ts';

export const ROOT = resolve(import.meta.dirname, '../..');

export interface LocalOptions {
  key: string;
  /** 0 or absent: any free one. */
  port?: number;
  /** Absent: a temporary folder. */
  persistTo?: string;
  models?: string;
  /** For measuring: an entry module to run in place of the Worker's own, with the inspector on. */
  probe?: string;
}

interface Module {
  type: 'ESModule' | 'CompiledWasm';
  path: string;
  contents: Uint8Array | string;
}

/** Bundles as wrangler does: each .wasm stays a module of its own, for workerd to compile. */
async function bundle(main: string): Promise<Module[]> {
  const { outputFiles } = await build({
    entryPoints: [main],
    outdir: ROOT,
    write: false,
    bundle: true,
    format: 'esm',
    conditions: ['workerd', 'worker', 'browser'],
    external: ['cloudflare:*'],
    loader: { '.wasm': 'copy' },
  });
  return outputFiles
    .map(
      ({ path, contents }): Module => ({ type: path.endsWith('.wasm') ? 'CompiledWasm' : 'ESModule', path, contents }),
    )
    .sort((a, b) => Number(b.type === 'ESModule') - Number(a.type === 'ESModule'));
}

export async function startWorker({ key, port = 0, persistTo, models, probe }: LocalOptions): Promise<Miniflare> {
  if (models && !existsSync(join(models, 'manifest.json')))
    throw new UsageError(`${models} has no manifest.json, so it is not a folder of models.`);
  const { workerOptions, main } = unstable_getMiniflareWorkerOptions(join(ROOT, 'wrangler.toml'), undefined, {
    overrides: models ? { assets: { directory: resolve(models) } } : {},
  });
  const { modulesRules: _, ...bindings } = workerOptions;
  const worker = new Miniflare(
    convertV4MiniflareOptions({
      ...bindings,
      name: 'phonemark',
      modules: await bundle(probe ?? main!),
      modulesRoot: ROOT,
      bindings: { PHONEMARK_API_KEY: key },
      host: '127.0.0.1',
      port,
      inspectorPort: probe ? 0 : undefined,
      cf: false,
      resourcePersistencePath: persistTo && resolve(persistTo),
    }),
  );
  try {
    await worker.ready;
  } catch (error) {
    await worker.dispose().catch(() => {});
    throw /already in use/i.test(String(error))
      ? new UsageError(`Port ${port} is in use. Choose another with --port.`)
      : error;
  }
  return worker;
}
