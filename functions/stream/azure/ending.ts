// When the service ends a reading itself. A microphone sends audio until it is answered. A file ends by itself, and is
// heard whole, as its upload would be. Only their pace tells them apart: the SDKs send a file at least twice as fast.

import type { Progress } from '../../../shared/stream.ts';
import type { TurnRequest } from './context.ts';

const PACE_MS = 1000;
/** More audio than this within PACE_MS is from a file. */
const MOST_LIVE_SECONDS = 1.5;
/** Nothing is decided while more than this has come and is still to be heard. */
const MOST_UNHEARD_SECONDS = 1;
const RECHECK_MS = 200;
/** A sound that is over this soon after the start does not count as speech. */
const OPENING_SECONDS = 0.5;
/** Added to recognizeOnce's longest silence, for a noisy room, which has none. */
const LONGEST_WITHOUT_WORDS_SECONDS = 30;

/** Whether recognizeOnce ends though the prompt is unfinished. */
function hasGivenUp({ once }: TurnRequest, { seconds, quietSeconds, words }: Progress): boolean {
  if (!once) return false;
  const hasSpoken = seconds - quietSeconds > OPENING_SECONDS;
  const longest = hasSpoken ? once.after : once.before;
  const sinceWord = seconds - (words.at(-1)?.end ?? 0);
  return quietSeconds >= longest || sinceWord >= longest + LONGEST_WITHOUT_WORDS_SECONDS;
}

export class Ending {
  readonly #request: TurnRequest;
  readonly #end: () => void;
  /** Those within PACE_MS, each with the seconds that had come before it. */
  readonly #arrivals: { at: number; before: number }[] = [];
  #seconds = 0;
  #timer: ReturnType<typeof setTimeout> | null = null;

  constructor(request: TurnRequest, end: () => void) {
    this.#request = request;
    this.#end = end;
  }

  noteAudio(seconds: number): void {
    this.#forgetArrivals();
    this.#arrivals.push({ at: Date.now(), before: this.#seconds });
    this.#seconds += seconds;
  }

  /** `isOver`: the prompt has been read to its end. */
  noteProgress(progress: Progress, isOver: boolean): void {
    clearTimeout(this.#timer);
    const isHeard = this.#seconds - progress.seconds <= MOST_UNHEARD_SECONDS;
    if (!isHeard || !(isOver || hasGivenUp(this.#request, progress))) return;
    this.#forgetArrivals();
    if (this.#seconds - (this.#arrivals[0]?.before ?? this.#seconds) <= MOST_LIVE_SECONDS) this.#end();
    // A push stream may be given a whole recording, and then be left open.
    else this.#timer = setTimeout(() => this.noteProgress(progress, isOver), RECHECK_MS);
  }

  #forgetArrivals(): void {
    while ((this.#arrivals[0]?.at ?? Infinity) < Date.now() - PACE_MS) this.#arrivals.shift();
  }
}
