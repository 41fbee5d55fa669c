// What each state of the prompt's graph scores at each frame: its log posterior, less that of the frame's best class.

import { CLASSES, SILENCE } from '../../shared/phones.ts';

/** Any speech at all. It stands for words that are not in the prompt. */
export const ANY_SPEECH = CLASSES;
/** Silence inside a word, which must stay short. */
export const HESITATION = CLASSES + 1;
/** From here, each phone again, but never worse than any speech: a guessed pronunciation may be wrong. */
export const GUESSED = CLASSES + 2;

/** Log likelihoods, chosen on development speakers. */
export const FRAME_COSTS = { anySpeech: 3, hesitation: 0.25 };

export interface Emissions {
  /** [frames][width]. */
  scores: Float32Array;
  width: number;
}

export function emissionsOf(posteriors: Float32Array, withGuesses: boolean): Emissions {
  const width = GUESSED + (withGuesses ? SILENCE : 0);
  const frames = posteriors.length / CLASSES;
  const scores = new Float32Array(frames * width);
  for (let frame = 0; frame < frames; frame++) {
    const row = posteriors.subarray(frame * CLASSES, (frame + 1) * CLASSES);
    const out = scores.subarray(frame * width);
    let bestPhone = -Infinity;
    for (let phone = 0; phone < SILENCE; phone++) bestPhone = Math.max(bestPhone, row[phone]!);
    const best = Math.max(bestPhone, row[SILENCE]!);
    for (let column = 0; column < CLASSES; column++) out[column] = row[column]! - best;
    out[ANY_SPEECH] = bestPhone - best - FRAME_COSTS.anySpeech;
    out[HESITATION] = out[SILENCE]! - FRAME_COSTS.hesitation;
    for (let column = GUESSED; column < width; column++)
      out[column] = Math.max(out[column - GUESSED]!, out[ANY_SPEECH]!);
  }
  return { scores, width };
}
