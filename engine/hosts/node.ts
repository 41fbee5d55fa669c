import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Host } from '../host.ts';
import { compileWasm, WASM_FILES } from './wasm.ts';

const { resolve } = createRequire(import.meta.url);

/** The checkout, or the installed package. */
export const ROOT = dirname(resolve('phonemark/package.json'));
export const SHIPPED_MODELS = join(ROOT, 'models/assets');
export const IS_COMPILED = !import.meta.url.endsWith('.ts');
export const COMPILED_WORKER = join(ROOT, 'dist/worker');

/** Of onnxruntime-web's 145 MB, an installed package has only this file, which it shares with the compiled Worker. */
function onnxRuntime(): string {
  const name = 'ort-wasm-simd-threaded.wasm';
  return IS_COMPILED ? join(COMPILED_WORKER, name) : resolve(`onnxruntime-web/${name}`);
}

export function nodeHost(folder = SHIPPED_MODELS): Host {
  return {
    folder,
    read: (name) =>
      readFile(join(folder, name)).catch((error: NodeJS.ErrnoException) => {
        throw error.code === 'ENOENT' ? new Error('There is no such file.') : error;
      }),
    compile: (name) => compileWasm(name, (file) => readFile(join(ROOT, WASM_FILES[file]))),
    async openOnnx(model) {
      const [{ env }, { openSession }] = await Promise.all([
        import('onnxruntime-web/wasm'),
        import('./onnx-session.ts'),
      ]);
      env.wasm.numThreads = 1;
      env.wasm.wasmBinary ??= await readFile(onnxRuntime());
      return openSession(model);
    },
  };
}
