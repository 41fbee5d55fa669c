// Web and email addresses, piece by piece.

import type { Dictionary } from '../stems.ts';
import { bareNumber, join, spelled } from './numerals.ts';
import { type Rule, rule, table } from './rule.ts';

const DOMAINS =
  'com|org|net|edu|gov|io|info|biz|app|dev|ai|tv|co|uk|cn|au|nz|ca|de|fr|es|jp|kr|vn|br|ru|eu|ie|za|sg|hk|pdf|docx?|pptx?|xlsx?|jpg|png|txt|html';
/** Without "www" or "@", only a known ending tells an address from two sentences that lack a space. */
const ADDRESS = new RegExp(
  String.raw`(?<![\w.@-])(?:(?:https?://|www\.|[\w.+-]{1,40}@)[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}|(?:[A-Za-z\d-]{1,63}\.){1,4}(?:${DOMAINS}|COM|ORG)\b)(?::\d{1,5})?(?:/(?:[\w/?=&#%+~.-]{0,200}[\w/])?)?(?:'s\b)?`,
  'g',
);
const SIGNS = table({
  '.': 'dot',
  '@': 'at',
  '/': 'slash|forward slash',
  '-': 'dash|hyphen|',
  _: 'underscore|',
  ':': 'colon',
  '?': 'question mark|',
  '=': 'equals|',
  '&': 'and|ampersand|',
  '#': 'hash|',
  '+': 'plus|',
});

/** Whether each character of a text is in an address. */
export function findAddresses(text: string): boolean[] {
  const inAddress = new Array<boolean>(text.length);
  for (const { index, 0: written } of text.matchAll(ADDRESS)) inAddress.fill(true, index, index + written.length);
  return inAddress;
}

export function addressRules(lexicon: Dictionary): Rule[] {
  return [
    rule('(https?)://', ([, scheme = '']) => [
      ...join(spelled(scheme), ['colon slash slash', 'colon double slash', 'colon forward slash forward slash']),
      '',
    ]),
    rule(String.raw`www\.`, () => [...join(['W W W', 'triple W'], 'dot'), '']),
    rule(String.raw`/(?!\w)`, () => ['slash', '']),
    rule(String.raw`\d+`, ([digits = '']) => bareNumber(digits).slice(-6)),
    rule("[a-z]+'s", ([written = '']) => [written.toLowerCase()], 'i'),
    rule('[A-Z]?[a-z]+|[A-Z]+(?![a-z])', ([written = '']) => {
      const word = written.toLowerCase();
      const isListed = lexicon.lookUp(word).length > 0;
      if (word.length === 1) return word === 'a' ? ['a'] : [spelled(word)];
      if (!/[aeiouy]/.test(word)) return [spelled(word)];
      // A short piece is a word in "about-us", and letters in "ac.uk".
      if (word.length > 3 || /^(com|org|net|the|and)$/.test(word)) return [word];
      return isListed ? [word, spelled(word)] : [spelled(word), ...(word.length > 2 ? [word] : [])];
    }),
    rule('.', ([sign = '']) => SIGNS.get(sign) ?? []),
  ];
}
