// Units, and the signs that stand between numbers and words.

import tables from './abbreviations.json' with { type: 'json' };
import { CURRENCY } from './numbers.ts';
import { cardinal, join, ordinal } from './numerals.ts';
import { type Rule, rule, table } from './rule.ts';

const units = table(tables.units);
const symbols = table(tables.symbols);
const RAISED_DIGITS = '⁰¹²³⁴⁵⁶⁷⁸⁹';
/** Units that are no word and no letter, and so are read as units wherever they stand. */
const UNMISTAKABLE = /^(kms?|cm|kgs?|mg|ml|lbs?|oz|hrs?|mph|kph|km\/hr?|° ?[CF]|kwh|kcal)$/i;
/** With a capital these are no units: "In 2015 Ms Lee". */
const NAMES = /^(Ms|Cal|Min|Mi|Ha|Gal)$/;
/** A number, with any short unit or ending. */
const AMOUNT = String.raw`\d(?: ?(?:%|°[CF]?|[ap]\.?m\.?|[a-z]{1,3}))?`;
const OPERAND = String.raw`(?:\d|\)|\b[a-z])`;

/** In "10%-20%" and "5 km to 8 km", the unit may be said once. */
function orUnread(readings: string[], written: string, after: string): string[] {
  const [range] = /^ ?(?:[-–~]|to|and|or) ?-?[\d.,]+ ?/.exec(after) ?? [];
  return range && after.startsWith(written, range.length) ? [...readings, ''] : readings;
}

function unit([written = '', area, name = '', power]: string[], before: string, after: string): string[] {
  const key = name.replace(/[ .]/g, '');
  const found = units.get(key) ?? (key.length > 1 && !NAMES.test(key) ? units.get(key.toLowerCase()) : undefined);
  if (!found || !(/\d[ -]?$|\d ?[a-z]*\/$/.test(before) || UNMISTAKABLE.test(name) || area)) return [];
  const [one = '', many = '', ...others] = found;
  // The singular is right before a noun too: "a 5 km race".
  const names = /(?<![\d.,])1 ?$|[-/]$/.test(before) ? [one, ...others] : [many, one, ...others];
  if (!area && !power) return orUnread(names, written, after);
  const [adjective, participle] = /[3³]$/.test(written) ? ['cubic', 'cubed'] : ['square', 'squared'];
  return [...join(adjective, names.slice(0, 2)), ...join(names.slice(0, 2), participle)];
}

function power(value: number): string[] {
  const named = value === 2 ? ['squared'] : value === 3 ? ['cubed'] : [];
  return [...named, ...join('to the power of', cardinal(value)), ...join('to the', ordinal(value), ['', 'power'])];
}

/** A dash between numbers is a minus in a sum, and otherwise a range or a score. */
function dash(_: string[], before: string, after: string): string[] {
  const minus = ['minus', 'take away'];
  if (/^[^a-z]*(\b[a-z]\b[^a-z]*)*(=|\bequals\b)/.test(after.split(/[,;]|\. /)[0]!)) return minus;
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
  rule(
    String.raw`(?<![A-Za-z'])(sq\.? ?)?(km/hr?|m/s|[mk]\.p\.h\.?|° ?[CFNSEW]|[A-Za-zµ]{1,4}|[°¢])([²³]|(?<=m)[23])?(?![\w'])`,
    unit,
  ),
  rule(
    String.raw`(?<=\d ?)in(?=\.? ?(?:long|wide|tall|high|deep|thick)\b|\.)|(?<=\d|ft\.? \d\d? )in\b|(?<=\d)″`,
    (_, before) => ['inches', 'inch', ...(before.endsWith(' ') ? ['in'] : [])],
  ),
  rule(String.raw`(?<=\d)["”]`, (_, before) => (/^[^"“]*$/.test(before) ? ['inch', 'inches', ''] : [])),
  rule('%', ([sign = ''], _, after) => orUnread(['percent'], sign, after)),
  rule(String.raw`(?<=${OPERAND} ?)\^ ?(\d{1,2})`, ([, digits]) => power(Number(digits))),
  // After a word, a raised digit is a footnote's mark.
  rule(`(?<=${OPERAND})[${RAISED_DIGITS}]{1,2}`, ([raised = '']) =>
    power(Number([...raised].map((digit) => RAISED_DIGITS.indexOf(digit)).join(''))),
  ),

  rule(
    String.raw`(?<=(?:${AMOUNT}|${OPERAND}) ?)(?<! (?=.\d))[-–](?= ?(?:\(?${CURRENCY}?\d|[a-z]\b))`,
    (groups, before, after) => (/^[a-z]/.test(after) && !after.includes('=') ? [] : dash(groups, before, after)),
  ),
  rule(String.raw`(?<=\d ?)~(?= ?\d)|(?<=[A-Za-z])–(?=[A-Z])|(?<=\bA)-(?=Z\b)|(?<=\d):(?=\d)`, () => ['to', '']),
  rule(String.raw`(?<![\w)%-])[-–](?=${CURRENCY}?\.?\d)`, () => ['minus', 'negative']),
  rule(String.raw`(?<=\b[A-D])[-–](?=[.,;)]| [a-z]|$)`, () => ['minus', '']),
  rule(String.raw`(?<=\d ?)[x*](?= ?\d)|(?<=\d)x\b`, () => ['times', 'by', 'X']),
  rule(String.raw`(?<=\d ?)/(?= ?\d)`, () => ['divided by', 'over', 'slash', '']),
  rule(String.raw`(?<=\d ?[a-z]*)/(?=[a-z])`, () => ['per', 'a', 'an']),
  rule(String.raw`(?<=\b[A-G])#`, () => ['sharp']),
  rule(String.raw`#(?= ?\d)`, () => ['number']),
  rule('#(?=[A-Za-z])', () => ['hashtag', 'hash']),
  rule(String.raw`~(?= ?${CURRENCY}?\d)`, () => ['about', 'approximately', 'around']),
  rule(String.raw`(?<=\d| |^)[<>](?= |\d)|(?<=(?<![<\w/])[a-z])[<>](?=\d)`, ([sign]) =>
    join(['', 'is'], sign === '<' ? 'less' : ['greater', 'more'], 'than'),
  ),
  rule(`[${[...symbols.keys()].join('')}]`, ([sign = '']) => symbols.get(sign)!),
];
