// How digits and signs are read. Rules are tried in order at each place in the folded text.

import tables from './abbreviations.json' with { type: 'json' };
import {
  bareNumber,
  cardinal,
  digitByDigit,
  fraction,
  join,
  ordinal,
  pair,
  pluralised,
  quantity,
  year,
} from './numerals.ts';

export interface Rule {
  /** Sticky. */
  pattern: RegExp;
  /** None: the rule does not apply after all. */
  read(groups: string[], before: string, after: string): string[];
}

export function rule(source: string, read: Rule['read'], flags = ''): Rule {
  return { pattern: new RegExp(source, `y${flags}`), read };
}

export function table(entries: Record<string, string>): Map<string, string[]> {
  return new Map(Object.entries(entries).map(([key, readings]) => [key, readings.split('|')]));
}

const units = table(tables.units);
const currencies = table(tables.currencies);
const symbols = table(tables.symbols);

const NUMBER = String.raw`(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|[1-9]\d?(?:,\d\d)+,\d{3}|[1-9]\d{0,2}(?: 000)(?: \d{3})*(?!\d)|\d+)(?:\.\d+)?`;
const CURRENCY = `[${[...currencies.keys()].join('')}]`;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const MONTH = `(?:${MONTHS.flatMap((month) => [month, `${month.slice(0, 3)}\\.?`]).join('|')}|sept\\.?)`;
const SCALES = table({ k: 'thousand|K', m: 'million', b: 'billion', bn: 'billion' });
const MERIDIEM = String.raw`[ap]\.?m\b`;

function money([, country = '', sign = '', amount = '', upTo, scale]: string[]): string[] {
  const [one = '', many = '', cent = '', cents = ''] = currencies.get(sign)!;
  const names = (name: string): string[] => [
    name,
    ...(sign === '¥' ? ['yuan'] : []),
    ...(country ? [`${[...country].join(' ')} ${name}`] : []),
  ];
  const scales = scale ? (SCALES.get(scale.toLowerCase()) ?? [scale.toLowerCase()]) : [''];
  if (upTo) return join(quantity(amount).slice(0, 2), ['to', `${many} to`], quantity(upTo).slice(0, 2), scales, many);
  const [whole = '', decimals = '00'] = amount.split('.');
  // The singular is right before a noun: "a $5 bill".
  if (scale || decimals.length !== 2 || !cent) return join(quantity(amount), scales, [...names(many), one]);
  const wholes = join(quantity(whole), whole === '1' ? names(one) : names(many));
  const small = Number(decimals);
  if (small === 0) return [...wholes, ...(whole === '1' ? [`a ${one}`] : join(quantity(whole), one))];
  const smalls = join(cardinal(small), [small === 1 ? cent : cents, ...(sign === '£' ? ['P'] : [])]);
  if (Number(whole) === 0) return smalls;
  const bare = [...quantity(whole).slice(0, 2), ...(whole === '1' ? [`a ${one}`] : [])];
  return [...join(wholes, ['and', ''], smalls), ...join(wholes, cardinal(small)), ...join(bare, pair(small))];
}

function time([, hours = '', minutes = '', seconds]: string[]): string[] {
  const [hour, minute] = [Number(hours), Number(minutes)];
  const face = (value: number): string[] => cardinal(value % 12 || 12);
  const named = [...cardinal(hour), ...(hours.startsWith('0') ? [pair(hour)] : []), ...face(hour)];
  if (seconds) {
    const spans = join(
      cardinal(hour),
      'hours',
      cardinal(minute),
      'minutes',
      ['and', ''],
      cardinal(+seconds),
      'seconds',
    );
    return [...join(named, pair(minute), [pair(+seconds), `and ${cardinal(+seconds)[0]} seconds`]), ...spans];
  }
  if (minute === 0) {
    const noon = hour % 12 ? [] : hour === 12 ? ['noon', 'twelve noon'] : ['midnight'];
    return [...join(face(hour), ["o'clock", '']), ...join(named, ['hundred', '']), ...noon];
  }
  const gap = Math.min(minute, 60 - minute);
  const gaps = gap === 30 ? ['half'] : gap === 15 ? ['quarter', 'a quarter'] : gap % 5 ? [] : cardinal(gap);
  const relative = minute <= 30 ? join(gaps, 'past', face(hour)) : join(gaps, 'to', face(hour + 1));
  return [...join(named, pair(minute)), ...relative];
}

/** None unless the month and day can be. */
function date(month: number, day: number, written?: string): string[] {
  const name = MONTHS[month - 1];
  if (!name || day < 1 || day > 31) return [];
  const days = [...join(name, ['', 'the'], ordinal(day)), ...join(['the', ''], ordinal(day), 'of', name)];
  if (written === undefined) return days;
  const value = Number(written);
  return join(days, written.length === 4 ? year(value).slice(0, 3) : [pair(value), ...year(2000 + value).slice(0, 1)]);
}

