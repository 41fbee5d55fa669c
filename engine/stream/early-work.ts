// The align stage's work on the stretches of a stream that have settled, so that little is left at its end. It is the
// work that a whole file gets, on the same windows and in the same order, so the result is the same to the last bit.

import {
  type Acoustics,
  type AcousticTools,
  type HeardWindow,
  keepWindow,
  type Measures,
  silentMeasures,
} from '../acoustic/acoustics.ts';
import { BANDS } from '../audio/features.ts';
import type { LevelledWindow } from '../audio/windows.ts';
import { concatenate, sum } from '../numbers.ts';
import type { HeadStart } from '../search/search.ts';
import { type GrowingRecording, type Stretch, shifted } from './growing-recording.ts';

/** A sentence is searched in a few milliseconds, which are not worth a head start's memory. */
const HEAD_START_FRAMES = 400;
const BY_FRAME = ['posteriors', 'sounds', 'stress', 'ratings', 'pitchHertz', 'power'] as const;

export class EarlyWork {
  headStart: HeadStart | undefined;
  readonly #recording: GrowingRecording;
  #startSearch: (() => HeadStart) | undefined;
  readonly #stretches: Measures[] = [];
  readonly #spectrum = new Float32Array(BANDS);
  #stretchBytes = 0;
  /** Open windows that were heard ahead of time, by their bounds and level. */
  #heardAhead = new Map<string, HeardWindow>();

  constructor(recording: GrowingRecording, startSearch?: () => HeadStart) {
    this.#recording = recording;
    this.#startSearch = startSearch;
  }

  get memoryBytes(): number {
    return this.#stretchBytes + (this.headStart?.memoryBytes ?? 0);
  }

  /** The search then begins at the stream's end. */
  dropHeadStart(): void {
    this.headStart = undefined;
    this.#startSearch = undefined;
  }

  #hear(window: LevelledWindow, tools: AcousticTools): HeardWindow {
    return this.#heardAhead.get(JSON.stringify(window)) ?? this.#recording.hear(window, tools);
  }

  /** For when the end seems near. A window that is followed by a pause seldom changes, and is heard again if it does. */
  hearAhead(tools: AcousticTools): void {
    const { openWindows, frames } = this.#recording;
    const ended = openWindows.filter(({ end }) => end < frames);
    this.#heardAhead = new Map(ended.map((window) => [JSON.stringify(window), this.#hear(window, tools)]));
  }

  add({ start, end, windows }: Stretch, tools: AcousticTools): void {
    if (end === start) return;
    const measures = { ...silentMeasures(end - start), spectrum: this.#spectrum };
    for (const window of windows) keepWindow(measures, shifted(window, -start), this.#hear(window, tools));
    this.#stretches.push(measures);
    this.#stretchBytes += sum(BY_FRAME.map((name) => measures[name].byteLength));
    if (this.headStart) this.headStart.advance(measures);
    else if (end >= HEAD_START_FRAMES && this.#startSearch) {
      this.headStart = this.#startSearch();
      for (const earlier of this.#stretches) this.headStart.advance(earlier);
    }
  }

  /** Once, after the last stretch. */
  acoustics(): Acoustics {
    const stretches = [silentMeasures(0), ...this.#stretches.splice(0)];
    const rows = BY_FRAME.map((name) => [name, concatenate(stretches.map((stretch) => stretch[name]))]);
    return {
      ...(Object.fromEntries(rows) as Pick<Acoustics, (typeof BY_FRAME)[number]>),
      ...this.#recording.overall(),
      frames: this.#recording.frames,
      spectrum: this.#spectrum,
    };
  }
}
