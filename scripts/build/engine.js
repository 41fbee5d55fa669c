// The engine and the command line, compiled for Node 20 and for browsers.

import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { build } from 'esbuild';

const PUBLIC = ['clients/cli/main.ts', 'clients/engine/node.ts'];
const SOURCES = ['clients/cli', 'engine/hosts', 'models/evaluation'];
/** Loaded only by `serve`, from the user's own packages. */
const ADDED_LATER = ['esbuild', 'miniflare', 'wrangler'];
const COMMON = { bundle: true, format: 'esm', inject: ['scripts/build/group-by.js'], metafile: true };
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

function compiledName(path) {
  return relative('.', path).replace(/\.ts$/, '').replace(/[/\\]/g, '-');
}

/** A thread is told which module to load by that module's `import.meta.url`, so each such one gets a file of its own. */
function selfNaming() {
  return SOURCES.flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name))).filter(
    (path) => path.endsWith('.ts') && readFileSync(path, 'utf8').includes('import.meta.url'),
  );
}

const ownUrls = {
  name: 'own-urls',
  setup(builder) {
    builder.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const url = `new URL('./${compiledName(path)}.js', import.meta.url).href`;
      return { contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', url), loader: 'ts' };
    });
  },
};

/** What package.json lists in `dependencies` stays a package of its own. All else is bundled. */
export function buildNode() {
  rmSync('dist/node', { recursive: true, force: true });
  return build({
    entryPoints: [...PUBLIC, ...selfNaming()].map((path) => ({ in: path, out: compiledName(path) })),
    outdir: 'dist/node',
    ...COMMON,
    splitting: true,
    platform: 'node',
    target: 'node20',
    external: [...Object.keys(dependencies), ...ADDED_LATER],
    plugins: [ownUrls],
  });
}

const gzipped = {
  name: 'gzipped',
  setup(builder) {
    builder.onResolve({ filter: /\?gzip$/ }, async ({ path, kind, resolveDir }) => {
      const found = await builder.resolve(path.replace('?gzip', ''), { kind, resolveDir });
      return { path: found.path, errors: found.errors };
    });
    builder.onLoad({ filter: /\.wasm$/ }, async ({ path }) => ({
      contents: await promisify(gzip)(readFileSync(path)),
      loader: 'binary',
    }));
  },
};

export function buildBrowserEngine() {
  return build({
    entryPoints: ['clients/engine/browser.ts'],
    outfile: 'dist/browser/engine.js',
    ...COMMON,
    target: ['safari16.4', 'chrome110', 'firefox119'],
    minify: true,
    banner: { js: '/*! Phonemark, MIT. Has FFmpeg, LGPL 2.1 or later, and more: see LICENSES in the package. */' },
    // onnxruntime names files beside its script. None is used, but an app's bundler would look for them and fail.
    define: { 'import.meta.url': '"https://phonemark.invalid/"' },
    plugins: [gzipped],
  });
}
