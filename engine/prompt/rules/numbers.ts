// Money, fractions, ordinals and other numbers.

import tables from './abbreviations.json' with { type: 'json' };
import { date } from './calendar.ts';
import { bareNumber, cardinal, digitByDigit, fraction, join, ordinal, pair, pluralised, quantity } from './numerals.ts';
import { type Rule, rule, table } from './rule.ts';

const currencies = table(tables.currencies);
const SCALES = table({ k: 'thousand|K', m: 'million', b: 'billion', bn: 'billion' });

export const CURRENCY = `[${[...currencies.keys()].join('')}]`;
const SCALE = '(?:[Hh]undred|[Tt]housand|(?:[Mm]|[Bb]|[Tt]r)illion)';
// With commas in the Western or the Indian way, or with spaces where it could not be two numbers.
const NUMBER = String.raw`(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|[1-9]\d?(?:,\d\d)+,\d{3}|[1-9]\d{0,2}(?:(?: \d{3}){2,}| 0\d\d)(?!\d)|\d+)(?:\.\d+)?`;

/** Before "million", 1 is also "a", and 2.5 "two and a half". */
function scaled(amount: string): string[] {
  const [, whole] = /^([1-9]\d?)\.5$/.exec(amount) ?? [];
  return [
    ...quantity(amount),
    ...(amount === '1' ? ['a'] : amount === '0.5' ? ['half a'] : whole ? join(quantity(whole), 'and a half') : []),
  ];
}

function money([, country = '', sign = '', amount = '', upTo, scale]: string[], _ = '', after = ''): string[] {
  const [one = '', many = '', cent = '', cents = ''] = currencies.get(sign)!;
  const names = (name: string): string[] => [
    name,
    ...(sign === '¥' ? ['yuan'] : []),
    ...(country ? [`${[...country].join(' ')} ${name}`] : []),
  ];
  const scales = scale ? (SCALES.get(scale.toLowerCase()) ?? [scale.toLowerCase()]) : [''];
  if (upTo)
    return join(quantity(amount).slice(0, 2), ['to', `${many} to`, 'and'], quantity(upTo).slice(0, 2), scales, many);
  const [whole = '', decimals = '00'] = amount.split('.');
  // The singular is right before a noun: "a $5 bill".
  if (scale || decimals.length !== 2 || !cent)
    return join(scale ? scaled(amount) : quantity(amount), scales, [...names(many), one]);

  const small = Number(decimals);
  const wholes = whole === '1' ? [...join('one', names(one)), `a ${one}`] : join(quantity(whole), names(many));
  // "$5 to $10" may name the currency once.
  const unnamed = new RegExp(`^ (to|or|and) ${CURRENCY}`).test(after) ? quantity(whole) : [];
  if (small === 0) return [...wholes, ...join(quantity(whole), one), ...unnamed];
  const smalls = join(cardinal(small), [small === 1 ? cent : cents, ...(sign === '£' ? ['P'] : [])]);
  if (Number(whole) === 0) return smalls;
  const endings = [...join('and', smalls), ...cardinal(small), ...smalls];
  return [
    ...join(wholes.slice(0, 4), endings),
    ...join([...quantity(whole).slice(0, 2), ...(whole === '1' ? [`a ${one}`] : [])], pair(small)),
  ];
}

function slashed([, top = '', bottom = '']: string[], before: string): string[] {
  const [a, b] = [Number(top), Number(bottom)];
  const listed = join(cardinal(a).slice(0, 1), cardinal(b).slice(0, 1));
  if (a >= b) return [...listed, ...fraction(a, b), ...date(a, b), ...date(b, a)];
  if (/\d[ -]+$/.test(before)) return join(['and', ''], fraction(a, b));
  return [...fraction(a, b), ...(b > 8 || /\bon $/i.test(before) ? [...listed, ...date(a, b), ...date(b, a)] : [])];
}

function phoneNumber([written = '']: string[]): string[] {
  const digits = digitByDigit(written.replace(/\D/g, ''));
  const doubled = digits.map((reading) => reading.replace(/\b(\w+) \1\b/g, 'double $1'));
  const tollFree = digits.map((reading) => reading.replace(/^((one )?eight) (zero zero|oh oh)/, '$1 hundred'));
  const [, from, to] = /^(\d{3})-(\d{4})$/.exec(written) ?? [];
  const range = from && to ? join(cardinal(Number(from)), 'to', cardinal(Number(to))) : [];
  return join(written.startsWith('+') ? ['plus', ''] : '', [...digits, ...doubled, ...tollFree, ...range]);
}

/** "1960s", "747s", and "5s", which may be seconds. */
function plural([, digits = '']: string[]): string[] {
  const plurals = bareNumber(digits)
    .slice(0, digits.length < 4 ? 3 : 1)
    .map(pluralised);
  const seconds = digits.length < 4 ? join(cardinal(Number(digits)).slice(0, 2), 'seconds') : [];
  return [...plurals, ...(digits === '100' ? ['hundreds'] : digits === '1000' ? ['thousands'] : []), ...seconds];
}

export const NUMBER_RULES: Rule[] = [
  rule(
    String.raw`(US|HK|NZ|[ACS])?(${CURRENCY}) ?(${NUMBER}|\.\d+)(?:[-–]${CURRENCY}?(${NUMBER}))?(?:[ -]?(${SCALE}|bn|(?<=\d)[kKmMB])\b)?`,
    money,
  ),
  rule(String.raw`(\d+(?:[.,]\d\d)?) ?(${CURRENCY})(?!\d)`, ([, amount = '', sign = '']) =>
    money(['', '', sign, amount.replace(',', '.')]),
  ),
  rule(CURRENCY, ([sign = '']) => currencies.get(sign)!.slice(0, 2)),
  rule(
    String.raw`(?:\+\d{1,3}[ -]?|1-)?(?:\(\d{3}\) ?|\d{3}[-.])?\d{3}-\d{4}(?!\d)|(?:\+\d{1,3}|0\d{2,4})(?:[ -]\d{2,6}){2,4}(?!\d)`,
    phoneNumber,
  ),
  rule(String.raw`(\d{1,3})['′] ?(\d\d?)(?:"|”|″|'')?`, ([, ...lengths]) => {
    const [feet = [], inches = []] = lengths.map((value) => cardinal(Number(value)));
    return [...join(feet, ['feet', 'foot'], inches, ['inches', '']), ...join(feet, inches)];
  }),
  rule(String.raw`(\d{1,4})/(\d{1,4})(?:st|nd|rd|th)?s?(?![\d/a-z])`, slashed),
  rule(
    String.raw`(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?:st|nd|rd|th)\b`,
    ([, digits = '']) => ordinal(Number(digits.replaceAll(',', ''))),
    'i',
  ),
  rule(String.raw`'?(\d{1,4})'?s\b`, plural),
  rule(String.raw`'(\d\d)\b(?!')`, ([, digits]) => [pair(Number(digits))]),
  rule(String.raw`\d{1,3}(?:\.\d{1,3}){2,3}(?!\d)`, ([written = '']) =>
    ['point', 'dot'].map((dot) =>
      written
        .split('.')
        .map((part) => quantity(part)[0])
        .join(` ${dot} `),
    ),
  ),
  rule(String.raw`(?<![\w.])\.\d+`, ([written = '']) => quantity(written)),
  rule(`${NUMBER}(?= ${SCALE})`, ([written = '']) => scaled(written)),
  rule(NUMBER, ([written = ''], before) => [
    ...bareNumber(written),
    ...(written === '0' && /\d[-–:]$/.test(before) ? ['nil', 'nothing'] : []),
  ]),
];
