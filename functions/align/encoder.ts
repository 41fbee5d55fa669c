// The JavaScript side of encoder/: the acoustic model, with its weights in the module's own memory.

import { CLASSES } from '../../shared/phones.ts';
import { BANDS } from './features.ts';

export const EMBEDDING = 96;
/** The most that one run takes: 6.4 s. */
export const WINDOW_FRAMES = 320;
const OUTPUTS = 144;
const HEADER = [...new TextEncoder().encode('PMAC'), 1, 0, 0, 0];
/** The first layer's and the last one's, which follow the header as 16-bit floats. */
const FLOAT_WEIGHTS = (3 * BANDS + 1) * 384 + (384 + 1) * OUTPUTS;
const PAGE_BYTES = 65_536;

export interface Encoding {
  /** [frames][CLASSES], natural logs. */
  posteriors: Float32Array;
  /** The log odds that the frame lies in a stressed vowel. */
  stress: Float32Array;
  /** [frames][EMBEDDING]. */
  embeddings: Float32Array;
}

type Exports = { memory: WebAssembly.Memory } & Record<
  'features' | 'floatWeights' | 'weights' | 'encode',
  (frames?: number) => number
>;

/** Make one for each isolate. A run is synchronous and keeps nothing, so requests can share it. */
export class Encoder {
  readonly #wasm: Exports;

  constructor(module: WebAssembly.Module, weights: Uint8Array) {
    if (HEADER.some((byte, i) => weights[i] !== byte)) throw new Error('This is not an acoustic model of version 1.');
    this.#wasm = new WebAssembly.Instance(module).exports as Exports;
    const { memory } = this.#wasm;
    const floats = new Float16Array(weights.buffer, weights.byteOffset + HEADER.length, FLOAT_WEIGHTS);
    memory.grow(Math.ceil(weights.length / PAGE_BYTES));
    new Float32Array(memory.buffer, this.#wasm.floatWeights()).set(floats);
    new Uint8Array(memory.buffer, this.#wasm.weights()).set(weights.subarray(HEADER.length + floats.byteLength));
  }

  /** features: [BANDS][2 * frames]. */
  encode(features: Float32Array): Encoding {
    const { buffer } = this.#wasm.memory;
    const frames = features.length / BANDS / 2;
    new Float32Array(buffer, this.#wasm.features(), 2 * WINDOW_FRAMES * BANDS).set(features);
    const rows = new Float32Array(buffer, this.#wasm.encode(frames), frames * OUTPUTS);
    const posteriors = new Float32Array(frames * CLASSES);
    const stress = new Float32Array(frames);
    const embeddings = new Float32Array(frames * EMBEDDING);
    for (let frame = 0, row = 0; frame < frames; frame++, row += OUTPUTS) {
      let total = 0;
      for (let id = 0; id < CLASSES; id++) total += Math.exp(rows[row + id]!);
      const logTotal = Math.log(total);
      for (let id = 0; id < CLASSES; id++) posteriors[frame * CLASSES + id] = rows[row + id]! - logTotal;
      stress[frame] = rows[row + CLASSES]!;
      embeddings.set(rows.subarray(row + CLASSES + 1, row + CLASSES + 1 + EMBEDDING), frame * EMBEDDING);
    }
    return { posteriors, stress, embeddings };
  }
}
