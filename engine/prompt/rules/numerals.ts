// The ways of saying a number. Each function gives every right reading, the most usual first.

import { toCardinal, toOrdinal } from 'n2words/en-US';
import { MAX_NUMBER_DIGITS } from '../../../shared/limits.ts';
import { Problem, quote } from '../../../shared/problem.ts';
import { isIn, lastWord } from '../word-classes.ts';

const LONGEST_CARDINAL_DIGITS = 15;

export const SCALE = '(?:[Hh]undred|[Tt]housand|(?:[Mm]|[Bb]|[Tt]r)illion)';
/** British schoolbooks write "12 500", which may also be two numbers. */
export const SPACED_THOUSANDS = String.raw`(?<!\d )[1-9]\d{0,2} [1-9]\d\d(?!\w| \d|[.,:/]\d)`;
/** With commas in the Western or the Indian way, or with spaces where it could not be two numbers. */
export const NUMBER = String.raw`(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|[1-9]\d?(?:,\d\d)+,\d{3}|(?:(?<!\d )[1-9]\d?(?: \d{3}){2,}|[1-9]\d{0,2}(?: \d{3}){0,3} 0\d\d)(?!\d)|\d+)(?:\.\d+)?`;

/** Letters, said by their names. */
export function spelled(letters: string): string {
  return [...letters.toUpperCase()].join(' ');
}

/** Every way of taking one reading from each list in turn. */
export function join(...lists: (string | readonly string[])[]): string[] {
  return lists.reduce<string[]>(
    (heads, list) => heads.flatMap((head) => [list].flat().map((tail) => `${head} ${tail}`.trim())),
    [''],
  );
}

function plain(value: number): string {
  return toCardinal(value).replaceAll('-', ' ');
}

/** "one hundred five" also as "one hundred and five" and "a hundred and five". */
function withVariants(words: string): string[] {
  const british = words
    .replace(/hundred (?!thousand|\w+illion)/g, 'hundred and ')
    .replace(/(thousand|illion) (?!.*(hundred|thousand|illion))/, '$1 and ');
  const readings = [...new Set([words, british])];
  // Nobody says "a thousand nine hundred".
  return /^one (hundred|(thousand|\w+illion)(?!.*hundred))/.test(words)
    ? [...readings, ...readings.map((reading) => reading.replace('one', 'a'))]
    : readings;
}

/** "The 100 days" are "the hundred days": a determiner takes the place of the number's own "a". */
export function afterDeterminer(readings: string[], before: string): string[] {
  const article = /^a (?=hundred|thousand|\w+illion)/;
  if (!readings.some((reading) => article.test(reading))) return readings;
  if (!isIn('determiners', lastWord(before))) return readings;
  return readings.flatMap((reading) => (article.test(reading) ? [reading.replace(article, ''), reading] : [reading]));
}

export function cardinal(value: number): string[] {
  const inHundreds = value > 1000 && value < 10_000 && value % 1000 >= 100;
  const hundreds = `${plain(Math.floor(value / 100))} hundred${value % 100 ? ` ${plain(value % 100)}` : ''}`;
  return [...withVariants(plain(value)), ...(inHundreds ? withVariants(hundreds) : [])];
}

export function ordinal(value: number): string[] {
  return value ? withVariants(toOrdinal(value).replaceAll('-', ' ')) : ['zeroth'];
}

export function digitByDigit(digits: string): string[] {
  if (digits.length > MAX_NUMBER_DIGITS) {
    throw new Problem('prompt_too_long', `The number ${quote(digits)} has more than ${MAX_NUMBER_DIGITS} digits.`);
  }
  const words = [...digits].map((digit) => plain(Number(digit))).join(' ');
  return [words, words.replaceAll('zero', 'oh')];
}

/** "H E double L O". */
export function withDoubleLetters(letters: string): string {
  return spelled(letters).replace(/(\w) \1/g, 'double $1');
}

/** "double oh seven", "triple five", or "double five five". None if no digit is repeated. */
export function withDoubles(digits: string): string[] {
  if (!/(\d)\1/.test(digits)) return [];
  return digitByDigit(digits)
    .toReversed()
    .flatMap((words) => [words, words.replace(/\b(\w+) \1 \1\b(?! \1)/g, 'triple $1')])
    .map((words) => words.replace(/\b(\w+) \1\b/g, 'double $1'));
}

/** The second half of a year or a time: "oh five", "forty five". */
export function pair(value: number): string {
  return value < 10 ? `oh ${plain(value)}` : plain(value);
}

