// A spelling that a phonics lesson names, which may be read as its sound or as its letters: "sh as in ship".

import { asSound, isAmbiguous, SPELLINGS } from '../spellings.ts';
import { isIn } from '../word-classes.ts';
import { spelled } from './numerals.ts';
import { type Rule, rule } from './rule.ts';

const UNMISTAKABLE = `(?:${SPELLINGS.filter((one) => one.length > 1 && !isAmbiguous(one)).join('|')})`;
const AFTER_SPELLING = new RegExp(String.raw`(?<![\w'])${UNMISTAKABLE}(?:,? (?:and|or) |, | ?/ ?| )$`);
const BEFORE_SPELLING = new RegExp(String.raw`^(?:,? (?:and|or) |, | ?/ ?|\s)${UNMISTAKABLE}(?![\w'])`);

/** The word that shows the sound: "ch as in chair", "ch, ch, chair", or a stammer's "w-w-what". */
function exampleOf(written: string, before: string, after: string): string | undefined {
  const spelling = written.toLowerCase();
  const [, link, named] = /^['"”]? \(?(as in|like in|in|is for|for) ['"“]?([a-z]{2,})/i.exec(after) ?? [];
  if (named) {
    // "S as in Sam" spells a name, "b is for ball" teaches the alphabet, and "or in order" is prose.
    const isSound =
      (written.length > 1 && !isAmbiguous(spelling)) || (link!.endsWith(' in') && !/^[A-Z]$/.test(written));
    return isSound && new RegExp(spelling.replace('-', '.'), 'i').test(named) ? named : undefined;
  }
  const [run] = /^(?:(?:[-,.!] ?|\.{3} ?)[a-z']+){1,5}/i.exec(after) ?? [];
  if (!run) return undefined;
  const words = run
    .toLowerCase()
    .split(/[^a-z]+/)
    .slice(1);
  const example = words.find((word) => word !== spelling);
  if (!example?.startsWith(spelling)) return undefined;
  // In "a, a, and then" a speaker hesitates over the article.
  if (spelling === 'a' && isIn('functionWords', example)) return undefined;
  const isRepeated = words[0] === spelling || /([a-z]+)[-,.!]+ ?$/.exec(before.toLowerCase())?.[1] === spelling;
  return isRepeated || (/^-[a-z]/.test(after) && spelling !== 'a') ? example : undefined;
}

/** Whether the text around it speaks of a sound. "A sound" and "light or sound" do not, and a "long a" is its name. */
function isCalledSound(spelling: string, before: string, after: string): boolean {
  const isWord = isAmbiguous(spelling) || /^[ai]$/.test(spelling);
  if (/^['"”]? (sound|digraph|blend)\b/i.test(after))
    return (!isWord || /\b(the|short) ['"“]?$/i.test(before)) && !/\blong ['"“]?$/i.test(before);
  const isNamed = /\b(sounds?|digraphs?|blends?|says):? ['"“]?$/i.test(before);
  return isNamed && (!isWord || /^(['"”.,]|$)/.test(after));
}

function spelling([written = '']: string[], before: string, after: string): string[] {
  const lower = written.toLowerCase();
  const example = exampleOf(written, before, after);
  const readings = [asSound(lower, example?.toLowerCase()), spelled(lower.replace('-', ''))];
  const isTaught = example !== undefined || isCalledSound(lower, before, after);
  if (lower.length === 1) return isTaught ? readings.toReversed() : [];
  if (isTaught) return readings;
  // "Ng" is a name, "AI" has only its letters, and "ch. 5" and "5 ng" are abbreviations.
  if (written !== lower)
    return /^[A-Z][a-z]+$/.test(written) && !isAmbiguous(lower) && !before && !after ? readings : [];
  if (/\d ?$/.test(before) || /^\.? ?\d/.test(after)) return [];
  if (!isAmbiguous(lower)) return readings;
  const isQuoted = /['"“]$/.test(before) && /^['"”]/.test(after);
  const isListed = AFTER_SPELLING.test(before) || BEFORE_SPELLING.test(after);
  // In "sh or ch", the word is no spelling.
  return isQuoted || (isListed && !(lower === 'or' && /^ [a-z]/.test(after))) ? readings : [];
}

/** A word that is sounded out: "c-a-t", "sh-ee-p". None unless every piece is a spelling. */
export function soundedOut(written: string): string[] {
  const pieces = written.split('-');
  const whole = pieces.join('');
  return pieces.every((piece) => SPELLINGS.includes(piece))
    ? [pieces.map((piece) => asSound(piece, whole)).join(' ')]
    : [];
}

export const PHONICS_RULES: Rule[] = [
  rule(String.raw`(?<![a-z]'?)(?:${SPELLINGS.join('|')})(?!\w|'[a-z]|\.[a-z])`, spelling, 'i'),
];
