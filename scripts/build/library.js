import { build } from 'esbuild';

/** The client as one file, which needs no other package. */
export function buildLibrary(outfile = 'dist/library.js') {
  const entryPoints = ['clients/library/index.ts'];
  return build({ entryPoints, outfile, bundle: true, format: 'esm', target: 'es2021', metafile: true });
}
