import { globSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { cloudflareTest, readD1Migrations } from '@cloudflare/vitest-plugin';
import { defineConfig } from 'vitest/config';

process.env.WRANGLER_SEND_METRICS = 'false';
process.env.CLOUDFLARE_CF_FETCH_ENABLED = 'false';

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

const common = { testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ['test/support/seed.ts'] };

const needsWorkerd = (path: string): boolean =>
  path.startsWith('test/functions') ||
  /^import .*('cloudflare:|support\/worker|\/functions\/|\.wasm';)/m.test(readFileSync(path, 'utf8'));
const inWorkerd = globSync('test/{engine,functions,models}/**/*.test.ts').filter(needsWorkerd);

export default defineConfig({
  test: {
    silent: 'passed-only',
    projects: [
      {
        plugins: [worker],
        test: {
          ...common,
          name: 'workerd',
          include: inWorkerd,
        },
      },
      { test: { ...common, name: 'node', include: ['test/**/*.test.ts'], exclude: inWorkerd } },
    ],
  },
});
