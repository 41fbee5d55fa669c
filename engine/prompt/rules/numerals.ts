// The ways of saying a number. Each function gives every right reading, the most usual first.

import { toCardinal, toOrdinal } from 'n2words/en-US';
import { MAX_NUMBER_DIGITS } from '../../../shared/limits.ts';
import { Problem, quote } from '../../../shared/problem.ts';

const LONGEST_CARDINAL_DIGITS = 15;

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
  return /^one (hundred|thousand|\w+illion)/.test(words)
    ? [...readings, ...readings.map((reading) => reading.replace('one', 'a'))]
    : readings;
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
  const after = [...digitByDigit(decimals), ...(/^[1-9]\d$/.test(decimals) ? cardinal(Number(decimals)) : [])];
  const before = Number(whole) ? wholes : whole ? ['zero', '', 'oh', 'nought'] : ['', 'zero'];
  return join(before, 'point', after);
}

/** A number with nothing to say what it is: a quantity, a year, a room or a code. */
export function bareNumber(written: string): string[] {
  if (/^0\d$/.test(written)) return [...digitByDigit(written), ...cardinal(Number(written))];
  if (!/^[1-9]\d{2,}$/.test(written)) return quantity(written);
  return [...(written.length <= 4 ? year(Number(written)) : quantity(written)), ...digitByDigit(written)];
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

export function roman(letters: string): string[] {
  if (!ROMAN.test(letters)) return [];
  const values = [...letters].map((letter) => ROMAN_VALUES[letter]!);
  const total = values.reduce((sum, value, i) => sum + (value < (values[i + 1] ?? 0) ? -value : value), 0);
  return total > 1000 ? year(total) : [...cardinal(total), ...join(['the', ''], ordinal(total).slice(0, 1))];
}
