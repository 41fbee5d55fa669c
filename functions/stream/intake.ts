// The audio that a stream has been sent and has not yet heard, within limits on its length, its speed and memory.

import { Backlog } from '../../engine/stream/backlog.ts';
import { Bell } from '../../engine/stream/bell.ts';
import { mostSamples } from '../../shared/pcm.ts';
import { Problem } from '../../shared/problem.ts';
import { audioTooLarge, audioTooLong } from '../../shared/validate.ts';
import type { StreamLeases } from './leases.ts';

const WATCH_MS = 1000;
const LONGEST_IDLE_MS = 15_000;
/** A stream may take twice its audio's length, and this much more. Or a trickle could hold its place for hours. */
const SPARE_MS = 60_000;

function noMemoryForAudio(): Problem {
  return new Problem('busy', 'The service has no memory free for this stream. Upload the recording, or try again.');
}

export class Intake {
  readonly backlog = new Backlog();
  /** Rung by audio, by the end, and once a second. */
  readonly bell = new Bell();
  /** Why no more audio is taken: it has `ended`, or it was `cut` short. */
  stop: 'ended' | 'cut' | undefined;
  readonly #sampleRate: number;
  readonly #leases: StreamLeases;
  readonly #onProblem: (problem: Problem) => void;
  readonly #watchdog = setInterval(() => this.#watch(), WATCH_MS);
  readonly #openedAt = Date.now();
  #firstAudioAt: number | undefined;
  #lastAudioAt = Date.now();
  #bytes = 0;

  constructor(sampleRate: number, leases: StreamLeases, onProblem: (problem: Problem) => void) {
    this.#sampleRate = sampleRate;
    this.#leases = leases;
    this.#onProblem = onProblem;
  }

  get seconds(): number {
    return this.#bytes / 2 / this.#sampleRate;
  }

  /** How much a live microphone could have sent by now. */
  get elapsedSeconds(): number {
    return (Date.now() - (this.#firstAudioAt ?? Date.now())) / 1000;
  }

  write(bytes: Uint8Array): void {
    if (this.stop || !bytes.length) return;
    const { byLength, bySize } = mostSamples(this.#sampleRate);
    const taken = bytes.subarray(0, 2 * Math.min(byLength, bySize) - this.#bytes);
    if (!this.#leases.tryToHoldAudio(this.backlog.bytes + taken.length)) {
      this.#onProblem(noMemoryForAudio());
      return;
    }
    this.backlog.push(taken);
    this.#bytes += taken.length;
    this.#lastAudioAt = Date.now();
    this.#firstAudioAt ??= Date.now();
    this.bell.ring();
    if (taken.length < bytes.length) this.#onProblem(byLength <= bySize ? audioTooLong() : audioTooLarge());
  }

  end(): void {
    if (this.stop) return;
    if (this.#bytes % 2 === 0) this.close('ended');
    else
      this.#onProblem(new Problem('invalid_request', 'The audio ended in the middle of a sample. Each has two bytes.'));
  }

  close(stop: 'ended' | 'cut'): void {
    this.stop ??= stop;
    clearInterval(this.#watchdog);
    this.bell.ring();
  }

  #watch(): void {
    const now = Date.now();
    if (now - this.#lastAudioAt > LONGEST_IDLE_MS)
      this.#onProblem(new Problem('upload_timeout', `No audio came for ${LONGEST_IDLE_MS / 1000} s.`));
    else if (now - this.#openedAt > 2000 * this.seconds + SPARE_MS)
      this.#onProblem(new Problem('upload_timeout', 'The audio came at less than half of its own pace.'));
    else if (this.#leases.wasEvicted) this.#onProblem(noMemoryForAudio());
    this.bell.ring();
  }
}
