const STREAM_BYTES = 256 * 1024;

/** A file left in the pieces in which it arrived: joining 30 MiB would need as much again. */
export class Chunks {
  readonly pieces: Uint8Array[];
  readonly size: number;
  readonly #starts: number[] = [];
  #current = 0;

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

  /** Of copies: a byte stream takes over the buffers that it is given. */
  stream(): ReadableStream<Uint8Array> {
    let position = 0;
    const pull = (controller: ReadableByteStreamController): void => {
      const piece = new Uint8Array(Math.min(STREAM_BYTES, this.size - position));
      position += this.read(piece, position);
      if (piece.length) controller.enqueue(piece);
      if (position === this.size) controller.close();
    };
    return new ReadableStream({ type: 'bytes', pull });
  }

  /** Fills `into` from `position` on, as far as the file goes, and returns how many bytes that was. */
  read(into: Uint8Array, position: number): number {
    const count = Math.max(Math.min(into.length, this.size - position), 0);
    if (count && this.#starts[this.#current]! > position) this.#current = 0;
    for (let done = 0; done < count; ) {
      while ((this.#starts[this.#current + 1] ?? Infinity) <= position + done) this.#current++;
      const from = position + done - this.#starts[this.#current]!;
      const piece = this.pieces[this.#current]!.subarray(from, from + count - done);
      into.set(piece, done);
      done += piece.length;
    }
    return count;
  }
}
