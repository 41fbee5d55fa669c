// Ordinary words.

import { type Dictionary, pronounce } from '../stems.ts';
import { isIn } from '../word-classes.ts';
import { spelled } from './numerals.ts';
import { type Rule, rule } from './rule.ts';

/** Noises have no letters to be read by, and no one right sound: they are guessed, and so not judged. */
const NOISE = /^(?:[bg]rr+|p+s+t|tsk|pf+t|s{2,}h+|sh{3,}|([fmsz])\1{2,})$/;

/** An apostrophe at a word's edge is part of the word unless it is a quotation mark. */
function withEdges([, opening, word = '', closing]: string[], before: string, lexicon: Dictionary): string[] {
  const lower = word.toLowerCase();
  const quoted = Boolean(opening) || /(^|\W)'\w((?!'(\W|$)).)*$/s.test(before + word);
  if (opening && /^(em|cause|til|tis|twas|n|bout|round)$/.test(lower))
    return [`'${lower}`, ...(lexicon.lookUp(lower).length ? [lower] : [])];
  if (!closing) return [];
  const clipped = lower.endsWith('in') && (!quoted || !lexicon.lookUp(lower).length);
  return clipped || (!quoted && /s$|^o$|^ol$/.test(lower)) ? [`${lower}'`] : [];
}

export function wordRules(lexicon: Dictionary): Rule[] {
  const isWord = (word: string): boolean => lexicon.lookUp(word.toLowerCase()).length > 0;
  return [
    // Two words in one: "student(s)", "(un)happy", "colo(u)r".
    rule(
      String.raw`([a-z]*)\(([a-z]{1,3})\)([a-z]*)`,
      ([, head = '', letters, tail = '']) => {
        const words = [head + letters + tail, head + tail].map((word) => word.toLowerCase());
        return words[1]!.length > 1 && (/^e?s$/.test(letters!) || words.every(isWord)) ? words : [];
      },
      'i',
    ),
    rule(
      String.raw`('(?<!\w'))?([a-z]+(?:'[a-z]+)*)('(?![a-z]))?`,
      (groups, before) => withEdges(groups, before, lexicon),
      'i',
    ),
    rule(
      "[a-z]+(?:'[a-z]+)*",
      ([word = '']) => {
        const lower = word.toLowerCase();
        // A poet's "call'd" is a past tense, and has no syllable more as "Tom'd" has.
        const past = word.replace(/(?<=^[a-z]{3,})'d$/, 'ed');
        if (past !== word && !isWord(word) && !isIn('functionWords', word.slice(0, -2)) && isWord(past)) return [past];
        if (pronounce(lower, lexicon).length) return [lower];
        // A stress mark: "ba'nana".
        if (/'[a-z]{3}/.test(lower) && isWord(lower.replaceAll("'", ''))) return [lower.replaceAll("'", '')];
        const humps = word.split(/(?<=[a-z])(?=[A-Z])/);
        if (humps.length > 1 && humps.every(isWord)) return [humps.join(' ').toLowerCase()];
        if (NOISE.test(lower)) return [lower, ...(/^(.)\1+$/.test(lower) ? [spelled(word)] : [])];
        return /^[^aeiouy']{2,5}$/.test(lower)
          ? [spelled(word), ...(/(.)\1\1|^h/.test(lower) ? [lower] : [])]
          : [lower];
      },
      'i',
    ),
  ];
}
