import runtime from 'onnxruntime-web/ort-wasm-simd-threaded.wasm';
import { env } from 'onnxruntime-web/wasm';
import decoder from '../audio/ffmpeg/decoder.wasm';
import type { Host, OnnxModel, OnnxSession } from '../host.ts';
import encoder from '../kernels/encoder/encoder.wasm';
import signal from '../kernels/signal/signal.wasm';
import { Loaded } from '../loaded.ts';
import { openSession } from './onnx-session.ts';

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

const started = new Loaded<true>();

async function openOnnx(model: OnnxModel): Promise<OnnxSession> {
  let session: OnnxSession | undefined;
  // The first session starts the runtime, through a promise inside the library that no other request may wait on.
  await started.get(async () => {
    session = await openSession(model);
    return true;
  });
  return session ?? openSession(model);
}

/** The ASSETS binding. */
export interface Assets {
  fetch(url: string): Promise<Pick<Response, 'ok' | 'arrayBuffer'>>;
}

export function workerdHost(assets: Assets): Host {
  return {
    folder: 'the static assets',
    async read(name) {
      const response = await assets.fetch(`https://assets.invalid/${name}`);
      if (!response.ok) throw new Error('There is no such file. Deploy the whole of models/assets.');
      return new Uint8Array(await response.arrayBuffer());
    },
    compile: async (name) => ({ decoder, encoder, signal })[name],
    openOnnx,
  };
}