export function year(value: number): string[] {
  if (value % 1000 === 0 || value < 100) return cardinal(value);
  const paired = `${plain(Math.floor(value / 100))} ${value % 100 ? pair(value % 100) : 'hundred'}`;
  const usual = value > 1000 && value < 2100 && value % 1000 >= 10;
  return usual ? [paired, ...cardinal(value)] : [...cardinal(value), paired];
}

/** A quantity such as "1,250" or "12.5". */
export function quantity(written: string): string[] {
  const [whole = '', decimals] = written.replace(/[, ]/g, '').split('.');
  const isCode = whole.length > LONGEST_CARDINAL_DIGITS || /^0\d/.test(whole);
  const wholes = isCode ? digitByDigit(whole) : cardinal(Number(whole));
  if (decimals === undefined) return whole === '0' ? ['zero', 'oh', 'nought'] : wholes;
  const digits = digitByDigit(decimals);
  const after = [
    ...new Set([...digits, digits[0]!.replaceAll('zero', 'nought')]),
    ...(decimals.includes('00') ? withDoubles(decimals).slice(0, 1) : []),
    ...(/^[1-9]\d$/.test(decimals) ? cardinal(Number(decimals)) : []),
  ];
  const before = Number(whole) ? wholes : whole ? ['zero', '', 'oh', 'nought'] : ['', 'zero'];
  return join(before, 'point', after);
}

/** Before a unit or "million", 2.5 is also "two and a half". */
export function scaled(amount: string): string[] {
  const [, whole] = /^([1-9]\d?)\.5$/.exec(amount) ?? [];
  const short = amount === '1' ? ['a'] : amount === '0.5' ? ['half a', 'half an'] : [];
  return [...quantity(amount), ...short, ...(whole ? join(quantity(whole), 'and a half') : [])];
}

/** Much of the world writes 1234.5 as "1.234,5". */
export function withDecimalPoint(written: string): string {
  return /,\d\d?$|^0,|\.\d{3},/.test(written) ? written.replaceAll('.', '').replace(',', '.') : written;
}

/** A number with nothing to say what it is: a quantity, a year, a room or a code. */
export function bareNumber(written: string, mayBeCode = true): string[] {
  if (/^0\d$/.test(written)) return [...digitByDigit(written), ...withDoubles(written), ...cardinal(Number(written))];
  if (/^0\d+$/.test(written)) return [...digitByDigit(written), ...withDoubles(written)];
  if (!/^[1-9]\d{2,}$/.test(written)) return quantity(written);
  const codes = [...digitByDigit(written), ...(/^(1[1-9]|20)\d\d$|000$/.test(written) ? [] : withDoubles(written))];
  return [...(written.length <= 4 ? year(Number(written)) : quantity(written)), ...(mayBeCode ? codes : [])];
}

export function fraction(top: number, bottom: number): string[] {
  const names = bottom === 2 ? ['half'] : [...(bottom === 4 ? ['quarter'] : []), ...ordinal(bottom).slice(0, 1)];
  const units = names.map((name) => name.replace(/^one /, ''));
  const spoken =
    top === 1
      ? join(['one', /^(eight|eleven)/.test(units[0]!) ? 'an' : 'a'], units)
      : join(
          cardinal(top),
          units.map((unit) => (unit === 'half' ? 'halves' : `${unit}s`)),
        );
  const short = top !== 1 ? [] : bottom === 2 ? ['half', 'half a'] : bottom === 4 ? ['quarter', 'a quarter of a'] : [];
  return [...(bottom > 1 ? spoken : []), ...short, ...join(plain(top), ['over', 'out of'], plain(bottom))];
}

/** "nineteen sixty" as "nineteen sixties". */
export function pluralised(reading: string): string {
  return reading.endsWith('y') ? `${reading.slice(0, -1)}ies` : `${reading}${reading.endsWith('x') ? 'es' : 's'}`;
}

const ROMAN = /^(?=.)M{0,3}(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})$/;
const ROMAN_VALUES: Record<string, number> = { I: 1, V: 5, X: 10, L: 50, C: 100, D: 500, M: 1000 };

/** 0 if the letters are no numeral. */
export function romanValue(letters: string): number {
  if (!ROMAN.test(letters)) return 0;
  const values = [...letters].map((letter) => ROMAN_VALUES[letter]!);
  return values.reduce((sum, value, i) => sum + (value < (values[i + 1] ?? 0) ? -value : value), 0);
}

export function roman(letters: string): string[] {
  const value = romanValue(letters);
  if (value === 0) return [];
  return value > 1000 ? year(value) : [...cardinal(value), ...join(['the', ''], ordinal(value).slice(0, 1))];
}
