// Builds what is not committed, into dist/: the client library, and the page as one file for the Worker to serve.
// npm runs it on install, under any Node from 20, which is why it is not TypeScript.

import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const options = { bundle: true, format: 'esm', target: 'es2021' };
await build({
  ...options,
  entryPoints: ['clients/library/index.ts'],
  outfile: 'dist/library.js',
  packages: 'external',
});

const script = await build({ ...options, entryPoints: ['clients/web/main.ts'], write: false, minify: true });
const read = (name) => readFileSync(`clients/web/${name}`, 'utf8');
const files = [
  { path: '/', type: 'text/html', text: read('index.html') },
  { path: '/page.css', type: 'text/css', text: read('page.css') },
  { path: '/icon.svg', type: 'image/svg+xml', text: read('icon.svg') },
  { path: '/page.js', type: 'text/javascript', text: script.outputFiles[0].text },
];
writeFileSync('dist/page.txt', JSON.stringify(files));
