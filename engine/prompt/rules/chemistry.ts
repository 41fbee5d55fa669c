// The symbols of elements, which are said by their letters: "Fe", "NaOH".

import tables from './abbreviations.json' with { type: 'json' };
import { spelled } from './numerals.ts';
import { type Rule, rule, table } from './rule.ts';

const elements = table(tables.elements);
const SYMBOL = `(?:${[...elements.keys()].join('|')})`;
/** Alone, these are more often words or names. */
const IN_COMPOUND = `(?:${SYMBOL}|Al|Ba|Li|Si|[CFHIKNOPS])`;

export const CHEMISTRY_RULES: Rule[] = [
  rule(`(?<![A-Za-z])(?=[A-Z]{1,3}[a-z])${IN_COMPOUND}{2,5}(?![A-Za-z'])`, ([formula = '']) => [spelled(formula)]),
  // "Santa Fe" and "Na na na" have words.
  rule(String.raw`${SYMBOL}(?![A-Za-z']|\. ?\d{3})`, ([symbol = '']) => [
    ...(/[aeiou]/i.test(symbol) ? [symbol.toLowerCase()] : []),
    spelled(symbol),
    ...elements.get(symbol)!,
  ]),
];
