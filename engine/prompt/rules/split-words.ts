// Words that a page splits into syllables, breaks at its edge, or leaves blank.

import { toPhones, withoutStress } from '../accents.ts';
import { type Dictionary, pronounce } from '../stems.ts';
import { join, spelled, withDoubleLetters } from './numerals.ts';
import { soundedOut } from './phonics.ts';
import { type Rule, rule } from './rule.ts';

/** A reading with an underscore is never in the lexicon, so it is guessed: whatever is said there is not judged. */
export const BLANK = '___';

const BLANK_RULES: Rule[] = [
  rule(
    String.raw`(?<![a-z\d_])(?=(?:[a-z] )*_)(?=(?:[_ai] )*[b-hj-z]\b)[a-z_](?: [a-z_](?![a-z\d_'])){2,20}`,
    ([written = '']) => [written.toLowerCase().replaceAll(' ', ''), ''],
    'i',
  ),
  rule(
    String.raw`(?<![a-z])_(?: ?_)*(?![_a-z])(?:'s\b)?|\.{5,}|\.(?: \.){4,}|(?<!\S)\.{3,4}(?= \([a-z])|-{4,}|[–—]{3,}|(?<=[-−+=×÷] )[□?]|□(?= [-−+=×÷])`,
    () => [BLANK, ''],
    'i',
  ),
];

export function splitWordRules(lexicon: Dictionary): Rule[] {
  const soundsOf = (word: string): string[] =>
    pronounce(word, lexicon, true).map((one) => withoutStress(toPhones(one)));
  const isWord = (word: string): boolean => soundsOf(word).length > 0;

  function syllables([written = '', separator = '']: string[]): string[] {
    const pieces = written.toLowerCase().split(separator);
    const whole = pieces.join('');
    const areWords = pieces.every(isWord);
    // "Ph.D" and "end.The" are no syllables.
    if (/\.[A-Z]/.test(written) && pieces.length === 2) return [];
    if (pieces.every((piece) => piece.length === 1))
      return separator === '-' && isWord(whole) && whole.length > 2
        ? [spelled(whole), withDoubleLetters(whole), whole, ...soundedOut(written)]
        : [];
    const sounds = pieces.length > 2 && isWord(whole) ? soundedOut(written) : [];
    if (sounds.length) return [whole, ...sounds, spelled(whole)];
    if (separator === '·')
      return areWords && !isWord(whole) && pieces.every((piece) => piece.length > 2) ? [] : [whole];
    if (!isWord(whole)) return !areWords && pieces.length > 2 && pronounce(whole, lexicon).length ? [whole] : [];
    if (!areWords) return [whole];
    // The halves of "make-up" sound as they do apart, so they stay two words.
    const apart = pieces.length === 2 ? join(...pieces.map(soundsOf)) : [];
    if (soundsOf(whole).every((one) => apart.includes(one))) return [];
    return pieces.length > 2 || separator.trim() === separator ? [whole, pieces.join(' ')] : [];
  }

  /** "file_name" is two words, and "d_ct_r" one with letters left out. */
  function masked([written = '']: string[]): string[] {
    const pieces = written.toLowerCase().split(/_+/);
    const isLong = (piece: string): boolean => piece.length > 2 || /^(a|i|to|of|in|is|my|he|we|it)$/.test(piece);
    const words = pieces.filter(Boolean);
    const isText =
      words.length > 1
        ? words.every((piece) => isLong(piece) && isWord(piece))
        : /_{4}/.test(written) && isLong(words[0]!) && isWord(words[0]!);
    return isText ? [] : [written.toLowerCase().replace(/_{3,}/g, BLANK), ''];
  }

  return [
    ...BLANK_RULES,
    rule('(?<![a-z]_*)(?=[a-z]*_)_{0,40}[a-z][a-z_]{0,44}', masked, 'i'),
    rule('_{3,}', () => [BLANK, '']),
    // A paragraph's first letter may be set large, and apart: "O nce upon a time", "T he sun".
    rule(String.raw`(?<=^|\n)([B-HJ-Z])\s([a-z]{2,20}|[A-Z]{2,20})(?![A-Za-z'])`, ([, first = '', rest = '']) => {
      const whole = (first + rest).toLowerCase();
      return isWord(whole) && (/^(the|when|what|there|this|she)$/.test(whole) || !isWord(rest.toLowerCase()))
        ? [whole]
        : [];
    }),
    // A PDF may leave a space after a ligature: "fi rst", "diff erent".
    rule('(?<!-)([A-Za-z]{0,20}(?:f[il]|(ff))) ([a-z]+)', ([, head = '', ff, tail = '']) => {
      const whole = (head + tail).toLowerCase();
      return isWord(whole) && !(ff && isWord(head.toLowerCase()) && isWord(tail)) ? [whole] : [];
    }),
    rule(
      String.raw`([a-z]+)-(\s+)([a-z]+)`,
      ([, head = '', gap = '', tail = '']) => {
        const whole = (head + tail).toLowerCase();
        if (!isWord(whole)) return !isWord(tail.toLowerCase()) && pronounce(whole, lexicon).length ? [whole] : [];
        // Pasting may turn the line's end into a space, but the hyphen may also be a dash: "to- day".
        const mayBeApart = !gap.includes('\n') && isWord(head.toLowerCase()) && isWord(tail.toLowerCase());
        return mayBeApart ? [whole, `${head} ${tail}`.toLowerCase()] : [whole];
      },
      'i',
    ),
    rule(
      String.raw`(?<![a-z]·)[a-z]{1,12}(·| ?[·|/] ?| - |[-–.])[a-z]{1,12}(?:\1[a-z]{1,12}){0,11}(?:'s)?(?![a-z'])`,
      syllables,
      'i',
    ),
  ];
}
