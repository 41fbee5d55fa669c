import type { Span } from '../../shared/assessment.ts';
import { MAX_TEXT_CHARACTERS, MAX_WORD_LETTERS, MAX_WORDS } from '../../shared/limits.ts';
import { Problem, quote } from '../../shared/problem.ts';
import { fold } from './fold.ts';
import type { Lexicon } from './lexicon.ts';
import { CALENDAR_RULES } from './rules/calendar.ts';
import { NUMBER_RULES } from './rules/numbers.ts';
import { SIGN_RULES } from './rules/signs.ts';
import { ADDRESS_RULE, wordRules } from './rules/words.ts';

export const MAX_READINGS = 24;
const CONTEXT_CHARACTERS = 80;

/** A stretch of the text and its readings, as a `Rule` gives them. */
export interface Token {
  span: Span;
  readings: string[];
  isName: boolean;
}

/** A capital marks a name, unless it is there for the sentence's sake and the word is built like an English one. */
function isName(written: string, before: string): boolean {
  const expected = /(^|[.!?:"“])[\s'"]*$/.test(before) || written === written.toUpperCase();
  return (
    /^[A-Z]/.test(written) &&
    !(expected && /^(un|non|over|under)|.{5}(s|ed|ing|in'|ly|ful|ment|able|er|est)$/i.test(written))
  );
}

function tooLong(what: string): Problem {
  return new Problem(
    'prompt_too_long',
    `${what} A prompt may have ${MAX_WORDS} words and ${MAX_TEXT_CHARACTERS} characters.`,
  );
}

/** Cuts a prompt into what is read aloud. Punctuation, emoji and other marks that nobody reads get no token. */
export function normalise(typed: string, lexicon: Lexicon): Token[] {
  if (typed.length > MAX_TEXT_CHARACTERS) throw tooLong(`The prompt has ${typed.length} characters.`);
  const { text, starts, ends } = fold(typed);
  const spanOf = (start: number, end: number): Span => [starts[start]!, ends[end - 1]!];

  if (text.includes('\uFFFD')) {
    throw new Problem(
      'prompt_unreadable',
      'The prompt has bytes that are not UTF-8 (shown as \uFFFD). Save or send it as UTF-8.',
    );
  }
  const [entity] = /&(?:#x?[\da-f]{2,6}|amp|nbsp|apos|quot|[lg]t|[lr][sd]quo|[mn]dash|hellip);/i.exec(text) ?? [];
  if (entity)
    throw new Problem('prompt_unreadable', `${quote(entity)} is HTML. Send the character that it stands for.`);
  const foreign = [...text.matchAll(/[\p{L}\p{Nd}\p{Sc}]+/gu)].filter(([word]) =>
    /[^\w$£€¥₹₩₽¢µπ]|µ(?![mg])/.test(word),
  );
  if (foreign.length) {
    const named = foreign
      .slice(0, 5)
      .map(({ index, 0: word }) => quote(typed.slice(...spanOf(index, index + word.length))));
    throw new Problem(
      'prompt_unreadable',
      `These cannot be read as English: ${named.join(', ')}. Write them out in English words.`,
    );
  }
  const [endless] = new RegExp(`[a-z][a-z']{${MAX_WORD_LETTERS},}`, 'i').exec(text) ?? [];
  if (endless) throw new Problem('prompt_too_long', `${quote(endless)} has more than ${MAX_WORD_LETTERS} letters.`);

  const rules = [ADDRESS_RULE, ...CALENDAR_RULES, ...NUMBER_RULES, ...SIGN_RULES, ...wordRules(lexicon)];
  const tokens: Token[] = [];
  let words = 0;
  for (let at = 0; at < text.length; at++) {
    if (/\s/.test(text.charAt(at))) continue;
    const before = text.slice(Math.max(0, at - CONTEXT_CHARACTERS), at).replace(/\s+/g, ' ');
    for (const { pattern, read } of rules) {
      pattern.lastIndex = at;
      const match = pattern.exec(text);
      if (!match) continue;
      const written = match[0].trimEnd();
      const end = at + written.length;
      const readings = [...new Set(read(match, before, text.slice(end, end + CONTEXT_CHARACTERS)))].slice(
        0,
        MAX_READINGS,
      );
      if (readings.length === 0) continue;

      const span = spanOf(at, end);
      // One typed character can fold into several tokens, as "℅" does, and spans never overlap.
      const previous = tokens.at(-1);
      if (previous && span[0] < previous.span[1]) {
        previous.span[1] = span[1];
        previous.readings = previous.readings.map((reading) => `${reading} ${readings[0]}`.trim());
      } else {
        tokens.push({ span, readings, isName: isName(written, before) });
      }
      words += readings[0]!.split(' ').length;
      if (words > MAX_WORDS) throw tooLong(`The prompt has more than ${MAX_WORDS} words as it is read aloud.`);
      at = end - 1;
      break;
    }
  }
  if (tokens.length === 0) throw new Problem('prompt_empty', 'The prompt has no words to read.');
  return tokens;
}
