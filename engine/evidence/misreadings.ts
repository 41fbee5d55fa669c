// Added sounds that no examiner passes: one that makes another word, and a silent letter that was read out.

import type { Phone } from '../../shared/phones.ts';

/** "The" for "a". */
const OTHER_WORDS = new Map<string, Phone>([['a', 'DH']]);
/** Silent letters, by a word's first two. */
const FIRST: Record<string, Phone> = { ps: 'P', pn: 'P', pt: 'P', kn: 'K', gn: 'G', wr: 'W' };
const LATER: [Phone, RegExp][] = [
  ['B', /mb(s|ed|ing)?$|bt/],
  ['G', /[ei]gn(s|ed|ing|er)?$/],
  ['L', /al[fkm]|olk|[hcw]ould$/],
  ['N', /mns?$/],
  ['P', /eipt/],
  ['S', /^a?isl/],
  ['T', /stle|sten/],
  ['W', /sword|answer/],
];

/** The sound that a misreading would add before the word's first phone, and the one that it would add further on. */
export function misreadings(spelling: string): { first?: Phone; later?: Phone } {
  const first = OTHER_WORDS.get(spelling) ?? FIRST[spelling.slice(0, 2)];
  return { first, later: LATER.find(([, pattern]) => pattern.test(spelling))?.[0] };
}
