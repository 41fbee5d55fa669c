import { join } from 'node:path';
import { build } from 'esbuild';

const COMMON = {
  entryPoints: ['clients/library/index.ts'],
  bundle: true,
  format: 'esm',
  target: 'safari15',
  metafile: true,
};
const FOR_NODE = {
  platform: 'node',
  inject: ['scripts/build/web-socket.js'],
  external: ['bufferutil', 'utf-8-validate'],
  banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
};

/** The client as one file, which needs no other package, and as another for Node. */
export function buildLibrary(folder = 'dist') {
  return Promise.all([
    build({ ...COMMON, outfile: join(folder, 'library.js') }),
    build({ ...COMMON, ...FOR_NODE, outfile: join(folder, 'library-node.js') }),
  ]);
}
