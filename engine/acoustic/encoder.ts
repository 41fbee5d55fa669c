// The JavaScript side of encoder/: the acoustic model, with its weights in the module's own memory.

import { CLASSES, SILENCE } from '../../shared/phones.ts';
import { BANDS } from '../audio/features.ts';
import { WINDOW_FRAMES } from '../audio/windows.ts';
import { readWeights, type Sizes } from './weights.ts';

const PAGE_BYTES = 65_536;

/** The columns of `Encoding.ratings`, after one for each phone. The last four are a sentence's scores. */
export const RATING_COLUMNS = {
  word: SILENCE,
  total: SILENCE + 1,
  accuracy: SILENCE + 2,
  fluency: SILENCE + 3,
  prosody: SILENCE + 4,
} as const;
export const RATING_WIDTH = SILENCE + Object.keys(RATING_COLUMNS).length;
const OUTPUTS = 2 * CLASSES + 1 + RATING_WIDTH;

export interface Encoding {
  /** [frames][CLASSES]: the log probability that the reader was trying to say each phone, or was silent. For the search. */
  posteriors: Float32Array;
  /** [frames][CLASSES]: the log probability that each phone is what they did say. */
  sounds: Float32Array;
  /** The log odds that the frame lies in the vowel with its word's main stress. */
  stress: Float32Array;
  /** [frames][RATING_WIDTH]: how well an examiner would rate the frame, as log odds less their usual value. */
  ratings: Float32Array;
}

export function emptyEncoding(frames: number): Encoding {
  return {
    posteriors: new Float32Array(frames * CLASSES),
    sounds: new Float32Array(frames * CLASSES),
    stress: new Float32Array(frames),
    ratings: new Float32Array(frames * RATING_WIDTH),
  };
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
    if (outputs !== OUTPUTS) throw new Error(`The acoustic model has ${outputs} outputs, and must have ${OUTPUTS}.`);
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
    const rows = new Float32Array(buffer, this.#wasm.encode(frames, CLASSES), frames * this.#stride);
    const encoding = emptyEncoding(frames);
    for (let frame = 0, row = 0; frame < frames; frame++, row += this.#stride) {
      encoding.posteriors.set(rows.subarray(row, row + CLASSES), frame * CLASSES);
      encoding.sounds.set(rows.subarray(row + CLASSES, row + 2 * CLASSES), frame * CLASSES);
      encoding.stress[frame] = rows[row + 2 * CLASSES]!;
      encoding.ratings.set(rows.subarray(row + 2 * CLASSES + 1, row + OUTPUTS), frame * RATING_WIDTH);
    }
    return encoding;
  }
}
