// The JavaScript side of kernels/: it copies arrays in and out of the module's memory.

import type { Steps } from '../steps.ts';

/** Twelve cepstra and the log energy. */
export const PLP_VALUES = 13;

export interface Graph {
  /** Each state's column of the emissions; -1 for a junction. */
  columns: Int32Array;
  finals: Float32Array;
  firstArcs: Int32Array;
  targets: Int32Array;
  weights: Float32Array;
}

export interface Path {
  score: number;
  /** For each frame. */
  states: Int32Array;
}

/** A search that is under way. */
export interface Viterbi {
  advance(emissions: Float32Array, width: number): void;
  /** If so it has narrowed its beam, and a search with more records might have found another path. */
  ranOutOfRecords(): boolean;
  /** Null if no path within the beam reaches a final state. */
  finish(): Path | null;
}

type Exports = { memory: WebAssembly.Memory } & Record<
  | 'heapBase'
  | 'frameLevels'
  | 'logMel'
  | 'plp'
  | 'formants'
  | 'pitch'
  | 'ranOutOfRecords'
  | 'viterbiScratchBytes'
  | `${'start' | 'advance' | 'finish'}Viterbi`,
  (...addresses: number[]) => number
>;

const PAGE_BYTES = 65_536;
const STRETCH_FRAMES = 500;

/** For one recording at a time. Its memory never shrinks, but is freed with it. */
export class Kernels {
  readonly #wasm: Exports;
  #top: number;

  constructor(module: WebAssembly.Module) {
    this.#wasm = new WebAssembly.Instance(module).exports as Exports;
    this.#top = this.#wasm.heapBase();
  }

  get memoryBytes(): number {
    return this.#wasm.memory.buffer.byteLength;
  }

  #reserve(bytes: number): number {
    const address = this.#top;
    this.#top += Math.ceil(bytes / 16) * 16;
    const missing = this.#top - this.memoryBytes;
    if (missing > 0) this.#wasm.memory.grow(Math.ceil(missing / PAGE_BYTES));
    return address;
  }

  #put({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const address = this.#reserve(byteLength);
    new Uint8Array(this.#wasm.memory.buffer, address).set(new Uint8Array(buffer, byteOffset, byteLength));
    return address;
  }

  /** Runs `call` with the address of `count` 4-byte values, returns them, and frees all that the call took. */
  #fill(count: number, call: (out: number) => void): ArrayBuffer {
    const out = this.#reserve(count * 4);
    call(out);
    this.#top = out;
    return this.#wasm.memory.buffer.slice(out, out + count * 4) as ArrayBuffer;
  }

  frameLevels(samples: Int16Array, frames: number): Float32Array {
    return new Float32Array(this.#fill(frames, (out) => this.#wasm.frameLevels(this.#put(samples), frames, out)));
  }

  logMel(samples: Int16Array, frames: number, speechLevel: number): Float32Array {
    return new Float32Array(
      this.#fill(80 * frames, (out) => this.#wasm.logMel(this.#put(samples), frames, speechLevel, out)),
    );
  }

  plp(samples: Int16Array, steps: number): Float32Array {
    return new Float32Array(this.#fill(PLP_VALUES * steps, (out) => this.#wasm.plp(this.#put(samples), steps, out)));
  }

  formants(samples: Int16Array): Float32Array {
    return new Float32Array(this.#fill(2, (out) => this.#wasm.formants(this.#put(samples), out)));
  }

  pitch(samples: Int16Array, frames: number, quietest: number): Float32Array {
    return new Float32Array(this.#fill(frames, (out) => this.#wasm.pitch(this.#put(samples), frames, quietest, out)));
  }

  /** This instance does nothing else until the search is finished. `expectedFrames` sizes its records of paths. */
  startViterbi(graph: Graph, beam: number, expectedFrames: number): Viterbi {
    const bottom = this.#top;
    const states = graph.columns.length;
    const arrays = [graph.columns, graph.firstArcs, graph.targets, graph.weights].map((array) => this.#put(array));
    const scratch = this.#reserve(this.#wasm.viterbiScratchBytes(states, graph.targets.length, expectedFrames));
    this.#wasm.startViterbi(states, ...arrays, expectedFrames, scratch);
    let frames = 0;
    return {
      advance: (emissions, width) => {
        const scores = this.#put(emissions);
        const first = frames;
        frames += emissions.length / width;
        this.#wasm.advanceViterbi(scores, width, first, frames, beam);
        this.#top = scores;
      },
      ranOutOfRecords: () => Boolean(this.#wasm.ranOutOfRecords()),
      finish: () => {
        const path = this.#reserve(frames * 4);
        const score = this.#wasm.finishViterbi(this.#put(graph.finals), frames, beam, path);
        this.#top = bottom;
        if (score === -Infinity) return null;
        return { score, states: new Int32Array(this.#wasm.memory.buffer, path, frames).slice() };
      },
    };
  }

  *viterbi(emissions: Float32Array, width: number, graph: Graph, beam: number): Steps<Path | null> {
    const search = this.startViterbi(graph, beam, emissions.length / width);
    yield* advanceInSteps(search, emissions, width);
    return search.finish();
  }
}

/** It yields before every STRETCH_FRAMES, where its caller may let other requests have the thread. */
export function* advanceInSteps(search: Viterbi, emissions: Float32Array, width: number): Steps<void> {
  for (let at = 0; at < emissions.length; at += STRETCH_FRAMES * width) {
    yield;
    search.advance(emissions.subarray(at, at + STRETCH_FRAMES * width), width);
  }
}
