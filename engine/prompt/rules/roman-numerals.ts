// Whether Roman letters are a number, by the word before them: "Henry V" and "Act I", but "Malcolm X" and "John I know".

import { firstWord, isIn, lastWord } from '../word-classes.ts';
import { cardinal, join, ordinal, romanValue } from './numerals.ts';

const TITLED = /\b(?:King|Queen|Pope|Emperor|Empress|Tsar|Czar|Kaiser|Sultan|Pharaoh|Prince)(?: [A-Z][a-z]+){1,2} $/;
/** The pronoun is followed by its verb, and so by none of these. */
const AFTER_NO_PRONOUN =
  /^(?:'s\b|\s*$|\s?(?:[;:!?()]|\.(?!\.))|\s*\n(?![a-z])| (?:of|and|in|is|has|who|to|from|on|at|by|with|as)\b)/;
const PAST_TENSE = /^(was|had|became|came|took|made|built|led|won|lost|\w+[^e]ed)$/;

function isMonarch(before: string): boolean {
  return /\b[A-Z]\w+ $/.test(before) && (isIn('monarchs', lastWord(before)) || TITLED.test(before));
}

/** A king is "the eighth", and a war "two". Empty where the word before does not call for a number. */
export function numeralAfter(letters: string, before: string): string[] {
  const value = romanValue(letters);
  if (value && isMonarch(before)) return join('the', ordinal(value).slice(0, 1));
  return value && isIn('numbered', lastWord(before)) ? cardinal(value) : [];
}

/** "Charles I was executed" is history. "When I met Charles I was ten" is not, nor a dialogue's "Mary I was late". */
function isSubject(before: string, after: string): boolean {
  const sentence = `${before.split(/[.!?] /).at(-1)} ${after.split(/[.!?]/)[0]}`;
  if (/\b(I|me|my|we|our|you|your)\b|["“”]/.test(sentence)) return false;
  const isHistory = /\b1\d{3}\b/.test(sentence) || sentence.split(/\W+/).some((word) => isIn('royal', word));
  const opensClause = /(^|[.!?,;:] |\b(when|after|but|of) )\w+ $/i.test(before.replace(TITLED, 'King '));
  return isHistory && opensClause && PAST_TENSE.test(firstWord(after));
}

/** Whether an I, V or X for which `numeralAfter` has a number can be nothing else: no pronoun, initial or label. */
export function isOnlyNumeral(letter: string, before: string, after: string): boolean {
  const isRegnal = isMonarch(before);
  if (!isRegnal && !(/\b[A-Z]\w+ $/.test(before) && isIn('neverLettered', lastWord(before)))) return false;
  if (TITLED.test(before) && letter !== 'I') return true;
  // "James V. Smith".
  if (isRegnal && /^\. [A-Z]/.test(after) && !isIn('functionWords', firstWord(after.slice(1)))) return false;
  if (letter !== 'I' || AFTER_NO_PRONOUN.test(after) || /\bWorld War $/i.test(before)) return true;
  // "To Mary I, too, was a stranger" is rarer than "Charles I, King of England".
  return after.startsWith(',') || (isRegnal && isSubject(before, after));
}
