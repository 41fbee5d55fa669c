// The build puts every .wasm inside the script, gzipped, so that it works with any bundler or with none, and an app
// has only the models to host.

import runtime from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?gzip';
import { env } from 'onnxruntime-web/wasm';
import decoder from '../audio/ffmpeg/decoder.wasm?gzip';
import type { Host } from '../host.ts';
import encoder from '../kernels/encoder/encoder.wasm?gzip';
import portableEncoder from '../kernels/encoder/encoder-portable.wasm?gzip';
import signal from '../kernels/signal/signal.wasm?gzip';
import { openSession } from './onnx-session.ts';
import { compileWasm } from './wasm.ts';

export type ModelSource = string | URL | ((name: string) => Promise<ArrayBuffer | Uint8Array>);

async function gunzip(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>> {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function download(folder: string | URL, name: string): Promise<ArrayBuffer> {
  // A Worker made from a Blob has no folder of its own to start from.
  const url = new URL(folder, location.protocol === 'blob:' ? location.origin : location.href);
  url.pathname = url.pathname.replace(/\/?$/, `/${name}`);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.arrayBuffer();
}

export function browserHost(models: ModelSource): Host {
  const read = typeof models === 'function' ? models : (name: string) => download(models, name);
  let unpacking: Promise<Uint8Array> | undefined;
  return {
    folder: typeof models === 'function' ? "the app's files" : String(models),
    read: async (name) => new Uint8Array(await read(name)),
    compile: (name) => compileWasm(name, (file) => gunzip({ decoder, encoder, portableEncoder, signal }[file])),
    async openOnnx(model) {
      unpacking ??= gunzip(runtime);
      env.wasm.numThreads = 1;
      env.wasm.wasmBinary = await unpacking;
      return openSession(model);
    },
  };
}
