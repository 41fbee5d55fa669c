// Letters that are written and not said. A learner who says one has read the spelling, and no examiner passes that.
// Nor does one pass "the" for "a", so that DH is looked for in the same way.

import type { Phone } from '../../shared/phones.ts';

/** By a word's first two letters, or its only one. */
const FIRST: Record<string, Phone> = { a: 'DH', ps: 'P', pn: 'P', pt: 'P', kn: 'K', gn: 'G', wr: 'W' };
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

/** The sound that a silent letter would add before the word's first phone, and the one that it would add further on. */
export function silentLetters(spelling: string): { first?: Phone; later?: Phone } {
  return { first: FIRST[spelling.slice(0, 2)], later: LATER.find(([, pattern]) => pattern.test(spelling))?.[0] };
}
