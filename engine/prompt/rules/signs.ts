// The signs that stand between numbers and words.

import { RAISED_DIGITS } from '../text/characters.ts';
import tables from './abbreviations.json' with { type: 'json' };
import { CURRENCY } from './money.ts';
import { cardinal, join, ordinal, spelled } from './numerals.ts';
import { type Rule, rule, table } from './rule.ts';

const symbols = table(tables.symbols);
/** A number, with any short unit or ending. */
const AMOUNT = String.raw`\d(?: ?(?:%|°[CF]?|[ap]\.?m\.?|[a-z]{1,3}))?`;
const OPERAND = String.raw`(?:[\d)π${RAISED_DIGITS}]|(?<![A-Za-z'])[A-Za-z])`;
/** What a length may end with, before the x of a size. */
const LENGTH = String.raw`\d ?(?:[cmk]?m|ft|in|yd|px|feet|foot|inch(?:es)?|(?:centi)?met(?:er|re)s?|["”″'′]{1,2})?\.?`;

/** `exponent` is a number or a letter, after any minus sign. */
function power(exponent: string): string[] {
  const [, minus, name = ''] = /^([-−])?(.+)$/.exec(exponent)!;
  if (!/\d/.test(name)) return join(['to the power of', 'to the power', 'to the'], minus ? 'minus' : '', spelled(name));
  const value = Number(name);
  const signs = minus ? ['minus', 'negative'] : [''];
  const named = minus ? [] : value === 2 ? ['squared'] : value === 3 ? ['cubed'] : [];
  return [
    ...named,
    ...join(['to the power of', 'to the power', 'to the'], signs, cardinal(value).slice(0, 1)),
    ...join('to the', signs, ordinal(value).slice(0, 1), ['', 'power']),
  ];
}

