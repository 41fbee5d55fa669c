// Letters that are silent, and that no examiner passes when they are read out.

import type { Phone } from '../../shared/phones.ts';

/** By a word's first two letters. */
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

/** The sound that one would add before the word's first phone, and the sound that one would add further on. */
export function silentLetters(spelling: string): { first?: Phone; later?: Phone } {
  return { first: FIRST[spelling.slice(0, 2)], later: LATER.find(([, pattern]) => pattern.test(spelling))?.[0] };
}
