import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

/** For `serve` in an installed package. */
export function buildWorker() {
  const options = JSON.parse(readFileSync('clients/cli/worker-bundle.json', 'utf8'));
  rmSync('dist/worker', { recursive: true, force: true });
  return build({ ...options, entryPoints: ['functions/index.ts'], outdir: 'dist/worker', metafile: true });
}

/** The library has the audio thread's code as a string, and the page's Content-Security-Policy runs only files. */
async function writeWorklet(options) {
  const { outputFiles } = await build({ ...options, entryPoints: ['clients/library/microphone.ts'], write: false });
  const { MICROPHONE_WORKLET } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  writeFileSync('dist/page/microphone.js', MICROPHONE_WORKLET);
}

export async function buildPage() {
  const options = { bundle: true, format: 'esm', target: 'es2021', minify: true, metafile: true };
  const bundle = await build({ ...options, entryPoints: ['clients/web/main.ts'], outfile: 'dist/page/page.js' });
  await build({ ...options, target: 'safari15', entryPoints: ['clients/web/page.css'], outfile: 'dist/page/page.css' });
  await writeWorklet(options);
  for (const name of ['index.html', 'icon.svg', '_headers']) cpSync(`clients/web/${name}`, `dist/page/${name}`);

  // The static assets that wrangler.toml names. `serve` and `deploy` gather their own, for the models that they are given.
  rmSync('dist/assets', { recursive: true, force: true });
  for (const folder of ['models/assets', 'dist/page']) cpSync(folder, 'dist/assets', { recursive: true });
  return bundle;
}
