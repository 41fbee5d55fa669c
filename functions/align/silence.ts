// The acoustic model is most of the work, and need not hear the middle of a silence.

import { quantile } from '../../shared/numbers.ts';

/** Silence is 30 dB under the speech. It is also within 10 dB of the noise, so a soft voice beside a loud one is heard. */
const UNDER_SPEECH = 1e-3;
const OVER_NOISE = 10;
/** Heard on each side of any sound. On development speakers, no frame of speech lay farther out. */
const MARGIN_FRAMES = 18;

/** 1 for each frame that must be heard. `levels` has two for each frame. */
export function soundingFrames(levels: Float32Array, speechLevel: number): Uint8Array {
  const quiet = Math.min(UNDER_SPEECH * speechLevel, OVER_NOISE * quantile(levels, 0.1));
  const sounding = new Uint8Array(levels.length / 2);
  for (let frame = 0; frame < sounding.length; frame++) {
    if (levels[2 * frame]! + levels[2 * frame + 1]! > 2 * quiet)
      sounding.fill(1, Math.max(frame - MARGIN_FRAMES, 0), frame + MARGIN_FRAMES + 1);
  }
  return sounding;
}
