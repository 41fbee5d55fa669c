// Compiles the AssemblyScript kernels to the .wasm files that are committed beside them.

import { dirname } from 'node:path';
import asc from 'assemblyscript/asc';
import { WASM_FILES } from '../../engine/hosts/wasm.ts';

const FEATURES = { signal: 'simd', encoder: 'simd,relaxed-simd', portableEncoder: 'simd' };
const OPTIONS = ['--runtime', 'stub', '--use', 'abort=', '-O3', '--noAssert'];

for (const [name, features] of Object.entries(FEATURES)) {
  const file = WASM_FILES[name as keyof typeof FEATURES];
  const command = [`${dirname(file)}/index.ts`, '--outFile', file, '--enable', features, ...OPTIONS];
  const { error } = await asc.main(command, { stderr: process.stderr });
  if (error) process.exit(1);
}
