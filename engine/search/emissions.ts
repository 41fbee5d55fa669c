// What each state of the prompt's graph scores at each frame: its log posterior, less that of the frame's best class.
// A phone may also score as a near phone, or as any other vowel or consonant, at a cost. So a wrong sound is aligned
// to the phone that it replaces, and judged, instead of being set aside as an inserted word.

import { areNear, CLASSES, isVowel, PHONE_ID, PHONES, SILENCE } from '../../shared/phones.ts';
import type { Acoustics } from '../acoustic/acoustics.ts';
import type { Costs } from './settings.ts';

/** Any speech at all. It stands for words that are not in the prompt. */
export const OTHER_SPEECH = CLASSES;
/** Any speech or silence. */
export const TALK = CLASSES + 1;
export const ANY_CONSONANT = CLASSES + 2;
/** Silence inside a word, which must stay short. */
export const HESITATION = CLASSES + 3;
/** Any speech, in the place of a word. */
export const SWAPPED = CLASSES + 4;
/** From here, each phone again, but never worse than other speech: a guessed pronunciation may be wrong. */
export const GUESSED = CLASSES + 5;

const NEAR = PHONES.map((phone) => PHONES.flatMap((other, id) => (areNear(phone, other) ? [id] : [])));
/** The sounds of "um", "uh" and "er", which are the likeliest other speech. */
export const FILLER = [PHONE_ID.AH, PHONE_ID.AA, PHONE_ID.ER, PHONE_ID.M];
const IS_VOWEL = PHONES.map(isVowel);

/** All that the search reads of a recording. */
export type SearchInput = Pick<Acoustics, 'frames' | 'posteriors' | 'pitchHertz'>;

export interface Emissions {
  /** [frames][width]. */
  scores: Float32Array;
  width: number;
}

export function emissionsOf(
  { frames, posteriors, pitchHertz }: SearchInput,
  costs: Costs,
  withGuesses: boolean,
): Emissions {
  const { nearPhoneFrame, sameKindFrame, otherSpeechFrame, fillerFrame, talkFrame } = costs;
  const width = GUESSED + (withGuesses ? SILENCE : 0);
  const scores = new Float32Array(frames * width);
  for (let frame = 0, row = 0, out = 0; frame < frames; frame++, row += CLASSES, out += width) {
    let vowel = -Infinity;
    let consonant = -Infinity;
    for (let id = 0; id < SILENCE; id++) {
      const log = posteriors[row + id]!;
      if (IS_VOWEL[id]) vowel = Math.max(vowel, log);
      else consonant = Math.max(consonant, log);
    }
    const phone = Math.max(vowel, consonant);
    const silence = posteriors[row + SILENCE]! - (pitchHertz[frame] ? costs.voicedSilenceFrame : 0);
    const best = Math.max(phone, silence);
    for (let id = 0; id < SILENCE; id++) {
      let score = Math.max(posteriors[row + id]!, (IS_VOWEL[id] ? vowel : consonant) - sameKindFrame);
      for (const near of NEAR[id]!) {
        const asNear = posteriors[row + near]! - nearPhoneFrame;
        if (asNear > score) score = asNear;
      }
      scores[out + id] = score - best;
    }
    let filler = -Infinity;
    for (const id of FILLER) filler = Math.max(filler, posteriors[row + id]! - fillerFrame);
    const otherSpeech = Math.max(phone - otherSpeechFrame, filler) - best;
    scores[out + SILENCE] = silence - best;
    scores[out + OTHER_SPEECH] = otherSpeech;
    scores[out + TALK] = Math.max(phone - talkFrame, filler, silence) - best;
    scores[out + SWAPPED] = Math.max(phone - costs.swapFrame, filler) - best;
    scores[out + ANY_CONSONANT] = consonant - otherSpeechFrame - best;
    scores[out + HESITATION] = silence - costs.hesitationFrame - best;
    for (let column = GUESSED; column < width; column++)
      scores[out + column] = Math.max(scores[out + column - GUESSED]!, otherSpeech);
  }
  return { scores, width };
}
