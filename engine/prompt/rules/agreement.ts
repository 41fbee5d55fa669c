// Singular or plural: "five dollars", but "one dollar" and "a five dollar bill".

import { beginsWithNoun, isIn } from '../word-classes.ts';
import tables from './abbreviations.json' with { type: 'json' };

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

export function isPlural(word: string): boolean {
  return /[^isu]s$|^(people|children|(wo)?men|feet)$/.test(word) && !isIn('functionWords', word);
}

export function beginsWithUnit(after: string): boolean {
  const [, word = ''] = /^ ?([a-z]+|[%°])(?!')/i.exec(after) ?? [];
  return word === '%' || Object.hasOwn(tables.units, word.length > 1 ? word.toLowerCase() : word);
}

/** Whether a number counts what follows it, as in "250 g" and "2 large eggs". */
export function isCounting(after: string): boolean {
  const words = /^( [a-z-]+){0,3}/.exec(after)![0].split(' ');
  const head = words.find((word) => isIn('functionWords', word) || isPlural(word));
  return beginsWithUnit(after) || isPlural(head ?? '');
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
