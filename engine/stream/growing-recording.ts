// A recording while it is still arriving: its levels, its latest samples, and which of its windows can no longer change.

import { type AcousticTools, type HeardWindow, hearWindow } from '../acoustic/acoustics.ts';
import { clippedShare, FRAME_SAMPLES, logMel, MEL_MARGIN, speechLevel, stepLevels } from '../audio/features.ts';
import { CONTEXT_FRAMES, findWindows, INFLUENCE_FRAMES, type LevelledWindow } from '../audio/windows.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { concatenate } from '../numbers.ts';

/** Frames that no later audio can change, and the windows in them. */
export interface Stretch {
  start: number;
  end: number;
  windows: LevelledWindow[];
}

export function shifted({ start, end, keepStart, keepEnd, level }: LevelledWindow, by: number): LevelledWindow {
  return { start: start + by, end: end + by, keepStart: keepStart + by, keepEnd: keepEnd + by, level };
}

export class GrowingRecording {
  sampleCount = 0;
  /** Those after the last stretch, as they would be if the recording ended here. */
  openWindows: LevelledWindow[] = [];
  /** From `#firstFrame` on. */
  #samples: Int16Array = new Int16Array();
  #firstFrame = 0;
  #levels: Float32Array = new Float32Array();
  #clipped = 0;
  #settledFrames = 0;
  /** Of the phrase that the last stretch ended in, since a long phrase's cuts are counted from there. */
  #phraseStart: number | undefined;

  /** Those whose levels are known. */
  get frames(): number {
    return this.#levels.length / 2;
  }

  /** The windows of the stretch that it gives can be heard until the next call. The last stretch is all the rest. */
  append(samples: Int16Array, kernels: Kernels, { isLast = false } = {}): Stretch {
    const firstFrame = Math.max(this.#settledFrames - CONTEXT_FRAMES - 1, 0);
    this.#samples = concatenate([this.#samples.subarray((firstFrame - this.#firstFrame) * FRAME_SAMPLES), samples]);
    this.#firstFrame = firstFrame;
    this.sampleCount += samples.length;
    if (samples.length) this.#clipped += Math.round(clippedShare(samples) * samples.length);
    this.#measureLevels(kernels, Math.floor(Math.max(this.sampleCount - (isLast ? 0 : MEL_MARGIN), 0) / FRAME_SAMPLES));

    const from = Math.max((this.#phraseStart ?? this.#settledFrames) - INFLUENCE_FRAMES.before, 0);
    this.openWindows = findWindows(this.#levels.subarray(2 * from))
      .map((window) => shifted(window, from))
      .filter(({ keepEnd }) => keepEnd > this.#settledFrames);
    return this.#settle(isLast ? Infinity : this.frames - INFLUENCE_FRAMES.after);
  }

  /** A frame's level reads a little of the frame before, so the measuring begins there. */
  #measureLevels(kernels: Kernels, frames: number): void {
    const from = Math.max(this.frames - 1, 0);
    const levels = stepLevels(kernels, this.#samples.subarray((from - this.#firstFrame) * FRAME_SAMPLES));
    this.#levels = concatenate([this.#levels, levels.subarray(2 * (this.frames - from), 2 * (frames - from))]);
  }

  #settle(until: number): Stretch {
    const start = this.#settledFrames;
    const windows: LevelledWindow[] = [];
    for (let window = this.openWindows[0]; window; window = this.openWindows[0]) {
      const isCut = window.keepEnd < window.end;
      if ((isCut ? window.start + INFLUENCE_FRAMES.whenCut : window.end) > until) break;
      this.#phraseStart = isCut ? (this.#phraseStart ?? window.start) : undefined;
      windows.push(this.openWindows.shift()!);
    }
    this.#settledFrames = Math.max(start, Math.min(this.openWindows[0]?.keepStart ?? this.frames, until));
    return { start, end: this.#settledFrames, windows };
  }

  hear(window: LevelledWindow, tools: AcousticTools): HeardWindow {
    return hearWindow(this.#samples, shifted(window, -this.#firstFrame), tools);
  }

  /** The posteriors of any frames since the last stretch. */
  preview(start: number, end: number, level: number, { kernels, encoder }: AcousticTools): Float32Array {
    const first = this.#firstFrame;
    return encoder.encode(logMel(kernels, this.#samples, start - first, end - first, level)).posteriors;
  }

  /** What `Acoustics` says of the whole recording. */
  overall(): { speechLevel: number; clippedShare: number } {
    return { speechLevel: speechLevel(this.#levels), clippedShare: this.#clipped / this.sampleCount };
  }
}
