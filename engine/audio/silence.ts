// The acoustic model is most of the work, and need not hear the middle of a silence.

import { quantile } from '../numbers.ts';

/** Silence is 30 dB under the speech. It is also within 10 dB of the noise, so a soft voice beside a loud one is heard. */
const UNDER_SPEECH = 1e-3;
const OVER_NOISE = 10;
/**
 * Heard on each side of any sound: less at the recording's ends, which is how the model met them in training, than in a
 * pause, where a closer cut costs agreement on development speakers.
 */
const MARGIN_FRAMES = { end: 8, pause: 18 };

/** 1 for each frame that must be heard. `levels` has two for each frame. */
export function soundingFrames(levels: Float32Array, speechLevel: number): Uint8Array {
  const quiet = Math.min(UNDER_SPEECH * speechLevel, OVER_NOISE * quantile(levels, 0.1));
  const sounding = new Uint8Array(levels.length / 2);
  const loud = [...sounding.keys()].filter((frame) => levels[2 * frame]! + levels[2 * frame + 1]! > 2 * quiet);
  if (loud.length === 0) return sounding;
  const { end, pause } = MARGIN_FRAMES;
  const [first, last] = [Math.max(loud[0]! - end, 0), loud.at(-1)! + end];
  for (const frame of loud) sounding.fill(1, Math.max(frame - pause, first), Math.min(frame + pause, last) + 1);
  return sounding;
}
