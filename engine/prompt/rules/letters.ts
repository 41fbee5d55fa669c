// Letters that are said by their names, and Roman numerals.

import type { Dictionary } from '../stems.ts';
import { firstWord, isIn, lastWord } from '../word-classes.ts';
import tables from './abbreviations.json' with { type: 'json' };
import { DOTTED_TIME } from './calendar.ts';
import { cardinal, digitByDigit, join, roman, romanValue, spelled } from './numerals.ts';
import { isOnlyNumeral, numeralAfter } from './roman-numerals.ts';
import { type Rule, rule, table } from './rule.ts';

const compass = table(tables.compass);
const OPERATOR = '[=+×÷−<>≠≤≥^]';
const POWER = '[⁰¹²³⁴-⁹⁻ⁿ^]';

/** Whether an "a" is the letter, which is never "uh". The article always has something after it that can begin a noun phrase. */
function isLetterA(written: string, before: string, after: string): boolean {
  const next = firstWord(after);
  const isInSeries = /^((,? (and|or|to) |, | ?[-–/&] ?)[b-z](?![a-z'])| [b-z] [b-z]\b)/i.test(after);
  const isInSum =
    new RegExp(`^ ?${OPERATOR}|^${POWER}|^\\d`).test(after) || new RegExp(`(\\d|${OPERATOR})$`).test(before);
  const hasNoNoun =
    /^\s*($|[,;:!?)]|\.(?!\.))|^['"”]/.test(after) ||
    /^\s(is|are|was|has|and|or|to|of|in|for|with|as|at)\s/.test(after);
  if (isInSum || isInSeries) return true;
  if (written === 'a')
    return (
      hasNoNoun &&
      (/\b(letter|vowel|(?<!how )(long|short)) ['"“]?$/i.test(before) || new RegExp(`${OPERATOR} $`).test(before))
    );
  const isMidSentence =
    (/\b([a-z]+|M(rs?|s)\.?) $/.test(before) || isIn('functionWords', lastWord(before))) && /^[a-z]/.test(next);
  const isShouted = !/[a-z]/.test(before.slice(-20) + after.slice(0, 20)) && next !== '';
  return (
    hasNoNoun || /^(-[A-Za-z]|[&*])/.test(after) || isMidSentence || (!isShouted && isIn('lettered', lastWord(before)))
  );
}

function letter([, written = '', ending = '']: string[], before: string, after: string): string[] {
  const name = written.toUpperCase();
  if (name === 'A') return ending || isLetterA(written, before, after) ? [name + ending] : [];
  const numerals = /[IVX]/.test(written) ? numeralAfter(written, before) : [];
  if (numerals.length && isOnlyNumeral(written, before, ending + after))
    return numerals.map((reading) => reading + ending);
  // A V or an X after any name may be a number: "Saturn V".
  const isAfterName =
    /[VX]/.test(written) && !numerals.length && /\b[A-Z][a-z]+ $/.test(before) && !isIn('lettered', lastWord(before));
  const versus = written === 'v' && /^\.? [A-Z]/.test(after) ? ['versus'] : [];
  return [
    ...numerals,
    name,
    ...(isAfterName ? roman(written).slice(0, written === 'V' ? 2 : 1) : []),
    ...versus,
    ...(compass.get(written) ?? []),
  ].map((reading) => reading + ending);
}

export function letterRules(lexicon: Dictionary): Rule[] {
  return [
    rule('([IVX]+)(?:st|nd|rd|th)(?![A-Za-z])', ([, letters = '']) => roman(letters).slice(-1)),
    rule("(?:i{2,3}|iv|vi{1,3}|ix|x(?:i{2,3}|iv|vi{0,3}|ix))(?![A-Za-z'])", ([letters = '']) =>
      cardinal(romanValue(letters.toUpperCase())),
    ),
    // Letters that a lesson names: "-ed", "'th'", "'ee'".
    rule(String.raw`(?<=(?:^|[\s(/])-)[a-z]{2,4}\b`, ([ending = '']) =>
      isIn('functionWords', ending) ? [] : [ending, spelled(ending)],
    ),
    rule(`(?<=(?<![A-Za-z])['"“])(?:[b-df-hj-np-tv-xz]{2}|[aeiou]{2})(?=['"”](?![a-z]))`, ([pair = '']) => [
      spelled(pair),
      pair,
    ]),
    // The letters of a formula: "mc²", "F = ma", "3xy".
    rule(
      String.raw`(?:[a-z]{2,3}(?=${POWER}| ?[=+] ?(?:\d|[a-z]{1,2}\b))|(?<=\d|\b(?:[A-Za-z]|\d+)${POWER}? ?[=+] ?)[a-z]{2,3})(?![A-Za-z'])`,
      ([letters = ''], before) => {
        const isWord = /[aeiou]/.test(letters) && lexicon.lookUp(letters).length > 0;
        if (!isWord) return [spelled(letters)];
        return letters.length === 2 && /[=+] ?\d*$/.test(before) ? [spelled(letters), letters] : [];
      },
    ),
    // An alphabet chart: "Aa Bb Cc".
    rule("([A-Z])([a-z])(?![A-Za-z'])", ([written = '', capital = '', small = '']) =>
      capital === small.toUpperCase()
        ? [
            capital,
            `${capital} ${capital}`,
            ...(lexicon.lookUp(written.toLowerCase()).length ? [written.toLowerCase()] : []),
          ]
        : [],
    ),
    // A letter's plural: "the three Rs".
    rule("([B-DF-HJ-NP-TV-Z])s(?![A-Za-z'])", ([written = '', name]) => [`${name}'s`, spelled(written)]),
    // The end of a title, on the line above, settles nothing about an A or an I.
    rule(String.raw`(?<=[\n\t] *)I(?![A-Za-z'])`, (_, before) => [...numeralAfter('I', before), 'I']),
    rule(String.raw`(?<=[\n\t] *| {2})A(?= )`, (_, __, after) => [isLetterA('A', '', after) ? 'A' : 'a']),
    rule("([A-Za-z])('s)?(?![A-Za-z]|'[A-Za-z])", letter),
  ];
}

/** For "1.", "2.3", "(b)" and "iv)". */
export const MARKER_RULES: Rule[] = [
  DOTTED_TIME,
  rule(String.raw`(?<![\d.])\d{1,4}`, ([digits]) => join(['', 'number'], cardinal(Number(digits)).slice(0, 2))),
  rule(String.raw`(\.)?(\d{1,3})`, ([, point, digits]) =>
    join(point ? ['point', ''] : '', [cardinal(Number(digits))[0]!, ...digitByDigit(digits!)]),
  ),
  // In a word list, "(n)" and "(v)" only look like markers.
  rule(String.raw`(?<=[a-z] {1,4}\()[nv](?=\.?\))`, ([name]) => (name === 'n' ? ['noun', 'N'] : ['verb', 'V', 'five'])),
  rule('[ivx]+', ([letters = '']) => [...roman(letters.toUpperCase()).slice(0, 1), spelled(letters)], 'i'),
  rule('[a-z]', ([name = '']) => [spelled(name)], 'i'),
];

/** Tried first in a label such as "Q1." or "A:". */
export const LABEL_RULES: Rule[] = [
  rule('Q(?![A-Za-z])', () => ['Q', 'question']),
  rule(String.raw`A(?=[\d:.])`, () => ['A', 'answer']),
  rule('Ans(?![a-z])', () => ['answer']),
  rule(String.raw`(?<=\bQ\.)\d+`, ([digits]) => cardinal(Number(digits))),
];
