// What the stages' pure functions need, to run in this process instead of a Worker.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { Encoder } from '../../engine/acoustic/encoder.ts';
import { Chunks } from '../../engine/audio/chunks.ts';
import { decodeRecording } from '../../engine/audio/recording.ts';
import type { RunModel } from '../../engine/inference.ts';
import { Kernels } from '../../engine/kernels/kernels.ts';
import { checkHash, type Manifest, type ModelFile, manifestSchema } from '../../engine/manifest.ts';
import { Lexicon } from '../../engine/prompt/lexicon.ts';
import { parseJson, readBytes, readText } from '../../shared/node/files.ts';
import { UsageError } from '../../shared/node/usage-error.ts';
import { ROOT } from './root.ts';

export interface LocalStages extends Record<'classifier' | 'practice' | 'speller', RunModel> {
  manifest: Manifest;
  lexicon: Lexicon;
  kernels: Kernels;
  encoder: Encoder;
}

function compile(path: string): WebAssembly.Module {
  return new WebAssembly.Module(readFileSync(join(ROOT, 'engine', path)));
}

let decoder: WebAssembly.Module | undefined;

export async function readSamples(file: Uint8Array): Promise<Int16Array> {
  decoder ??= compile('audio/ffmpeg/decoder.wasm');
  return (await decodeRecording(decoder, new Chunks([file]))).samples;
}

export async function readManifest(folder: string): Promise<Manifest> {
  const path = join(folder, 'manifest.json');
  const { data, error } = manifestSchema.safeParse(parseJson(await readText(path), path));
  if (error) throw new UsageError(`${path} is not a manifest of format 2: ${z.prettifyError(error)}`);
  return data;
}

async function onnxModel(bytes: Uint8Array): Promise<RunModel> {
  const [{ env, InferenceSession }, { runSession }] = await Promise.all([
    import('onnxruntime-web/wasm'),
    import('../../engine/hosts/onnx-session.ts'),
  ]);
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = readFileSync(new URL(import.meta.resolve('onnxruntime-web/ort-wasm-simd-threaded.wasm')));
  const session = await InferenceSession.create(bytes, { logSeverityLevel: 4 });
  return (inputs) => runSession(session, inputs);
}

export async function loadStages(folder: string): Promise<LocalStages> {
  const manifest = await readManifest(folder);
  const open = async <T>(file: ModelFile, use: (bytes: Uint8Array) => T): Promise<Awaited<T>> => {
    const path = join(folder, manifest.files[file].name);
    const bytes = new Uint8Array(await readBytes(path));
    try {
      return await use(await checkHash(bytes, manifest.files[file]));
    } catch (error) {
      throw new UsageError(`Cannot load ${path}: ${(error as Error).message}`);
    }
  };
  const encoder = await open('acoustic', (bytes) => new Encoder(compile('kernels/encoder/encoder.wasm'), bytes));
  return {
    manifest,
    kernels: new Kernels(compile('kernels/signal/signal.wasm')),
    encoder,
    lexicon: await open('lexicon', (bytes) => new Lexicon(bytes)),
    classifier: await open('classifier', onnxModel),
    practice: await open('practice', onnxModel),
    speller: await open('speller', onnxModel),
  };
}
