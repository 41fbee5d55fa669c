// Cuts a recording into the windows that the acoustic model reads: one for each phrase, with the pauses left out.
//
// A file is heard as a stream that came at once. So each choice here rests on the levels within a few seconds, and never
// on the recording's length or on its loudest part. That gives a sentence the same windows alone and inside a passage.
// Beyond the recording's ends there is taken to be silence, so silence that is added there changes nothing.

import { speechLevel } from './features.ts';

/** The most that the acoustic model reads at once: 6.4 s. */
export const WINDOW_FRAMES = 320;
/** Heard on each side of a phrase. Quiet of twice this length is a pause. */
const MARGIN_FRAMES = 11;
/** Heard on each side of a cut inside a phrase that is too long for one window. */
export const CONTEXT_FRAMES = 25;
/** A frame is compared with the second before it and the second after. */
const REACH_FRAMES = 50;
/** Levels are smoothed over 0.1 s, which a click does not fill. */
const SMOOTHING_REACH_FRAMES = 2;

/** Ratios of power. A frame is quiet when it is far under the speech, or under it and close to the noise. */
const FAR_UNDER_SPEECH = 1e-3;
const UNDER_SPEECH = 0.1;
const CLOSE_TO_NOISE = 4;
/** Where nothing rises this far above the noise, there is only noise. */
const STEADY = 1.5;

/** A breath or a far voice is not brought up to the level of the speech near it: it stays this far under. */
const LEAST_SHARE_OF_NEARBY_LEVEL = 1 / 30;
const NEARBY_FRAMES = { before: 250, after: 75 };

/** How far from a window the levels can bear on it, with the smoothing. A stream waits for that much. */
export const INFLUENCE_FRAMES = {
  before: NEARBY_FRAMES.before + CONTEXT_FRAMES,
  after: Math.max(NEARBY_FRAMES.after, REACH_FRAMES + MARGIN_FRAMES) + SMOOTHING_REACH_FRAMES + 1,
  /** From its start, if it was cut from a longer phrase. */
  whenCut: WINDOW_FRAMES + CONTEXT_FRAMES,
};

/** `start` may be negative, and `end` past the recording's. */
export interface LevelledWindow {
  /** The frames that the model reads. */
  start: number;
  end: number;
  /** Those whose outputs are kept. */
  keepStart: number;
  keepEnd: number;
  /** The variance of its speech, as a share of full scale. */
  level: number;
}

// These three take `values` that are never negative, and are 0 outside the recording.

function total(values: Float32Array, first: number, last: number): number {
  let result = 0;
  for (let frame = Math.max(first, 0); frame <= last && frame < values.length; frame++) result += values[frame]!;
  return result;
}

function greatest(values: Float32Array, first: number, last: number): number {
  let result = 0;
  for (let frame = Math.max(first, 0); frame <= last && frame < values.length; frame++)
    if (values[frame]! > result) result = values[frame]!;
  return result;
}

/** For each frame, the least or greatest of `values[frame + first..frame + last]`. Each pass doubles the span covered. */
function sliding(kind: 'least' | 'greatest', values: Float32Array, first: number, last: number): Float32Array {
  const width = last - first + 1;
  const padding = Math.max(-first, last);
  const spans = new Float32Array(values.length + 2 * padding);
  spans.set(values, padding);
  for (let span = 1; span < width; span *= 2) {
    const shift = Math.min(span, width - span);
    for (let at = 0; at + shift < spans.length; at++)
      spans[at] =
        kind === 'least' ? Math.min(spans[at]!, spans[at + shift]!) : Math.max(spans[at]!, spans[at + shift]!);
  }
  return spans.subarray(padding + first, padding + first + values.length);
}

/** Each frame's level; the mean level around it; and the level that is kept up all around it. */
function measure(stepLevels: Float32Array): Record<'own' | 'mean' | 'sustained', Float32Array> {
  const reach = SMOOTHING_REACH_FRAMES;
  const own = new Float32Array(stepLevels.length / 2).map(
    (_, frame) => (stepLevels[2 * frame]! + stepLevels[2 * frame + 1]!) / 2,
  );
  const mean = own.map((_, frame) => total(own, frame - reach, frame + reach)).map((sum) => sum / (2 * reach + 1));
  return { own, mean, sustained: sliding('least', own, -reach, reach) };
}

type Levels = ReturnType<typeof measure>;

/** The frames that are not quiet. */
function soundFrames({ own, mean, sustained }: Levels): number[] {
  const speechLevels = sliding('greatest', sustained, -REACH_FRAMES, REACH_FRAMES);
  const leastBefore = sliding('least', mean, -REACH_FRAMES, -SMOOTHING_REACH_FRAMES - 1);
  const leastAfter = sliding('least', mean, SMOOTHING_REACH_FRAMES + 1, REACH_FRAMES);
  const frames: number[] = [];
  for (let frame = 0; frame < own.length; frame++) {
    const speech = speechLevels[frame]!;
    // The louder side's, so that digital silence on one side does not make the room's noise count as sound.
    const noise = Math.max(leastBefore[frame]!, leastAfter[frame]!);
    const threshold = Math.max(FAR_UNDER_SPEECH * speech, Math.min(UNDER_SPEECH * speech, CLOSE_TO_NOISE * noise));
    if (speech > STEADY * noise && own[frame]! > threshold) frames.push(frame);
  }
  return frames;
}

/** The stretches between pauses, with their margins. They never overlap. */
function phrases(levels: Levels): { start: number; end: number }[] {
  const found: { start: number; end: number }[] = [];
  for (const frame of soundFrames(levels)) {
    const last = found.at(-1);
    const start = frame - MARGIN_FRAMES;
    const end = frame + 1 + MARGIN_FRAMES;
    if (last && start < last.end) last.end = end;
    else found.push({ start, end });
  }
  return found;
}

/** A phrase that is too long is cut at the quietest place in the second half of each window. */
function* cut(
  { start, end }: { start: number; end: number },
  { mean }: Levels,
): Generator<Omit<LevelledWindow, 'level'>> {
  let keepStart = start;
  while (end - start > WINDOW_FRAMES) {
    let keepEnd = start + WINDOW_FRAMES / 2;
    const latest = Math.min(start + WINDOW_FRAMES, end - CONTEXT_FRAMES) - CONTEXT_FRAMES;
    for (let frame = keepEnd; frame <= latest; frame++) if (mean[frame]! < mean[keepEnd]!) keepEnd = frame;
    yield { start, end: keepEnd + CONTEXT_FRAMES, keepStart, keepEnd };
    start = keepEnd - CONTEXT_FRAMES;
    keepStart = keepEnd;
  }
  yield { start, end, keepStart, keepEnd: end };
}

/** `stepLevels` has two for each frame. */
export function findWindows(stepLevels: Float32Array): LevelledWindow[] {
  const levels = measure(stepLevels);
  return phrases(levels)
    .flatMap((phrase) => [...cut(phrase, levels)])
    .map(({ start, end, keepStart, keepEnd }) => {
      const own = speechLevel(stepLevels.subarray(2 * Math.max(start, 0), 2 * end));
      const nearby = greatest(levels.sustained, start - NEARBY_FRAMES.before, end + NEARBY_FRAMES.after);
      return {
        start,
        end,
        keepStart: Math.max(keepStart, 0),
        keepEnd: Math.min(keepEnd, levels.own.length),
        level: Math.max(own, LEAST_SHARE_OF_NEARBY_LEVEL * nearby),
      };
    });
}