function unit([written = '', area, name = '', power]: string[], before: string): string[] {
  const key = name.replace(' ', '');
  const found = units.get(key) ?? (key.length > 1 ? units.get(key.toLowerCase()) : undefined);
  if (!found) return [];
  const [one = '', many = '', ...others] = found;
  // The singular is right before a noun too: "a 5 km race".
  const names = /(?<![\d.,])1 ?$|-$/.test(before) ? [one, ...others] : [many, one, ...others];
  if (!area && !power) return names;
  const cubic = /[3³]$/.test(written);
  return [...join(cubic ? 'cubic' : 'square', names), ...join(names, cubic ? 'cubed' : 'squared')];
}

function slashed([, top = '', bottom = '']: string[], before: string): string[] {
  const [a, b] = [Number(top), Number(bottom)];
  const listed = join(cardinal(a).slice(0, 1), cardinal(b).slice(0, 1));
  if (a >= b) return [...listed, ...fraction(a, b), ...date(a, b), ...date(b, a)];
  if (/\d[ -]+$/.test(before)) return join(['and', ''], fraction(a, b));
  return [...fraction(a, b), ...(b > 8 ? [...listed, ...date(a, b), ...date(b, a)] : [])];
}

function phoneNumber([written = '']: string[]): string[] {
  const digits = digitByDigit(written.replace(/\D/g, ''));
  const doubled = digits.map((reading) => reading.replace(/\b(\w+) \1\b/g, 'double $1'));
  const tollFree = digits.map((reading) => reading.replace(/^((one )?eight) (zero zero|oh oh)/, '$1 hundred'));
  const [, from, to] = /^(\d{3})-(\d{4})$/.exec(written) ?? [];
  const range = from && to ? join(cardinal(+from), 'to', cardinal(+to)) : [];
  return join(written.startsWith('+') ? ['plus', ''] : '', [...digits, ...doubled, ...tollFree, ...range]);
}

