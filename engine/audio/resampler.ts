// A stream's samples as 16 kHz, piece by piece, and exactly as the decoder would give them from the whole file.
//
// The decoder's filter is short, and its phases repeat. So a piece is decoded as a file of its own that begins where
// the phases do, a little early, and the samples near its two ends are left out. No decoder is held between pieces.

import { SAMPLE_RATE } from '../../shared/limits.ts';
import { bytesOf, wavHeader } from '../../shared/pcm.ts';
import { concatenate } from '../numbers.ts';
import { Chunks } from './chunks.ts';
import { mix } from './downmix.ts';
import type { Decoder } from './ffmpeg/decoder.ts';

/** At the lower of the two rates. The filter reaches half as far. */
const REACH_SAMPLES = 36;
const MONO = Float64Array.of(32_768);

function greatestCommonDivisor(a: number, b: number): number {
  return b ? greatestCommonDivisor(b, a % b) : a;
}

/** How many of a recording's last samples, at 16 kHz, could change if it went on. */
export function unsettledSamples(sampleRate: number): number {
  return sampleRate === SAMPLE_RATE ? 0 : Math.ceil(REACH_SAMPLES * Math.max(SAMPLE_RATE / sampleRate, 1));
}

export class Resampler {
  readonly #rate: number;
  readonly #decoder: () => Decoder;
  /** The input from `#keptFrom` on. */
  #kept: Int16Array = new Int16Array();
  #keptFrom = 0;
  #given = 0;

  /** `decoder` lends one for the length of a call. */
  constructor(sampleRate: number, decoder: () => Decoder) {
    this.#rate = sampleRate;
    this.#decoder = decoder;
  }

  #decode(input: Int16Array): Int16Array {
    const decoder = this.#decoder();
    const blocks = [new Int16Array()];
    decoder.open(new Chunks([wavHeader(this.#rate, input.byteLength), bytesOf(input)]));
    for (let values = decoder.next(); values; values = decoder.next()) {
      blocks.push(new Int16Array(values.length));
      mix(values, MONO, blocks.at(-1)!);
    }
    return concatenate(blocks);
  }

  push(input: Int16Array, { isLast = false } = {}): Int16Array {
    const rate = this.#rate;
    if (rate === SAMPLE_RATE) return input;
    const kept = concatenate([this.#kept, input]);
    const decoded = kept.length ? this.#decode(kept) : kept;
    const reach = unsettledSamples(rate);
    const end = isLast ? decoded.length : Math.max(decoded.length - reach, 0);
    const output = decoded.slice(this.#given - (this.#keptFrom * SAMPLE_RATE) / rate, end);
    this.#given += output.length;

    const period = rate / greatestCommonDivisor(rate, SAMPLE_RATE);
    const from = period * Math.floor((Math.max(this.#given - reach, 0) * rate) / SAMPLE_RATE / period);
    this.#kept = kept.slice(from - this.#keptFrom);
    this.#keptFrom = from;
    return output;
  }
}
