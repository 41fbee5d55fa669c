// The JavaScript side of decoder.c.

import { Problem } from '../../../shared/problem.ts';
import type { Chunks } from '../chunks.ts';

type Exports = { memory: WebAssembly.Memory } & Record<
  | '_initialize'
  | 'open_recording'
  | 'next_samples'
  | 'samples_address'
  | 'channel_count'
  | 'container_name'
  | 'codec_name',
  (bytes?: number) => number
>;

const FORMATS = 'WAV, FLAC, MP3, Ogg, WebM, MP4, M4A, 3GP, AAC, AMR, CAF or AIFF';
const CONTAINERS = new Map([
  ['matroska,webm', 'webm'],
  ['mov,mp4,m4a,3gp,3g2,mj2', 'mp4'],
]);
const WASI_BAD_DESCRIPTOR = 8;

/** One pass through one recording, in an instance of its own: a damaged file can harm no other. */
export class Decoder {
  readonly #wasm: Exports;

  /** The recording is `file` from `offset` on. */
  constructor(module: WebAssembly.Module, file: Chunks, offset: number) {
    const read_bytes = (into: number, position: number, count: number): number =>
      file.read(new Uint8Array(this.#wasm.memory.buffer, into, count), offset + position);
    // FFmpeg is linked with a C library, but has no use here for its files, clock or environment.
    const wasi_snapshot_preview1 = new Proxy(
      {},
      { get: (_, name) => () => (String(name).startsWith('environ') ? 0 : WASI_BAD_DESCRIPTOR) },
    );
    this.#wasm = new WebAssembly.Instance(module, { host: { read_bytes }, wasi_snapshot_preview1 }).exports as Exports;
    this.#wasm._initialize();
    this.#call(() => this.#wasm.open_recording(file.size - offset));
  }

  #call(step: () => number): number {
    let status = 0;
    try {
      status = step();
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      throw new Problem('audio_unreadable', 'The recording is damaged and could not be decoded.');
    }
    if (status >= 0) return status;
    const causes = [
      () => `The file is not audio that we can read, or its header is damaged. Send ${FORMATS}.`,
      () => 'The file has no audio track.',
      () =>
        `The recording's codec (${this.#text(this.#wasm.codec_name())}) is not supported, or its header is damaged. Send ${FORMATS}.`,
      () => 'The recording must have at most 8 channels and a sample rate of at least 4 kHz.',
    ];
    throw new Problem('audio_unreadable', causes[-status - 1]!());
  }

  #text(address: number): string {
    const bytes = new Uint8Array(this.#wasm.memory.buffer, address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** Such as "webm/opus". */
  get format(): string {
    const container = this.#text(this.#wasm.container_name());
    return `${CONTAINERS.get(container) ?? container}/${this.#text(this.#wasm.codec_name())}`;
  }

  /** Known from the first block on. */
  get channels(): number {
    return this.#wasm.channel_count();
  }

  /** Interleaved channels at 16 kHz, valid until the next call; null at the end. */
  next(): Float32Array | null {
    const count = this.#call(this.#wasm.next_samples);
    return count
      ? new Float32Array(this.#wasm.memory.buffer, this.#wasm.samples_address(), count * this.channels)
      : null;
  }
}
