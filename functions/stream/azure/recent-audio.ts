// A turn's audio that no reading has taken. In continuous recognition, what follows one may be the start of the next.

import { concatenate } from '../../../engine/numbers.ts';
import { MIB } from '../../../shared/limits.ts';

/** 16 s at 16 kHz, which is more than an SDK sends while a reading is scored. */
const MOST_BYTES = MIB / 2;

/** Positions are in samples from the turn's start. */
export class RecentAudio {
  /** The highest sample of the whole turn. */
  peak = 0;
  #pieces: Int16Array[] = [];
  #start = 0;
  #end = 0;
  /** Half a sample, or nothing. */
  #rest = new Uint8Array();

  get start(): number {
    return this.#start;
  }

  get end(): number {
    return this.#end;
  }

  /** Takes PCM that was cut anywhere. */
  push(bytes: Uint8Array): void {
    const joined = concatenate([this.#rest, bytes]);
    const samples = new Int16Array(joined.buffer, 0, joined.length >> 1);
    this.#rest = joined.slice(samples.byteLength);
    for (const sample of samples) this.peak = Math.max(this.peak, sample);
    this.forgetBefore(this.#end - MOST_BYTES / 2);
    this.#pieces.push(samples);
    this.#end += samples.length;
  }

  forgetBefore(position: number): void {
    while (this.#start < Math.min(position, this.#end)) {
      const [first] = this.#pieces as [Int16Array];
      const count = Math.min(first.length, position - this.#start);
      if (count === first.length) this.#pieces.shift();
      else this.#pieces[0] = first.slice(count);
      this.#start += count;
    }
  }

  /** From `start` on. */
  samples(): Int16Array {
    return concatenate([new Int16Array(), ...this.#pieces]);
  }
}
