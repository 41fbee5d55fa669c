// Bytes that are stored in rows of their own: `name/0`, `name/1` and so on.

import { concatenate } from '../../engine/numbers.ts';
import { free } from '../isolate/free.ts';

/** A row holds 2 MB at most. */
const ROW_BYTES = 1_900_000;

/** Storage would take the whole of a view's buffer. */
export function tight(bytes: Uint8Array): Uint8Array {
  return bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
}

export class LongValues {
  readonly #kv: SyncKvStorage;

  constructor(kv: SyncKvStorage) {
    this.#kv = kv;
  }

  row(name: string, index: number): Uint8Array | undefined {
    return this.#kv.get(`${name}/${index}`);
  }

  /** For a stream's audio, whose rows may have any size under the limit, and are read one at a time. */
  writeRow(name: string, index: number, bytes: Uint8Array): void {
    this.#kv.put(`${name}/${index}`, bytes);
  }

  read(name: string): Uint8Array | undefined {
    const rows: Uint8Array[] = [];
    for (let row = this.row(name, 0); row; row = this.row(name, rows.length)) rows.push(row);
    if (rows.length <= 1) return rows[0];
    const whole = concatenate(rows);
    rows.forEach(free);
    return whole;
  }

  /** Deletes all but the first `kept` rows. It looks first, since even a deletion of nothing is a commit to wait for. */
  remove(name: string, kept = 0): void {
    if (this.row(name, kept)) for (let index = kept; this.#kv.delete(`${name}/${index}`); index++);
  }

  /** Gives the rows for the caller to write, and deletes any that a longer value left beyond them. */
  rowsFor(name: string, whole: Uint8Array): [key: string, bytes: Uint8Array][] {
    const length = Math.ceil(whole.length / ROW_BYTES);
    this.remove(name, length);
    return Array.from({ length }, (_, index) => [
      `${name}/${index}`,
      tight(whole.subarray(index * ROW_BYTES, (index + 1) * ROW_BYTES)),
    ]);
  }

  write(name: string, whole: Uint8Array): void {
    for (const [key, bytes] of this.rowsFor(name, whole)) this.#kv.put(key, bytes);
  }

  /** Holds one row in memory at a time. It returns the number of bytes. */
  async writeStream(name: string, stream: ReadableStream<Uint8Array>, signal?: AbortSignal): Promise<number> {
    const buffer = new Uint8Array(ROW_BYTES);
    let rows = 0;
    let size = 0;
    const write = (piece: Uint8Array): void => {
      for (let at = 0; at < piece.length; ) {
        const filled = size % ROW_BYTES;
        const count = Math.min(piece.length - at, ROW_BYTES - filled);
        buffer.set(piece.subarray(at, at + count), filled);
        at += count;
        size += count;
        if (size % ROW_BYTES === 0) this.writeRow(name, rows++, buffer);
      }
    };
    await stream.pipeTo(new WritableStream({ write }), { signal });
    if (size % ROW_BYTES) this.writeRow(name, rows++, buffer.slice(0, size % ROW_BYTES));
    this.remove(name, rows);
    return size;
  }
}
