// The JavaScript side of decoder.c.

import {
  MAX_AUDIO_SAMPLES,
  MAX_AUDIO_SECONDS,
  MAX_CHANNELS,
  MAX_SAMPLE_RATE,
  MIN_SAMPLE_RATE,
} from '../../../shared/limits.ts';
import { Problem } from '../../../shared/problem.ts';
import type { Chunks } from '../chunks.ts';

type Exports = { memory: WebAssembly.Memory } & Record<
  | '_initialize'
  | 'set_limits'
  | 'open_part'
  | 'next_samples'
  | 'samples_address'
  | 'channel_count'
  | 'stated_seconds'
  | 'source_rate'
  | 'source_channels'
  | 'work_done'
  | 'container_name'
  | 'codec_name',
  (...values: number[]) => number
>;

const FORMATS = 'WAV, FLAC, MP3, Ogg, WebM, MP4, M4A, 3GP, AAC, AMR, CAF or AIFF';
const CONTAINERS = new Map([
  ['matroska,webm', 'webm'],
  ['mov,mp4,m4a,3gp,3g2,mj2', 'mp4'],
]);
const WASI_BAD_DESCRIPTOR = 8;
const NOT_RECOGNISED = -1;
const NO_AUDIO_STREAM = -2;
const UNSUPPORTED_CODEC = -3;
const FINISHED = -5;
/** Work is counted in samples, and packets and parts add some of their own. */
const MAX_WORK = 1.1 * MAX_AUDIO_SAMPLES;

function tooManySamples(): Problem {
  return new Problem(
    'audio_too_long',
    `The recording takes too much decoding: the limit is ${MAX_AUDIO_SAMPLES / 1e6} million samples over all its channels. Send it at a lower sample rate, or with fewer channels.`,
  );
}

/** One pass through the parts of one recording, in an instance of its own: a damaged file can harm no other. */
export class Decoder {
  readonly #wasm: Exports;
  #part: Chunks | undefined;

  constructor(module: WebAssembly.Module) {
    const read_bytes = (into: number, position: number, count: number): number =>
      this.#part!.read(new Uint8Array(this.#wasm.memory.buffer, into, count), position);
    // FFmpeg is linked with a C library, but has no use here for its files, clock or environment.
    const wasi_snapshot_preview1 = new Proxy(
      {},
      { get: (_, name) => () => (String(name).startsWith('environ') ? 0 : WASI_BAD_DESCRIPTOR) },
    );
    this.#wasm = new WebAssembly.Instance(module, { host: { read_bytes }, wasi_snapshot_preview1 }).exports as Exports;
    this.#wasm._initialize();
    this.#wasm.set_limits(MIN_SAMPLE_RATE, MAX_SAMPLE_RATE, MAX_WORK);
  }

  get memoryBytes(): number {
    return this.#wasm.memory.buffer.byteLength;
  }

  /** Closes the part before it. */
  open(part: Chunks): void {
    this.#part = part;
    this.#call(() => this.#wasm.open_part(part.size));
  }

  #call(step: () => number): number {
    let status = 0;
    try {
      status = step();
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      throw new Problem('audio_unreadable', 'The recording is damaged and could not be decoded.');
    }
    if (this.work > MAX_WORK) throw tooManySamples();
    if (status >= 0 || status === FINISHED) return status;
    throw new Problem('audio_unreadable', this.#cause(status));
  }

  #cause(status: number): string {
    if (status === NOT_RECOGNISED)
      return `The file is not audio that we can read, or its header is damaged. Send ${FORMATS}.`;
    if (status === NO_AUDIO_STREAM) return 'The file has no audio track.';
    if (status === UNSUPPORTED_CODEC)
      return `The recording's codec (${this.#text(this.#wasm.codec_name())}) is not supported, or its header is damaged. Send ${FORMATS}.`;
    return `The recording must have at most ${MAX_CHANNELS} channels and a sample rate from ${MIN_SAMPLE_RATE / 1000} to ${MAX_SAMPLE_RATE / 1000} kHz. It has ${this.#wasm.source_channels()} at ${this.#wasm.source_rate() / 1000} kHz.`;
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

  /** Known from the first samples on. */
  get channels(): number {
    return this.#wasm.channel_count();
  }

  /** The work so far, over all parts, in samples decoded. */
  get work(): number {
    return this.#wasm.work_done();
  }

  /** Interleaved channels at 16 kHz, valid until the next call. A packet may give none. Null at the part's end. */
  next(): Float32Array | null {
    const count = this.#call(this.#wasm.next_samples);
    if (count === FINISHED) return null;
    // Headers often overstate the length, so it is believed only up to the longest that a recording may be.
    const seconds = Math.min(this.#wasm.stated_seconds(), MAX_AUDIO_SECONDS);
    if (seconds * this.#wasm.source_rate() * this.#wasm.source_channels() > MAX_AUDIO_SAMPLES) throw tooManySamples();
    return new Float32Array(this.#wasm.memory.buffer, this.#wasm.samples_address(), count * this.channels);
  }
}
