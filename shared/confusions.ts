// The sounds that speakers of each first language tend to confuse. In confusions.json a pair is the phone that was
// asked for, then its substitute. Korean has those of Yoon et al. (2010); the others are model-chosen from what is
// widely taught about each language.

import { z } from 'zod';
import table from './confusions.json' with { type: 'json' };
import type { Phone } from './phones.ts';

export const LANGUAGES = table;
export type FirstLanguage = keyof typeof table;
export type Confusion = [target: Phone, substitute: Phone];

const codes = Object.keys(table) as FirstLanguage[];

/** A region makes no difference: "ko-KR" is "ko". */
export const practiceSchema = z.strictObject({
  firstLanguage: z.preprocess(
    (tag) => (typeof tag === 'string' ? tag.trim().toLowerCase().split(/[-_]/)[0] : tag),
    z.enum(codes, `There is practice feedback for ${codes.join(', ')}.`),
  ),
});

export function confusionsOf(language: FirstLanguage): Confusion[] {
  return table[language].pairs.map((pair) => pair.split(' ') as Confusion);
}
