import runtime from 'onnxruntime-web/ort-wasm-simd-threaded.wasm';
import { env, InferenceSession } from 'onnxruntime-web/wasm';
import type { RunModel } from '../inference.ts';
import { type Assets, type ModelFile, readModelFile } from '../manifest.ts';
import { Loaded } from './loaded.ts';
import { runSession } from './onnx-session.ts';

// workerd compiles no wasm at run time, and onnxruntime-web has no hook that takes a compiled module. So it is given
// placeholder bytes, which stop its own fetch, and `WebAssembly.instantiate` answers them with the static module.
// Nothing else in the project may patch that function.
const PLACEHOLDER = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
env.wasm.numThreads = 1;
env.wasm.wasmBinary = PLACEHOLDER;
const instantiate = WebAssembly.instantiate;
WebAssembly.instantiate = (async (source: WebAssembly.Module, imports?: WebAssembly.Imports) =>
  source instanceof Uint8Array && source.length === PLACEHOLDER.length
    ? { module: runtime, instance: await instantiate(runtime, imports) }
    : instantiate(source, imports)) as typeof instantiate;

const sessions = {
  classifier: new Loaded<InferenceSession>(),
  practice: new Loaded<InferenceSession>(),
  speller: new Loaded<InferenceSession>(),
};
const started = new Loaded<true>();

async function createSession(assets: Assets, file: ModelFile): Promise<InferenceSession> {
  const bytes = await readModelFile(assets, file);
  let session: InferenceSession | undefined;
  // The first session starts the runtime, through a promise inside the library that no other request may wait on.
  await started.get(async () => {
    session = await InferenceSession.create(bytes);
    return true;
  });
  return session ?? InferenceSession.create(bytes);
}

/** One of the shipped models, loaded on first use and kept for the isolate's life. */
export function onnxModel(assets: Assets, file: keyof typeof sessions): RunModel {
  return async (inputs) => {
    const session = await sessions[file].get(() => createSession(assets, file));
    try {
      return await runSession(session, inputs);
    } catch (error) {
      // After a trap the session's state is unknown.
      sessions[file].forget();
      await session.release();
      throw error;
    }
  };
}
