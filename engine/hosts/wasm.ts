import type { WasmName } from '../host.ts';

/** From the repository's root. The portable encoder gives the same numbers without relaxed SIMD, more slowly. */
export const WASM_FILES = {
  decoder: 'engine/audio/ffmpeg/decoder.wasm',
  encoder: 'engine/kernels/encoder/encoder.wasm',
  portableEncoder: 'engine/kernels/encoder/encoder-portable.wasm',
  signal: 'engine/kernels/signal/signal.wasm',
};

export type WasmFile = keyof typeof WASM_FILES;

/** Node 20 and Safari before 2026 have no relaxed SIMD. */
export async function compileWasm(
  name: WasmName,
  read: (file: WasmFile) => Promise<Uint8Array<ArrayBuffer>>,
): Promise<WebAssembly.Module> {
  const bytes = await read(name);
  return WebAssembly.compile(
    name === 'encoder' && !WebAssembly.validate(bytes) ? await read('portableEncoder') : bytes,
  );
}
