// Sums of money.

import tables from './abbreviations.json' with { type: 'json' };
import { agreeing, plural, singular } from './agreement.ts';
import {
  cardinal,
  join,
  NUMBER,
  pair,
  quantity,
  SCALE,
  SPACED_THOUSANDS,
  scaled,
  spelled,
  withDecimalPoint,
  year,
} from './numerals.ts';
import { type Rule, rule, table } from './rule.ts';

const currencies = table(tables.currencies);
const SCALES = table({ k: 'thousand|K', m: 'million', b: 'billion', bn: 'billion', mn: 'million', tn: 'trillion' });

export const CURRENCY = `[${[...currencies.keys()].filter((sign) => sign.length === 1).join('')}]`;
const CODE = `(?:${[...currencies.keys()].filter((sign) => sign.length > 1).join('|')})`;
const AMOUNT = String.raw`\d{1,3}(?:\.\d{3})+,\d\d(?!\d)|\d+,\d\d(?!,?\d)|${SPACED_THOUSANDS}|${NUMBER}|\.\d+`;

interface Money {
  sign: string;
  amount: string;
  country?: string;
  upTo?: string;
  scale?: string;
}

function money({ sign, amount: written, country, upTo, scale }: Money, before: string, after: string): string[] {
  const amount = withDecimalPoint(written);
  const [unit = '', cent] = currencies.get(sign)!;
  const namesAfter = (said: string): string[] =>
    agreeing(unit, { amount: said, before, after }).flatMap((name) => [
      name,
      ...(sign === '¥' ? ['yuan'] : []),
      ...(country ? [`${spelled(country)} ${name}`] : []),
    ]);
  const scales = scale ? (SCALES.get(scale.toLowerCase()) ?? [scale.toLowerCase()]) : [''];
  if (upTo) {
    const links = ['to', `${plural(unit)} to`, 'and'];
    return join(quantity(amount).slice(0, 2), links, quantity(upTo).slice(0, 2), scales, namesAfter(upTo));
  }
  if (scale) {
    const bare = /^k$/i.test(scale) ? join(scaled(amount), 'K') : [];
    return [...join(scaled(amount), scales, namesAfter(`${amount} ${scale}`)), ...bare];
  }
  const [whole = '', decimals = '00'] = amount.split('.');
  if (decimals.length !== 2) return join(scaled(amount), namesAfter(amount));
  if (!cent && decimals !== '00') return join(quantity(amount), namesAfter(amount));

  const small = Number(decimals);
  const counts = whole === '1' ? ['one', 'a'] : quantity(whole || '0');
  // "$5 to $10" and "$5 dollars" may name the currency once.
  const unnamed = new RegExp(`^ ((to|or|and) ${CURRENCY}|${singular(unit)})`).test(after) ? quantity(whole) : [];
  if (!cent || small === 0) return [...join(counts, namesAfter(whole)), ...unnamed];
  const cents = agreeing(cent, { amount: String(small), before, after });
  const smalls = join(cardinal(small), [...cents, ...(sign === '£' ? ['P'] : [])]);
  if (Number(whole) === 0) return smalls;
  const wholes = join(counts, [...namesAfter(whole), ...(whole === '1' ? [] : [plural(unit)])]);
  return [
    ...join([...new Set(wholes)].slice(0, 4), [...join('and', smalls), ...cardinal(small), ...smalls]),
    // A shop's price: "one ninety nine, ninety nine".
    ...(/^[1-9]\d[1-9]$/.test(whole) ? join(year(Number(whole)).slice(-1), pair(small)) : []),
    ...join([...quantity(whole).slice(0, 2), ...(whole === '1' ? [`a ${singular(unit)}`] : [])], pair(small)),
  ];
}

export const MONEY_RULES: Rule[] = [
  rule(
    String.raw`(?:(US|HK|NZ|[ACS])?(${CURRENCY})|(${CODE})\.?) ?(${AMOUNT})(?:[-–]${CURRENCY}?(${NUMBER}))?(?:[ -]?(${SCALE}|[bmt]n|(?<=\d)[kKmMB])\b|(?<=£\d+\.\d\d)p\b)?`,
    ([, country, sign, code = '', amount = '', upTo, scale], before, after) =>
      money({ country, sign: sign ?? code, amount, upTo, scale }, before, after),
  ),
  rule(String.raw`(${AMOUNT}) ?(${CURRENCY})(?! ?\d)`, ([, amount = '', sign = ''], before, after) =>
    money({ sign, amount }, before, after),
  ),
  rule(CURRENCY, ([sign = '']) => [singular, plural].map((form) => form(currencies.get(sign)![0]!))),
];