export const NUMBER_RULES: Rule[] = [
  rule(
    String.raw`(US|HK|NZ|[ACS])?(${CURRENCY}) ?(${NUMBER}|\.\d+)(?: ?[-–] ?${CURRENCY}?(${NUMBER}))?(?:[ -]?([Tt]housand|(?:[Mm]|[Bb]|[Tt]r)illion|bn|(?<=\d)[kKmMB])\b)?`,
    money,
  ),
  rule(String.raw`(\d+(?:[.,]\d\d)?) ?(${CURRENCY})(?!\d)`, ([, amount = '', sign = '']) =>
    money(['', '', sign, amount.replace(',', '.')]),
  ),
  rule(String.raw`(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)`, ([, y, , m, d]) => date(Number(m), Number(d), y)),
  rule(String.raw`(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)`, ([, a, , b, y]) => [
    ...date(Number(a), Number(b), y),
    ...date(Number(b), Number(a), y),
  ]),
  rule(
    String.raw`(?:\+\d{1,3}[ -]?|1-)?(?:\(\d{3}\) ?|\d{3}[-.])?\d{3}-\d{4}(?!\d)|(?:\+\d{1,3}|0\d{2,4})(?:[ -]\d{2,6}){2,4}(?!\d)`,
    phoneNumber,
  ),
  rule(String.raw`([01]?\d|2[0-4]):([0-5]\d)(?::([0-5]\d))?(?!\d)`, time),
  rule(String.raw`(1[0-2]|0?\d)\.([0-5]\d)(?= ?${MERIDIEM})`, time, 'i'),
  rule(
    String.raw`(?<=\d ?)(?:([ap])\.m\b\.?|([ap])m\b)`,
    ([, dotted, plain]) => [`${(dotted ?? plain)!.toUpperCase()} M`],
    'i',
  ),
  rule(String.raw`(\d{1,3})' ?(\d\d?)(?:"|”|″|'')?|(\d{1,3})′ ?(\d\d?)″`, ([, ...groups]) => {
    const [feet = [], inches = []] = groups.filter(Boolean).map((value) => cardinal(Number(value)));
    return [...join(feet, ['feet', 'foot'], inches, ['inches', '']), ...join(feet, inches)];
  }),
  rule(String.raw`(\d{1,4})/(\d{1,4})(?:st|nd|rd|th)?s?(?![\d/a-z])`, slashed),
  rule(
    String.raw`(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?:st|nd|rd|th)\b`,
    ([, digits = ''], before, after) => {
      const needsThe = new RegExp(`\\b${MONTH} $`, 'i').test(before);
      const needsOf = new RegExp(`^ ${MONTH}(?![a-z])`, 'i').test(after);
      const article = needsThe || (needsOf && !/\bthe $/i.test(before)) ? ['', 'the'] : '';
      return join(article, ordinal(Number(digits.replaceAll(',', ''))), needsOf ? ['of', ''] : '');
    },
    'i',
  ),
  rule(String.raw`'?(\d{1,3}0)'?s\b`, ([, digits = '']) => [
    ...year(Number(digits)).slice(0, 1).map(pluralised),
    ...(digits === '100' ? ['hundreds'] : digits === '1000' ? ['thousands'] : []),
    ...(digits.length < 4 ? join(cardinal(Number(digits)), 'seconds') : []),
  ]),
  rule(
    String.raw`(?<=\b${MONTH} )(3[01]|[12]\d|0?[1-9])(?![\d:]|[.,]\d)`,
    ([day]) => [...join(['', 'the'], ordinal(Number(day))), ...cardinal(Number(day))],
    'i',
  ),
  rule(
    String.raw`(3[01]|[12]\d|0?[1-9])(?= ${MONTH}(?![a-z]))`,
    ([day]) => [...join(['the', ''], ordinal(Number(day)), ['of', '']), ...cardinal(Number(day))],
    'i',
  ),
  rule(String.raw`\d{1,3}(?:\.\d{1,3}){2,3}(?!\d)`, ([written = '']) =>
    ['point', 'dot'].map((dot) =>
      written
        .split('.')
        .map((part) => quantity(part)[0])
        .join(` ${dot} `),
    ),
  ),
  rule(String.raw`(?<=\d ?)[-−*/](?= ?\(?\d[\d\s.+*/×÷−()-]{0,40}=)`, ([sign = '']) =>
    sign.includes('*') ? ['times'] : sign.includes('/') ? ['divided by', 'over'] : ['minus', 'take away'],
  ),
  // A dash between numbers is a range, or a score, which is read without it.
  rule(String.raw`(?<=\d(?:%|st|nd|rd|th)?)[-–](${NUMBER})(?![\d:/]|st|nd|rd|th|'?s\b)`, ([, number = '']) =>
    join(['to', 'through', ''], [...bareNumber(number).slice(0, 4), ...(number === '0' ? ['nil', 'nothing'] : [])]),
  ),
  rule(String.raw`(?<=\d(?:%|st|nd|rd|th|s| ?[ap]\.?m\.?)? ?)[-–](?= ?\d)(?<! -(?=\d))`, (_, __, after) =>
    /^\d+\/\d/.test(after) ? [] : ['to', 'through', 'until'],
  ),
  rule(String.raw`(?<=\d):(?=\d)`, () => ['to']),
  rule(String.raw`(?<![\w)%-])[-–](?=${CURRENCY}?\.?\d)`, () => ['minus', 'negative']),
  rule(String.raw`(?<=\d ?)[x*](?= ?\d)|(?<=\d)x\b`, () => ['times', 'by', 'X']),
  rule(String.raw`(?<![\w.])\.\d+`, ([written = '']) => quantity(written)),
  rule(NUMBER, ([written = '']) => bareNumber(written)),
  rule(String.raw`(?<=\d[ -]?)(sq\.? ?)?(km/h|m/s|° ?[CFNSEW]|[A-Za-zµ]{1,4}|[°¢])([²³]|(?<=m)[23])?(?![\w'])`, unit),
  rule(String.raw`(?<=\d ?)in(?=\.? ?(?:long|wide|tall|high|deep|thick)\b|\. [a-z])|(?<=\d)in\b|(?<=\d)″`, () => [
    'inches',
    'inch',
  ]),
  rule(String.raw`(?<=\d|\b[a-z])[²³]`, ([power]) => [power === '²' ? 'squared' : 'cubed']),
  rule(String.raw`(?<=\d ?(?:[a-z]{1,3})?)/(?=[a-z])`, () => ['per', 'a', 'an']),
  rule(String.raw`#(?= ?\d)`, () => ['number']),
  rule('#(?=[A-Za-z])', () => ['hashtag', 'hash']),
  rule(String.raw`~(?= ?${CURRENCY}?\d)`, () => ['about', 'approximately', 'around']),
  rule(String.raw`(?<=\d| )[<>](?= |\d)`, ([sign]) =>
    join(['', 'is'], sign === '<' ? 'less' : ['greater', 'more'], 'than'),
  ),
  rule(CURRENCY, ([sign = '']) => currencies.get(sign)!.slice(0, 2)),
  rule(`[${[...symbols.keys()].join('')}]`, ([sign = '']) => symbols.get(sign)!),
];