/** A raised number is a power in a formula, and a footnote's mark after a word. */
function raised([written = '']: string[], before: string, after: string): string[] {
  const exponent = [...written].map((sign) => ({ '⁻': '-', ⁿ: 'n' })[sign] ?? RAISED_DIGITS.indexOf(sign)).join('');
  const isFormula =
    /((?<!\d{3})\d|[^a-z]{2}\)|\b[a-z]\)|π|(?<![a-z'])([a-z]|[^\Waeiouy]{2,3}|sin|cos|tan)|[=+] ?[a-z]{2})$/i.test(
      before,
    );
  // An ion's charge: "Ca²⁺".
  if (/[A-Z][a-z]?\d?$/.test(before) && /^\+(?! ?[\w(])|^\+ [a-z]{2}/.test(after) && /^\d$/.test(exponent))
    return cardinal(Number(exponent));
  if (isFormula || /^ ?[=+×÷−]/.test(after) || /\D/.test(exponent)) return power(exponent);
  return [
    ...cardinal(Number(exponent)).slice(0, 1),
    ...(/[a-z\d]$/i.test(before) ? power(exponent).slice(0, 1) : []),
    '',
  ];
}

/** A dash between numbers is a minus in a sum, and otherwise a range or a score. */
function dash(_: string[], before: string, after: string): string[] {
  const minus = ['minus', 'take away', 'subtract'];
  if (/^[^a-z]*(\b[a-z]\b[^a-z]*)*(=|\bequals\b)/.test(after.split(/[,;]|\. /)[0]!)) return minus;
  if (/((?<![A-Za-z])[xyn]|(?<![A-Za-z])[a-z][²³]) ?$/.test(before)) return minus;
  if (!/\d/.test(before.slice(-6)) || /^\d+\/\d/.test(after)) return [];
  return [
    'to',
    'through',
    'until',
    ...(/\bbetween \S+ ?$/i.test(before) ? ['and'] : []),
    ...(before.endsWith(' ') ? minus : []),
    '',
  ];
}

export const SIGN_RULES: Rule[] = [
  rule(String.raw`(?<=[\w)π] ?)\^ ?[({]?([-−]?(?:\d{1,3}|[a-z]\b))`, ([, exponent = '']) => power(exponent)),
  rule(`⁻?(?:[${RAISED_DIGITS}]{1,3}|ⁿ)`, raised),
  rule('→|[-=]{1,2}>', () => ['to', 'becomes', '']),
  rule(
    String.raw`(?<=(?:${AMOUNT}|${OPERAND}) ?)(?<! (?=.\d))[-–](?= ?(?:\(?${CURRENCY}?\d|[a-z]\b))`,
    (groups, before, after) => (/^[a-z]/.test(after) && !after.includes('=') ? [] : dash(groups, before, after)),
  ),
  rule(String.raw`(?<=\d ?)~(?= ?\d)|(?<=[A-Za-z])–(?=[A-Z])|(?<=\bA)-(?=Z\b)|(?<=\d):(?=\d)`, () => ['to', '']),
  rule(String.raw`(?<![\w)%-])[-–](?=${CURRENCY}?\.?\d)`, () => ['minus', 'negative']),
  rule(String.raw`(?<=\b[A-D])[-–](?=[.,;)]| [a-z]|$)`, () => ['minus', '']),
  rule(String.raw`(?<=${LENGTH} ?)[xX*](?= ?[\d(])|(?<=\d)x\b(?! ?[-–−+=/)²³^])`, () => [
    'times',
    'by',
    'multiplied by',
    'X',
  ]),
  rule(String.raw`(?<=\d ?)·(?= ?\d)`, () => ['point', 'times', '']),
  // One amount in two units: "225g/8oz", "200°C/400°F".
  rule(String.raw`(?<=\d ?(?:[a-z]{1,4}|°?[CF])(?: fan)? ?)/(?= ?[\d.]+ ?(?:[a-z]|°|[CF]\b))`, () => [
    'or',
    'per',
    'divided by',
    'over',
    'slash',
    '',
  ]),
  rule(String.raw`(?<=${OPERAND} ?)/(?= ?\(?\d)`, () => ['divided by', 'over', 'out of', 'slash', '']),
  rule(String.raw`(?<=\b[fg])\((?=\w\))`, () => ['of', '']),
  rule(String.raw`(?<=[\d)])\((?=\w{1,3} ?[-–−+])`, () => ['times', '']),
  rule(String.raw`(?<=\d ?[a-z]*)/(?=[a-z])`, () => ['per', 'a', 'an']),
  rule(String.raw`(?<=[A-Za-z])/(?=(?:hour|minute|second|day|night|week|month|year|person|kg|hr|min)\b)`, () => [
    'per',
    'a',
    'an',
    'or',
    'slash',
    '',
  ]),
  rule('(?<=[A-Za-z]\\.? ?)/(?= ?[A-Za-z])', () => ['or', 'slash', '']),
  // Between words, a sign is as likely to be layout: "big = large", "Home > News".
  rule("(?<=[A-Za-z'][A-Za-z] ?)=(?= ?(?:[A-Za-z]{3}|[A-Za-z]{1,2} [a-z]{2}))", () => ['equals', 'means', 'is', '']),
  rule('(?<=[A-Za-z]{2}[.,!?]? )[<>](?= [A-Za-z]{2})', ([sign = '']) => [...symbols.get(sign)!, '']),
  rule(String.raw`\+(?<=\d\+)(?! ?[\d_(]| ?[a-z]\b)`, () => ['plus', 'and over', 'and up', 'or more']),
  rule(String.raw`\+(?<=\d ?\+)(?= ?[\d_])`, () => [...symbols.get('+')!, 'add']),
  rule(String.raw`(?<=A)☆(s\b)?`, ([, plural]) => [plural ? 'stars' : 'star']),
  rule(String.raw`(?<=\b[A-G])#`, () => ['sharp']),
  rule(String.raw`#(?= ?\d)`, () => ['number']),
  rule('#(?=[A-Za-z])', () => ['hashtag', 'hash']),
  rule(String.raw`~(?= ?${CURRENCY}?\d)`, () => ['about', 'approximately', 'around']),
  rule(String.raw`(?<=\d| |^)[<>](?= |\d)|(?<=(?<![<\w/])[a-z])[<>](?=\d)`, ([sign = '']) => symbols.get(sign)!),
  rule(`(?![<>])[${[...symbols.keys()].join('')}]`, ([sign = '']) => symbols.get(sign)!),
];
