import { globSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { cloudflareTest, readD1Migrations } from '@cloudflare/vitest-plugin';
import { defineConfig } from 'vitest/config';
import { LATE_OPTIMISING } from './engine/hosts/node-command.ts';

process.env.WRANGLER_SEND_METRICS = 'false';
process.env.CLOUDFLARE_CF_FETCH_ENABLED = 'false';
// The tests start Node, wrangler and workerd many times each, for a few seconds.
process.env.NODE_COMPILE_CACHE = resolve('node_modules/.cache/node');
process.env.MINIFLARE_WORKERD_V8_FLAGS = LATE_OPTIMISING;

const worker = cloudflareTest({
  wrangler: { configPath: './wrangler.toml' },
  remoteBindings: false,
  miniflare: {
    assets: { directory: 'models/assets' },
    bindings: {
      PHONEMARK_API_KEY: 'test-key',
      PHONEMARK_ADMIN_KEY: 'admin-key',
      PHONEMARK_TOKEN_SECRET: 'token-secret',
      MIGRATIONS: await readD1Migrations('functions/accounts/migrations'),
    },
    // workerd has no file system: tests read the repository's files through this.
    serviceBindings: {
      FILES: async ({ url }) => new Response(await readFile(new URL(`.${new URL(url).pathname}`, import.meta.url))),
    },
  },
});

const common = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000 } },
  setupFiles: ['test/support/seed.ts'],
};

const ENGINE = 'test/engine/**/*.test.ts';

const needsWorkerd = (path: string): boolean =>
  path.startsWith('test/functions') ||
  /^import .*('cloudflare:|support\/worker|\/functions\/|\.wasm';)/m.test(readFileSync(path, 'utf8'));
const inWorkerd = globSync('test/{engine,functions,models}/**/*.test.ts').filter(needsWorkerd);

export default defineConfig({
  test: {
    silent: 'passed-only',
    // One more than there are cores, because some tests wait on alarms and retries.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        plugins: [worker],
        resolve: { alias: { 'onnxruntime-web/ort-wasm-simd-threaded.wasm': resolve('test/support/onnx-runtime.ts') } },
        test: {
          ...common,
          name: 'workerd',
          include: inWorkerd,
          isolate: false,
          setupFiles: ['test/support/fresh-worker.ts', ...common.setupFiles],
        },
      },
      // These share one engine in each process, so its models are loaded once.
      { test: { ...common, name: 'engine', include: [ENGINE], exclude: inWorkerd, isolate: false } },
      { test: { ...common, name: 'node', include: ['test/**/*.test.ts'], exclude: [...inWorkerd, ENGINE] } },
    ],
  },
});
