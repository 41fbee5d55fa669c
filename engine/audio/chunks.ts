const STREAM_BYTES = 1024 * 1024;

/** A file left in the pieces in which it arrived: joining 30 MiB would need as much again. */
export class Chunks {
  readonly pieces: Uint8Array[];
  readonly size: number;
  readonly #starts: number[] = [];

  constructor(pieces: Uint8Array[]) {
    this.pieces = pieces;
    let size = 0;
    for (const piece of pieces) {
      this.#starts.push(size);
      size += piece.length;
    }
    this.size = size;
  }

  /** Frees the bytes, whoever still refers to this. It cannot be read afterwards. */
  discard(): void {
    this.pieces.length = 0;
  }

  /** Of copies: a byte stream takes over the buffers that it is given. `pause` is awaited before each. */
  stream(pause: () => Promise<void>): ReadableStream<Uint8Array> {
    let position = 0;
    const pull = async (controller: ReadableByteStreamController): Promise<void> => {
      await pause();
      const piece = new Uint8Array(Math.min(STREAM_BYTES, this.size - position));
      position += this.read(piece, position);
      if (piece.length) controller.enqueue(piece);
      if (position === this.size) controller.close();
    };
    return new ReadableStream({ type: 'bytes', pull });
  }

  /** The bytes from `start` up to `end`, as far as the file goes. They are views, not copies. */
  slice(start: number, end: number): Uint8Array[] {
    const views: Uint8Array[] = [];
    for (let index = this.#pieceAt(start); index < this.pieces.length && this.#starts[index]! < end; index++) {
      const offset = this.#starts[index]!;
      views.push(this.pieces[index]!.subarray(Math.max(start - offset, 0), end - offset));
    }
    return views;
  }

  /** Fills `into` from `position` on, as far as the file goes, and returns how many bytes that was. */
  read(into: Uint8Array, position: number): number {
    let count = 0;
    for (const view of this.slice(position, position + into.length)) {
      into.set(view, count);
      count += view.length;
    }
    return count;
  }

  /** The last piece that starts at or before `position`. */
  #pieceAt(position: number): number {
    let low = 0;
    for (let high = this.#starts.length; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (this.#starts[middle]! <= position) low = middle;
      else high = middle;
    }
    return low;
  }
}
