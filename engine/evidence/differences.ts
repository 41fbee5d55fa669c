// The fewest changes that turn a word's phones into another word's.

import { areNear, isVowel, type Phone } from '../../shared/phones.ts';

/** At `index` of the word's phones: one `said` in its place, where null is nothing; or one `added` before it. */
export type Difference = { index: number; said: Phone | null } | { index: number; added: Phone };

/** Adding or dropping a phone costs 1. A vowel never stands for a consonant, nor the reverse. */
const REPLACING = { near: 1, far: 1.5 };

interface Changes {
  cost: number;
  differences: Difference[];
}

function after(cost: number, difference: Difference, rest: Changes): Changes {
  return { cost: cost + rest.cost, differences: [difference, ...rest.differences] };
}

/** In the order of speech. */
export function differences(own: readonly Phone[], other: readonly Phone[]): Difference[] {
  // row[at] turns own[index..] into other[at..], and `below` is the row of the next index.
  let below: Changes[] = [];
  for (let index = own.length; index >= 0; index--) {
    const row: Changes[] = [];
    for (let at = other.length; at >= 0; at--) {
      const asked = own[index];
      const said = other[at];
      const ways: Changes[] = [];
      if (asked === said) ways.push(below[at + 1] ?? { cost: 0, differences: [] });
      else if (asked && said && isVowel(asked) === isVowel(said))
        ways.push(after(areNear(asked, said) ? REPLACING.near : REPLACING.far, { index, said }, below[at + 1]!));
      if (asked) ways.push(after(1, { index, said: null }, below[at]!));
      if (said) ways.push(after(1, { index, added: said }, row[at + 1]!));
      row[at] = ways.reduce((best, way) => (way.cost < best.cost ? way : best));
    }
    below = row;
  }
  return below[0]!.differences;
}
