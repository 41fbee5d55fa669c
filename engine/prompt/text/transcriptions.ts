// Phonetic transcriptions, which show how to say a word and are not read themselves.

import type { MappedText } from './mapped-text.ts';

/** Letters that a transcription has, and no ordinary word. */
const PHONETIC = 'ɐ-ʯᵊᵻᵿŋːˑʰ-ʸ';
/** These are in some names and older spellings too. */
const SOMETIMES_PHONETIC = 'æðθεˈˌ';
const HAS_PHONETIC = new RegExp(`[${PHONETIC}${SOMETIMES_PHONETIC}]`, 'u');
const WORD = /[\p{L}\p{M}]+(?:[-.:'·][\p{L}\p{M}]+)*/gu;
const IS_PHONETIC = new RegExp(`[${PHONETIC}]`, 'u');

/** In "he/she/it" the slashes touch words, and in "I went / to town / today" they touch nothing. */
const SLASHED = /(?<![\p{L}\p{N}/:<])([/\\])(?![\s/])[\p{L}\p{M}'’:.,() ‿-]{1,40}(?<!\s)\1(?![\p{L}\p{N}/])/gu;
/** A word list may leave no space: "ten/ten/". */
const ATTACHED = /(?<=(?:^|\s)[A-Za-z]{1,20})\/[a-z':]{1,20}\/(?=[\s,;.]|$)/g;
const ENCLOSED = /(?<![\p{N}/])([/\\|])[^/\\|\n]{1,300}\1|\[[^[\]\n]{1,300}\]|\([^()\s]{1,40}\)/uy;

/** Between its marks, most words of a transcription have a phonetic letter. Prose between two transcriptions has none. */
function isTranscription(enclosed: string): boolean {
  const words = enclosed.split(/\s+/).filter((word) => /\p{L}/u.test(word));
  return words.length > 0 && 2 * words.filter((word) => HAS_PHONETIC.test(word)).length >= words.length;
}

/** The text, with spaces in place of each enclosed transcription. */
function blankEnclosed(text: string): string {
  let blanked = '';
  for (const { index } of text.matchAll(/[/\\|[(]/g)) {
    ENCLOSED.lastIndex = index;
    const [enclosed] = index < blanked.length ? [] : (ENCLOSED.exec(text) ?? []);
    if (enclosed && isTranscription(enclosed))
      blanked += text.slice(blanked.length, index) + ' '.repeat(enclosed.length);
  }
  return blanked + text.slice(blanked.length);
}

export function withoutTranscriptions(typed: MappedText): MappedText {
  return typed
    .replace(/.+/gs, ([text]) => blankEnclosed(text))
    .replace(SLASHED, ' ')
    .replace(ATTACHED, ' ')
    .replace(WORD, ([word]) =>
      IS_PHONETIC.test(word) || /[ˈˌ].*[æðθ]|[æðθ].*[ˈˌ]/u.test(word.slice(0, 40)) ? ' ' : word,
    );
}
