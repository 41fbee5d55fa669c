import { SAMPLE_RATE } from '../../shared/limits.ts';
import { concatenate } from '../numbers.ts';

/** Half a second at 16 kHz. */
const PAGE_BYTES = SAMPLE_RATE;

/** Audio that waits to be heard. It is copied into pages, so that many small messages take no more memory than one. */
export class Backlog {
  readonly #pages: Uint8Array[] = [];
  /** From the first page's start. */
  #start = 0;
  #end = 0;

  get bytes(): number {
    return this.#end - this.#start;
  }

  get samples(): number {
    return this.bytes >> 1;
  }

  push(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; ) {
      const filled = this.#end % PAGE_BYTES;
      if (!filled) this.#pages.push(new Uint8Array(PAGE_BYTES));
      const piece = bytes.subarray(at, at + PAGE_BYTES - filled);
      this.#pages.at(-1)!.set(piece, filled);
      at += piece.length;
      this.#end += piece.length;
    }
  }

  clear(): void {
    this.#pages.length = 0;
    this.#start = 0;
    this.#end = 0;
  }

  /** The first samples, up to `most`. */
  take(most: number): Int16Array {
    const end = this.#start + 2 * Math.min(most, this.samples);
    const pieces = this.#pages
      .slice(0, Math.ceil(end / PAGE_BYTES))
      .map((page, index) => page.subarray(index ? 0 : this.#start, end - index * PAGE_BYTES));
    const spent = PAGE_BYTES * this.#pages.splice(0, Math.floor(end / PAGE_BYTES)).length;
    this.#start = end - spent;
    this.#end -= spent;
    return new Int16Array(concatenate([new Uint8Array(), ...pieces]).buffer);
  }
}
