import { Problem } from '../../../shared/problem.ts';
import type { Chunks } from '../chunks.ts';

/** Far above what any real file needs. It stops one that is made of false headers, or that sends the search in circles. */
const MAX_READS = 1_500_000;
const BYTES_PER_READ = 256;

/** Reads a file's fields by position, and counts the work. */
export class Reader {
  readonly file: Chunks;
  readonly size: number;
  #reads = 0;

  constructor(file: Chunks) {
    this.file = file;
    this.size = file.size;
  }

  /** The work so far. A long read counts as several. */
  get reads(): number {
    return this.#reads;
  }

  /** Fewer than `count` at the end of the file. */
  bytes(position: number, count: number): Uint8Array {
    this.#reads += 1 + count / BYTES_PER_READ;
    if (this.#reads > MAX_READS) throw new Problem('audio_unreadable', 'The file is damaged in too many places.');
    const views = this.file.slice(position, position + count);
    if (views.length === 1) return views[0]!;
    const copy = new Uint8Array(Math.max(Math.min(count, this.size - position), 0));
    this.file.read(copy, position);
    return copy;
  }

  /** A character for each byte, for regular expressions. For a few thousand at most. */
  text(position: number, count: number): string {
    return String.fromCharCode.apply(null, this.bytes(position, count) as unknown as number[]);
  }

  /** An unsigned integer of `count` bytes. */
  integer(position: number, count: number, littleEndian = false): number {
    const bytes = this.bytes(position, count);
    const shift = (value: number, byte: number): number => value * 256 + byte;
    return littleEndian ? bytes.reduceRight(shift, 0) : bytes.reduce(shift, 0);
  }
}
