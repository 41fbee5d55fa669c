// Takes a stream's audio to its assessment's object, a few seconds at a time.

import { concatenate } from '../../engine/numbers.ts';
import { MIB } from '../../shared/limits.ts';
import { bytesOf } from '../../shared/pcm.ts';
import { Problem } from '../../shared/problem.ts';
import { chainOf } from '../chain/objects.ts';
import type { Appended, StreamEnd } from '../chain/streamed.ts';

/** Each write costs a request and three rows. What has not been written is lost if the isolate restarts. */
const WRITE_MS = 10_000;
export const WRITE_BYTES = MIB / 2;

function requireStored(outcome: Appended): void {
  if (outcome === 'gone') throw new Problem('gone', 'This assessment was erased during the stream.');
  if (outcome === 'closed') throw new Problem('busy', 'The service fell behind this stream. Upload the recording.');
}

export class Spool {
  readonly #env: Cloudflare.Env;
  readonly #id: string;
  readonly #pieces: Uint8Array[] = [];
  #bytes = 0;
  #writtenAt = Date.now();

  constructor(env: Cloudflare.Env, id: string) {
    this.#env = env;
    this.#id = id;
  }

  add(samples: Int16Array): void {
    this.#pieces.push(bytesOf(samples));
    this.#bytes += samples.byteLength;
  }

  /** Also with nothing to write, because the object gives up a stream that it does not hear from. */
  get isDue(): boolean {
    return this.#bytes >= WRITE_BYTES || Date.now() - this.#writtenAt >= WRITE_MS;
  }

  #take(): Uint8Array {
    this.#bytes = 0;
    this.#writtenAt = Date.now();
    return concatenate([new Uint8Array(), ...this.#pieces.splice(0)]);
  }

  async write(): Promise<void> {
    requireStored(await chainOf(this.#env, this.#id).append(this.#take()));
  }

  async close(end: StreamEnd): Promise<void> {
    requireStored(await chainOf(this.#env, this.#id).close(this.#take(), end));
  }
}
