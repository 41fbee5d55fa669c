// What each state of the prompt's graph scores at each frame: its log posterior, less that of the frame's best class.
// A phone may also score as a near phone, or as any other vowel or consonant, at a cost. So a wrong sound is aligned
// to the phone that it replaces, and judged, instead of being set aside as an inserted word.

import { areNear, CLASSES, isVowel, PHONE_ID, PHONES, SILENCE } from '../../shared/phones.ts';

/** Any speech at all. It stands for words that are not in the prompt. */
export const ANY_SPEECH = CLASSES;
/** Silence inside a word, which must stay short. */
export const HESITATION = CLASSES + 1;
/** From here, each phone again, but never worse than any speech: a guessed pronunciation may be wrong. */
export const GUESSED = CLASSES + 2;

/** Log likelihoods, chosen on development speakers. */
export const FRAME_COSTS = { nearPhone: 2.5, sameKind: 6, anySpeech: 2.5, filler: 1, hesitation: 0.25 };

const NEAR = PHONES.map((phone) => PHONES.flatMap((other, id) => (areNear(phone, other) ? [id] : [])));
/** The sounds of "um", "uh" and "er", which are the likeliest other speech. */
const FILLER = [PHONE_ID.AH, PHONE_ID.AA, PHONE_ID.ER, PHONE_ID.M];
const KIND = PHONES.map((phone) => Number(isVowel(phone)));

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
    const bestOfKind = [-Infinity, -Infinity];
    for (let id = 0; id < SILENCE; id++) bestOfKind[KIND[id]!] = Math.max(bestOfKind[KIND[id]!]!, row[id]!);
    const bestPhone = Math.max(...bestOfKind);
    const best = Math.max(bestPhone, row[SILENCE]!);
    for (let id = 0; id < SILENCE; id++) {
      let score = Math.max(row[id]!, bestOfKind[KIND[id]!]! - FRAME_COSTS.sameKind);
      for (const near of NEAR[id]!) score = Math.max(score, row[near]! - FRAME_COSTS.nearPhone);
      out[id] = score - best;
    }
    out[SILENCE] = row[SILENCE]! - best;
    out[ANY_SPEECH] = bestPhone - best - FRAME_COSTS.anySpeech;
    for (const id of FILLER) out[ANY_SPEECH] = Math.max(out[ANY_SPEECH]!, row[id]! - best - FRAME_COSTS.filler);
    out[HESITATION] = out[SILENCE]! - FRAME_COSTS.hesitation;
    for (let column = GUESSED; column < width; column++)
      out[column] = Math.max(out[column - GUESSED]!, out[ANY_SPEECH]!);
  }
  return { scores, width };
}
