// Builds what is not committed, into dist/: the client library, and the page.
// npm runs it on install, under any Node from 20, which is why it is not TypeScript.

import { cpSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const options = { bundle: true, format: 'esm', target: 'es2021' };
await build({
  ...options,
  entryPoints: ['clients/library/index.ts'],
  outfile: 'dist/library.js',
  packages: 'external',
});

await build({ ...options, entryPoints: ['clients/web/main.ts'], outfile: 'dist/page/page.js', minify: true });
for (const name of ['index.html', 'page.css', 'icon.svg', '_headers'])
  cpSync(`clients/web/${name}`, `dist/page/${name}`);

// The static assets that wrangler.toml names. `serve` and `deploy` gather their own, for the models that they are given.
rmSync('dist/assets', { recursive: true, force: true });
for (const folder of ['models/assets', 'dist/page']) cpSync(folder, 'dist/assets', { recursive: true });
