import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Host } from '../host.ts';

const { resolve } = createRequire(import.meta.url);

/** The checkout, or the installed package. */
export const ROOT = dirname(resolve('phonemark/package.json'));
export const SHIPPED_MODELS = join(ROOT, 'models/assets');

const WASM = {
  decoder: 'engine/audio/ffmpeg/decoder.wasm',
  encoder: 'engine/kernels/encoder/encoder.wasm',
  signal: 'engine/kernels/signal/signal.wasm',
};

export function nodeHost(folder = SHIPPED_MODELS): Host {
  return {
    folder,
    read: (name) =>
      readFile(join(folder, name)).catch((error: NodeJS.ErrnoException) => {
        throw error.code === 'ENOENT' ? new Error('There is no such file.') : error;
      }),
    compile: async (name) => WebAssembly.compile(await readFile(join(ROOT, WASM[name]))),
    async openOnnx(model) {
      const [{ env }, { openSession }] = await Promise.all([
        import('onnxruntime-web/wasm'),
        import('./onnx-session.ts'),
      ]);
      env.wasm.numThreads = 1;
      env.wasm.wasmBinary ??= await readFile(resolve('onnxruntime-web/ort-wasm-simd-threaded.wasm'));
      return openSession(model);
    },
  };
}
