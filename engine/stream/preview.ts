// A first hearing of the newest audio, for progress alone. A phrase's own window is not known until after its end, so
// the acoustic model reads a short one that slides. Nothing from here reaches a verdict or a score.

import { CLASSES } from '../../shared/phones.ts';
import { type AcousticTools, silentMeasures, speechFrames } from '../acoustic/acoustics.ts';
import { concatenate } from '../numbers.ts';
import type { SearchInput } from '../search/emissions.ts';
import type { GrowingRecording, Stretch } from './growing-recording.ts';

/** The last frames of one hearing had nothing after them, so the next one hears them again. */
export const UNSURE_FRAMES = 3;
/**
 * Read before the frames that are kept. More follow the reader no better. With a step and the unsure frames they make
 * 40, and the acoustic model works in eights.
 */
const CONTEXT_FRAMES = 2;
/** How far back `since` can go. */
export const REMEMBERED_FRAMES = 400;

export class Preview {
  frames = 0;
  /** Just after the last frame of speech. */
  speechEnd = 0;
  /** Of the last frames. */
  #posteriors: Float32Array = new Float32Array();

  /** Hears what has come since the last call, which must fit in one window with its context. Pauses cost nothing. */
  advance(recording: GrowingRecording, settled: Stretch, tools: AcousticTools): void {
    const { frames, openWindows } = recording;
    const from = Math.max(this.frames - UNSURE_FRAMES, 0);
    const { posteriors } = silentMeasures(frames - from);
    const windows = [...settled.windows, ...openWindows].filter(({ keepEnd }) => keepEnd > from);
    if (windows.length) {
      const start = Math.max(from - CONTEXT_FRAMES, windows[0]!.start);
      const end = Math.min(frames, windows.at(-1)!.end);
      const heard = recording.preview(start, end, Math.max(...windows.map(({ level }) => level)), tools);
      const first = Math.max(from, start);
      posteriors.set(heard.subarray((first - start) * CLASSES), (first - from) * CLASSES);
    }
    const lastSpeech = speechFrames({ frames: frames - from, posteriors }).at(-1);
    this.speechEnd = lastSpeech === undefined ? Math.min(this.speechEnd, from) : from + lastSpeech + 1;
    const kept = this.#posteriors.subarray(0, this.#posteriors.length - (this.frames - from) * CLASSES);
    this.#posteriors = concatenate([kept.subarray(-REMEMBERED_FRAMES * CLASSES), posteriors]);
    this.frames = frames;
  }

  since(frame: number): SearchInput {
    const frames = this.frames - frame;
    const posteriors = this.#posteriors.subarray(this.#posteriors.length - frames * CLASSES);
    return { frames, posteriors, pitchHertz: new Float32Array(frames) };
  }
}
