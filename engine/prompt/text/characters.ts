// Typography out of the way: the text as plain Latin letters, digits and signs.

import { type Dictionary, pronounce } from '../stems.ts';
import { MappedText } from './mapped-text.ts';

/** Each invisible character becomes one of these two, until `resolveInvisibles` has seen the words around it. */
const ZERO_WIDTH_SPACE = '\u200B';
const SOFT_HYPHEN = '\u00AD';
const INVISIBLE = /[\u200B\u00AD]/g;

export const RAISED_DIGITS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

const REPLACEMENTS: [RegExp, string][] = [
  [/[\r\v\f\u0085\u2028\u2029]/u, '\n'],
  [/\u200B|\uFEFF|\u180E|\u115F|\u1160|\u3164|\uFFA0|\u2063/u, ZERO_WIDTH_SPACE],
  [/[\p{Cf}\p{Default_Ignorable_Code_Point}]/u, SOFT_HYPHEN],
  [/[‘’‛ʼʻ`´＇]/u, "'"],
  [/[‐‑﹣－]/u, '-'],
  [/[‒–]/u, '–'],
  [/[•‧∙⋅・･]/u, '·'],
  [/[º˚]/u, '°'],
  [/[µμ]/u, 'µ'],
  [/[™℠®]/u, ' '],
  [/№/u, '#'],
  [/。/u, '. '],
  [/[⁄∕]/u, '/'],
  [/[【〔]/u, '['],
  [/[】〕]/u, ']'],
  [/[⇒⟶➔➜➝➞➡]/u, '→'],
  [/[✕✖]/u, '×'],
  [/[ˈˌ]/u, ''],
];

const LETTERS = new Map(
  Object.entries({ æ: 'ae', œ: 'oe', ø: 'o', ß: 'ss', ð: 'th', þ: 'th', ł: 'l', đ: 'd', ı: 'i' }).flatMap(
    ([letter, plain]): [string, string][] => [
      [letter.toUpperCase(), plain.toUpperCase()],
      [letter, plain],
    ],
  ),
);

function foldCharacter(character: string): string {
  const replacement = REPLACEMENTS.find(([pattern]) => pattern.test(character));
  if (replacement) return replacement[1];
  // Raised digits are powers or footnote marks: they must not join the number before them. Nor is ≠ an =, or © an emoji.
  if (/[⁰¹²³⁴-⁹⁻ⁿ′″≠©]/u.test(character)) return character;
  if (/[❶-➓]/u.test(character)) return `(${((character.charCodeAt(0) - '❶'.charCodeAt(0)) % 10) + 1})`;
  if (/\p{Extended_Pictographic}/u.test(character)) return '\uFFFC';
  const plain = character.normalize('NFKD').replace(/\p{M}/gu, '');
  if (/[①-⑳Ⓐ-⓪]/u.test(character)) return `(${plain})`;
  // "1½" is "1 1/2", not "11/2".
  if (plain.includes('⁄')) return ` ${plain.replace('⁄', '/')} `;
  return [...plain].map((letter) => LETTERS.get(letter) ?? letter).join('');
}

/** A character and its accents, or one that is not plain ASCII. */
const UNFOLDED = /\r\n|\P{M}(?:(?!\p{Default_Ignorable_Code_Point})\p{M})+|[^\t\n -_a-~]/gu;

/** Word's arrow and tick, without their font. */
const WINGDINGS_BULLET = /(?<=^[ \t]{0,8})[Øü](?=[ \t])/gm;

export function foldCharacters(typed: MappedText): MappedText {
  return typed
    .replace(/(\d)\uFE0F?\u20E3/gu, ([, keycap]) => `(${keycap}) `)
    .replace(WINGDINGS_BULLET, '·')
    .replace(/(?<=[a-z])[′"”](?=(?:[stdm]|re|ve|ll)\b)/gi, "'")
    .replace(/(?<=[a-z][.,]?)[ᵃᵇᶜᵈᵉ]/gu, ([footnote]) => `[${footnote.normalize('NFKD')}]`)
    .replace(UNFOLDED, ([[character = '']]) => foldCharacter(character));
}

/** One word, as it would stand in a folded text. */
export function foldWord(word: string): string {
  return foldCharacters(MappedText.of(word)).text.replace(INVISIBLE, '');
}

/** Whether letters with invisible characters among them are one word, or several that only look like one. */
function isOneWord(written: string, dictionary: Dictionary): boolean {
  const pieces = written.toLowerCase().split(INVISIBLE).filter(Boolean);
  const whole = pieces.join('');
  const words = pieces.filter((piece) => dictionary.lookUp(piece).length > 0);
  const isListed = pronounce(whole, dictionary, true).length > 0;
  if (written.includes(ZERO_WIDTH_SPACE)) return isListed && words.length < pieces.length;
  if (words.length === pieces.length) return isListed;
  // The syllables of a name are seldom long words.
  const lettersInWords = words.filter((word) => word.length > 2).join('').length;
  return lettersInWords <= whole.length / 2 || pronounce(whole, dictionary).length > 0;
}

/** An invisible character inside a word is dropped, and one between words is a space. */
export function resolveInvisibles(folded: MappedText, dictionary: Dictionary): MappedText {
  return folded
    .replace(/(?<![a-z'])[a-z']+(?:[\u200B\u00AD]+[a-z']+)+/gi, ([written]) =>
      written.replace(INVISIBLE, isOneWord(written, dictionary) ? SOFT_HYPHEN : ' '),
    )
    .replace(INVISIBLE, ([invisible]) => (invisible === SOFT_HYPHEN ? '' : ' '));
}
