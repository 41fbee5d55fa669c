// The JavaScript side of encoder/: the acoustic model, with its weights in the module's own memory.

import { CLASSES } from '../../shared/phones.ts';
import { BANDS } from '../audio/features.ts';
import { WINDOW_FRAMES } from '../audio/windows.ts';
import { readWeights, type Sizes } from './weights.ts';

export const EMBEDDING = 96;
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
  'configure' | 'features' | 'weights' | 'useSumBits' | 'encode',
  (...counts: number[]) => number
>;

/** Make one for each isolate. A run is synchronous and keeps nothing, so requests can share it. */
export class Encoder {
  readonly sizes: Sizes;
  readonly #wasm: Exports;
  /** From one frame's outputs to the next's: the kernel rounds their count up to eight. */
  readonly #stride: number;

  /** Without `sumBits`, the products take the sums that are faster on this CPU. */
  constructor(module: WebAssembly.Module, weights: Uint8Array, sumBits?: 16 | 32) {
    const { sizes, body } = readWeights(weights);
    const { channels, width, hidden, heads, layers, outputs } = sizes;
    this.sizes = sizes;
    this.#stride = 8 * Math.ceil(outputs / 8);
    this.#wasm = new WebAssembly.Instance(module).exports as Exports;
    if (sumBits) this.#wasm.useSumBits(sumBits);
    const bytes = this.#wasm.configure(channels, width, hidden, heads, layers, outputs);
    if (body.length !== bytes)
      throw new Error(`The acoustic model has ${body.length} bytes of weights, and its header calls for ${bytes}.`);
    const { memory } = this.#wasm;
    memory.grow(Math.ceil(bytes / PAGE_BYTES));
    new Uint8Array(memory.buffer, this.#wasm.weights()).set(body);
  }

  /** features: [BANDS][2 * frames]. */
  encode(features: Float32Array): Encoding {
    const { buffer } = this.#wasm.memory;
    const frames = features.length / BANDS / 2;
    new Float32Array(buffer, this.#wasm.features(), 2 * WINDOW_FRAMES * BANDS).set(features);
    const rows = new Float32Array(buffer, this.#wasm.encode(frames), frames * this.#stride);
    const posteriors = new Float32Array(frames * CLASSES);
    const stress = new Float32Array(frames);
    const embeddings = new Float32Array(frames * EMBEDDING);
    for (let frame = 0, row = 0; frame < frames; frame++, row += this.#stride) {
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
