// Fractions, ordinals, telephone numbers and other numbers.

import { isIn, lastWord } from '../word-classes.ts';
import { beginsWithUnit, isCounting } from './agreement.ts';
import { date } from './calendar.ts';
import {
  bareNumber,
  cardinal,
  digitByDigit,
  fraction,
  join,
  NUMBER,
  ordinal,
  pair,
  pluralised,
  quantity,
  SCALE,
  SPACED_THOUSANDS,
  scaled,
  withDecimalPoint,
  withDoubles,
  year,
} from './numerals.ts';
import { type Rule, rule } from './rule.ts';

function slashed([, top = '', bottom = '']: string[], before: string, after: string): string[] {
  const a = Number(top);
  const b = Number(bottom);
  const listed = join(cardinal(a).slice(0, 1), cardinal(b).slice(0, 1));
  const divided = join(cardinal(a).slice(0, 1), 'divided by', cardinal(b).slice(0, 1));
  if (a >= b) return [...listed, ...fraction(a, b), ...divided, ...date(a, b), ...date(b, a)];
  if (/\d[ -]+$/.test(before))
    return join(
      ['and', ''],
      fraction(a, b).filter((reading) => !/^(half|quarter)/.test(reading)),
    ).filter((reading) => !/^an? /.test(reading));
  // "3/4 cup" is also "three quarters of a cup".
  const ofOne = /^ {0,2}(?!of\b|an?\b)[a-z]/.test(after) ? join(fraction(a, b).slice(0, 2), ['of a', 'of an']) : [];
  return [
    ...fraction(a, b),
    ...ofOne,
    ...(b > 8 || /\bon $/i.test(before) ? [...listed, ...date(a, b), ...date(b, a)] : []),
  ];
}

function phoneNumber([written = '']: string[]): string[] {
  // The 0 of "+44 (0)20" is not dialled from abroad.
  const dialled = [written, written.replace('(0)', '')].map((number) => number.replace(/\D/g, ''));
  const digits = [...new Set(dialled)].flatMap(digitByDigit);
  const doubled = [...new Set(dialled)].flatMap(withDoubles);
  const tollFree = digits.map((reading) =>
    reading.replace(/^((one |oh |zero )?eight) (zero zero|oh oh)/, '$1 hundred'),
  );
  const [, from, to] = /^(\d{3})-(\d{4})$/.exec(written) ?? [];
  const range = from && to ? join(cardinal(Number(from)), 'to', cardinal(Number(to))) : [];
  return join(written.startsWith('+') ? ['plus', ''] : '', [...digits, ...doubled, ...tollFree, ...range]);
}

/** "1,5" is a decimal before a unit. Elsewhere it may be two numbers: "pages 4,5". */
function decimalComma([written = '']: string[], _: string, after: string): string[] {
  const decimals = scaled(withDecimalPoint(written));
  const isMeasure = /^ ?(%|°|[ckm]?[gml]\b)/.test(after) || /^0|\./.test(written);
  const listed = isMeasure ? [] : join(...written.split(',').map((number) => quantity(number).slice(0, 1)));
  return [...decimals, decimals[0]!.replace('point', 'comma'), ...listed];
}

/** "1960s", "747s", and "5s", which may be seconds. */
function plural([, digits = '']: string[]): string[] {
  const plurals = bareNumber(digits)
    .slice(0, digits.length < 4 ? 3 : 1)
    .map(pluralised);
  const seconds = digits.length < 4 ? join(cardinal(Number(digits)).slice(0, 2), 'seconds') : [];
  return [...plurals, ...(digits === '100' ? ['hundreds'] : digits === '1000' ? ['thousands'] : []), ...seconds];
}

/** A room or a flight is said digit by digit. An amount, a round number or a year is not. */
function mayBeCode(written: string, before: string, after: string): boolean {
  const isNamed = (before.match(/[a-z]+/gi) ?? []).slice(-3).some((word) => isIn('coded', word));
  if (/^ ?B\.?C\b/.test(after)) return false;
  if (isNamed || /(\b[A-Z]{1,3}|#|\d) ?$/.test(before) || /^ \d/.test(after)) return true;
  return !isCounting(after) && !/^(1[5-9]|20)\d\d$|^\d0+$/.test(written);
}

function spacedThousands([written = '']: string[], before: string, after: string): string[] {
  const numbers = written.split(' ');
  if (isIn('coded', lastWord(before))) return [];
  const apart = join(...numbers.map((number) => year(Number(number))));
  const digits = isCounting(after) ? [] : digitByDigit(numbers.join(''));
  return [...quantity(written), ...digits, ...apart];
}

/** What a number may also be in a match's score: "nil nil", "two all". */
function inScore(written: string, before: string, after: string): string[] {
  const [, first] = /\b(\d+) ?[-–:] ?$/.exec(before) ?? [];
  const isNil = written === '0' && (first !== undefined || /^ ?[-–] ?\d/.test(after));
  return [...(isNil ? ['nil', 'nothing'] : []), ...(first === written ? ['all'] : [])];
}

export const NUMBER_RULES: Rule[] = [
  rule(
    String.raw`(?:\+\d{1,3}[ -]?|1-)?(?:\(\d{3}\) ?|\d{3}[-.])?\d{3}-\d{4}(?!\d)|(?:\+\d{1,3}(?: ?\(0\) ?\d{2,4})?|0\d{2,4})(?:(?:[ -]\d{2,6}){2,4}|[ -]\d{6,7})(?!\d)`,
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
  // A raised ending comes out of a PDF with a space before it.
  rule(String.raw`(\d{1,3}) (?:(?<=(?<!1)1 )st|(?<=2 )nd|(?<=3 )rd|th)\b`, ([, digits]) => ordinal(Number(digits))),
  rule(String.raw`'?(\d{1,4})'?s\b`, plural),
  rule(String.raw`'(\d\d)\b(?!')`, ([, digits]) => [pair(Number(digits))]),
  rule(String.raw`(?<!\d,)(?:[1-9]\d{0,2}(?:\.\d{3})+,\d+|\d+,\d\d?|0,\d+)(?!,?\d)`, decimalComma),
  rule(String.raw`[1-9]\d{0,2}(?:\.\d{3})+\.000(?![.\d]\d)`, ([written = '']) => quantity(written.replaceAll('.', ''))),
  rule(String.raw`\d{1,3}(?:\.\d{1,3}){2,3}(?!\d)`, ([written = '']) =>
    ['point', 'dot'].map((dot) =>
      written
        .split('.')
        .map((part) => quantity(part)[0])
        .join(` ${dot} `),
    ),
  ),
  rule(String.raw`(?<![\w.])\.\d+`, ([written = '']) => quantity(written)),
  rule(String.raw`${NUMBER}(?= ${SCALE})|\d\d?\.5(?= ?[a-z%])`, ([written = '']) => scaled(written)),
  rule(SPACED_THOUSANDS, spacedThousands),
  rule(NUMBER, ([written = ''], before, after) => [
    ...bareNumber(written, mayBeCode(written, before, after)),
    ...(written === '1' && beginsWithUnit(after) ? [/^ ?(oz|h)/.test(after) ? 'an' : 'a'] : []),
    ...inScore(written, before, after),
  ]),
];
