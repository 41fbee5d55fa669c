// Singular or plural: "five dollars", but "one dollar" and "a five dollar bill".

import { beginsWithNoun } from '../word-classes.ts';

/** An amount as it is written, and the text on either side of it and its unit. */
export interface Amount {
  amount: string;
  before: string;
  after: string;
}

/** A name is written as "mile(s) per hour" or "foot/feet". */
export function singular(name: string): string {
  return name.replace(/\(e?s\)|\/\w+/, '');
}

export function plural(name: string): string {
  return name.replace(/[()]|\w+\//g, '');
}

/** The forms of a unit's name that are right after this amount. A learner's dropped S must not be among them. */
export function agreeing(name: string, { amount, before, after }: Amount): string[] {
  const hasArticle = /\ban? $/i.test(before);
  const hasNoun = beginsWithNoun(after);
  if (amount === '1' || (hasArticle && hasNoun && /^\S+$/.test(name) && /\d$/.test(amount))) return [singular(name)];
  // "Half a kilo", and the first size of "the 3 m x 4 m room".
  const isPart = /^(0?\.5|\d\/\d+)$/.test(amount) && !/\d $/.test(before);
  return hasArticle || hasNoun || isPart || /^ ?(x|×|by) ?\d/.test(after)
    ? [plural(name), singular(name)]
    : [plural(name)];
}
