// The sounds that speakers of each first language tend to confuse. In confusions.json a pair is the phone that was
// asked for and then what is said for it, the commonest pair first. They were counted in L2-ARCTIC's annotations (Zhao
// et al. 2018; four adults for each language). Korean's last four are from Yoon et al. (2010). That corpus has no
// Japanese speakers, so their pairs are model-chosen from what is widely taught.

import { z } from 'zod';
import table from './confusions.json' with { type: 'json' };
import type { NOTHING, Phone } from './phones.ts';

export const LANGUAGES = table;
export type FirstLanguage = keyof typeof table;
export type Substitute = Phone | typeof NOTHING;

const codes = Object.keys(table) as FirstLanguage[];

/** A region makes no difference: "ko-KR" is "ko". */
export const practiceSchema = z.strictObject({
  firstLanguage: z.preprocess(
    (tag) => (typeof tag === 'string' ? tag.trim().toLowerCase().split(/[-_]/)[0] : tag),
    z.enum(codes, `There is practice feedback for ${codes.join(', ')}.`),
  ),
});

/** The commonest first. */
export function substitutesOf(language: FirstLanguage, target: Phone): Substitute[] {
  const pairs = table[language].pairs.map((pair) => pair.split(' '));
  return pairs.filter(([asked]) => asked === target).map(([, said]) => said as Substitute);
}
