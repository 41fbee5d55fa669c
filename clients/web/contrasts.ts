// Pairs of sounds that learners confuse, each with pairs of words that differ in those sounds alone.

import type { PhoneRecord } from '../library/index.ts';
import pairs from './pairs.json' with { type: 'json' };

type Phone = PhoneRecord['phone'];

export interface Contrast {
  index: number;
  /** Its first pair, as "ship or sheep". */
  name: string;
  phones: [Phone, Phone];
  pairs: string[][];
}

export const CONTRASTS = pairs.map((contrast, index): Contrast => {
  const words = contrast.pairs.map((pair) => pair.split(' '));
  return { index, name: words[0]!.join(' or '), phones: contrast.phones as Contrast['phones'], pairs: words };
});

/** The one that sets a sound against what the learner says in its place, or else any that has the sound. */
export function contrastFor({ phone, heard }: PhoneRecord): Contrast | undefined {
  const own = CONTRASTS.filter((contrast) => contrast.phones.includes(phone));
  return heard.flatMap((instead) => own.filter((contrast) => contrast.phones.includes(instead.phone)))[0] ?? own[0];
}
