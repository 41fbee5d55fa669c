// One recording, heard as it comes. It follows the reader, and does early as much of the align stage as it can.

import { SAMPLE_RATE } from '../../shared/limits.ts';
import type { Progress } from '../../shared/stream.ts';
import type { Acoustics } from '../acoustic/acoustics.ts';
import type { Encoder } from '../acoustic/encoder.ts';
import { type Alignment, FRAME_SECONDS, type Task } from '../artifacts.ts';
import type { Resampler } from '../audio/resampler.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { round } from '../numbers.ts';
import { HeadStart } from '../search/search.ts';
import type { Costs } from '../search/settings.ts';
import { timed } from '../verdict/phones.ts';
import { EarlyWork } from './early-work.ts';
import { isOver, placeOf } from './ending.ts';
import { Follower, isClear } from './follower.ts';
import { GrowingRecording } from './growing-recording.ts';
import { Preview } from './preview.ts';

/** A caller that has fallen behind may give this many steps at once, which costs less. They fit in one window. */
export const MOST_STEPS = 7;

export interface LiveOptions {
  costs: Costs;
  encoder: Encoder;
  resampler: Resampler;
  /** Makes kernels that nothing else uses. */
  newKernels(): Kernels;
}

export interface HeardAll {
  acoustics: Acoustics;
  headStart?: HeadStart;
}

export class LiveReading {
  readonly task: Task;
  readonly #options: LiveOptions;
  readonly #recording = new GrowingRecording();
  readonly #preview = new Preview();
  readonly #followers: Follower[];
  #early: EarlyWork | undefined;

  constructor(task: Task, options: LiveOptions) {
    const { prompt, choices = [] } = task;
    const { costs, newKernels } = options;
    this.task = task;
    this.#options = options;
    this.#followers = (prompt.length ? [prompt] : choices).map((one) => new Follower(one, costs));
    const startSearch = (): HeadStart =>
      new HeadStart(this.#followers[0]!.graph, { prompt, costs, kernels: newKernels() });
    this.#early = new EarlyWork(this.#recording, prompt.length ? startSearch : undefined);
  }

  /** At 16 kHz. */
  get seconds(): number {
    return this.#recording.sampleCount / SAMPLE_RATE;
  }

  /** What `dropEarlyWork` would free. */
  get earlyWorkBytes(): number {
    return this.#early?.memoryBytes ?? 0;
  }

  /** The part of the early work that saves the least time for its memory. */
  dropHeadStart(): void {
    this.#early?.dropHeadStart();
  }

  /** Progress goes on, but `finish` will give nothing: the recording must then be judged from its samples. */
  dropEarlyWork(): void {
    this.#early = undefined;
  }

  /** Takes one step's samples, or up to MOST_STEPS, at the stream's own rate. */
  step(samples: Int16Array, kernels: Kernels): Progress {
    const tools = { kernels, encoder: this.#options.encoder };
    const stretch = this.#recording.append(this.#options.resampler.push(samples), kernels);
    this.#early?.add(stretch, tools);
    this.#preview.advance(this.#recording, stretch, tools);
    for (const follower of this.#followers) follower.advance(this.#preview, kernels);
    if (this.#followers.some((follower) => placeOf(follower) !== 'within')) this.#early?.hearAhead(tools);

    // With choices and no text, no word has a span until one of them is chosen.
    const { prompt } = this.task;
    const read = prompt.length ? this.#followers[0]!.read : [];
    const shown = read.slice(0, read.findLastIndex(isClear) + 1);
    return {
      seconds: round(this.seconds, 2),
      quietSeconds: round((this.#preview.frames - this.#preview.speechEnd) * FRAME_SECONDS, 2),
      words: shown.map((one) => ({ span: prompt[one.part]!.span, ...timed(one) })),
    };
  }

  /** Whether `autoEnd` ends the stream here. */
  get isOver(): boolean {
    return isOver(this.#followers, this.#preview, this.task.timedSeconds);
  }

  /** Takes the last samples, of less than a step. */
  finish(samples: Int16Array, kernels: Kernels): HeardAll | undefined {
    const last = { isLast: true };
    const stretch = this.#recording.append(this.#options.resampler.push(samples, last), kernels, last);
    const early = this.#early;
    this.dropEarlyWork();
    early?.add(stretch, { kernels, encoder: this.#options.encoder });
    return early && { acoustics: early.acoustics(), headStart: early.headStart };
  }
}

/** The last progress of a stream, with the words that its result will have. Null if it will have none. */
export function finalProgress({ words }: Alignment, seconds: number): Progress | null {
  const byPart = Map.groupBy(
    words.filter((word) => word.kind === 'read'),
    ({ span }) => span[0],
  );
  const read = [...byPart.values()].map((own) => ({
    span: own[0]!.span,
    ...timed({ startFrame: own[0]!.startFrame, endFrame: own.at(-1)!.endFrame }),
  }));
  if (!read.length) return null;
  return { seconds: round(seconds, 2), quietSeconds: round(seconds - read.at(-1)!.end, 2), words: read };
}
