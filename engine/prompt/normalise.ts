import type { Span } from '../../shared/assessment.ts';
import { MAX_TEXT_CHARACTERS, MAX_WORDS } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import { layoutOf } from './layout/layout.ts';
import type { Lexicon } from './lexicon.ts';
import { abbreviationRules } from './rules/abbreviations.ts';
import { addressRules, findAddresses } from './rules/addresses.ts';
import { CALENDAR_RULES } from './rules/calendar.ts';
import { CHEMISTRY_RULES } from './rules/chemistry.ts';
import { LABEL_RULES, letterRules, MARKER_RULES } from './rules/letters.ts';
import { MONEY_RULES } from './rules/money.ts';
import { NUMBER_RULES } from './rules/numbers.ts';
import { afterDeterminer } from './rules/numerals.ts';
import { PHONICS_RULES } from './rules/phonics.ts';
import type { Rule } from './rules/rule.ts';
import { SIGN_RULES } from './rules/signs.ts';
import { splitWordRules } from './rules/split-words.ts';
import { UNIT_RULES } from './rules/units.ts';
import { wordRules } from './rules/words.ts';
import { plainText } from './text/plain-text.ts';

export const MAX_READINGS = 24;
const CONTEXT_CHARACTERS = 80;

/** A stretch of the text and its readings, as a `Rule` gives them. */
export interface Token {
  span: Span;
  readings: string[];
  /** It may also go unread. */
  optional: boolean;
  isName: boolean;
}

/** A capital marks a name, unless it is there for the sentence's sake and the word is built like an English one. */
function isName(written: string, before: string): boolean {
  // The unit of "5 GW" is read as a common word.
  if (/^[A-Z][A-Za-z]?$/.test(written) && /\d ?$/.test(before)) return false;
  const expected = /(^|[.!?:"“\n)\]])[\s'"]*$/.test(before) || written === written.toUpperCase();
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

/** The rules for each kind of text, in the order in which they are tried. */
type Rules = Record<'text' | 'aside' | 'label' | 'marker' | 'address', Rule[]>;

const compiled = new WeakMap<Lexicon, Rules>();

function rulesFor(lexicon: Lexicon): Rules {
  const text = [
    ...splitWordRules(lexicon),
    ...CALENDAR_RULES,
    ...MONEY_RULES,
    ...NUMBER_RULES,
    ...UNIT_RULES,
    ...SIGN_RULES,
    ...PHONICS_RULES,
    ...CHEMISTRY_RULES,
    ...abbreviationRules(lexicon),
    ...letterRules(lexicon),
    ...wordRules(lexicon),
  ];
  return { text, aside: text, label: [...LABEL_RULES, ...text], marker: MARKER_RULES, address: addressRules(lexicon) };
}

/** What the first rule that applies at `at` makes of the text. */
function readAt(text: string, at: number, rules: readonly Rule[]): { written: string; readings: string[] } | undefined {
  const before = text.slice(Math.max(0, at - CONTEXT_CHARACTERS), at).replace(/\s+/g, ' ');
  for (const { pattern, read } of rules) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match) continue;
    const written = match[0].trimEnd();
    const end = at + written.length;
    const readings = [...new Set(read(match, before, text.slice(end, end + CONTEXT_CHARACTERS)))];
    if (readings.length) return { written, readings: afterDeterminer(readings, before) };
  }
  return undefined;
}

/** Cuts a prompt into what is read aloud. Punctuation, emoji and other marks that nobody reads get no token. */
export function normalise(typed: string, lexicon: Lexicon): Token[] {
  if (typed.length > MAX_TEXT_CHARACTERS) throw tooLong(`The prompt has ${typed.length} characters.`);
  const plain = plainText(typed, lexicon);
  const { text } = plain;
  const layout = layoutOf(text);
  const inAddress = findAddresses(text);
  const rules = compiled.get(lexicon) ?? rulesFor(lexicon);
  compiled.set(lexicon, rules);

  const tokens: (Token & { isLayout: boolean })[] = [];
  let words = 0;
  for (let at = 0; at < text.length; at++) {
    if (/\s/.test(text.charAt(at))) continue;
    const found = readAt(text, at, rules[inAddress[at] ? 'address' : (layout[at] ?? 'text')]);
    if (!found) continue;
    const readings = found.readings.filter(Boolean).slice(0, MAX_READINGS);
    const span = plain.spanOf(at, at + found.written.length);
    // One typed character can fold into several tokens, as "℅" does, and spans never overlap.
    const previous = tokens.at(-1);
    if (previous && span[0] < previous.span[1]) {
      previous.span[1] = span[1];
      previous.readings = previous.readings.map((reading) => `${reading} ${readings[0]}`);
    } else {
      tokens.push({
        span,
        readings,
        optional: found.readings.includes(''),
        isName: isName(found.written, text.slice(Math.max(0, at - CONTEXT_CHARACTERS), at)),
        isLayout: layout[at] !== undefined,
      });
    }
    words += readings[0]!.split(' ').length;
    if (words > MAX_WORDS) throw tooLong(`The prompt has more than ${MAX_WORDS} words as it is read aloud.`);
    at += found.written.length - 1;
  }
  if (tokens.length === 0) throw new Problem('prompt_empty', 'The prompt has no words to read.');

  // A prompt of nothing but layout, such as "(two cats)" or "12.", is there to be read.
  const hasText = tokens.some(({ optional, isLayout }) => !optional && !isLayout);
  const hasWords = tokens.some(({ optional }) => !optional);
  return tokens.map(({ isLayout, ...token }) => ({
    ...token,
    optional: hasWords && (token.optional || (isLayout && hasText)),
  }));
}
