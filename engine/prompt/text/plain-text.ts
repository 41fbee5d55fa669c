// From a pasted page to the text that a reader sees, or to the reason why it cannot be read.

import { MAX_WORD_LETTERS } from '../../../shared/limits.ts';
import { Problem, quote } from '../../../shared/problem.ts';
import type { Dictionary } from '../stems.ts';
import { foldCharacters, resolveInvisibles } from './characters.ts';
import { withoutHtml } from './html.ts';
import { MappedText } from './mapped-text.ts';
import { withoutMarkdown } from './markdown.ts';
import { withoutTranscriptions } from './transcriptions.ts';

/** A lost character, or UTF-8 that was read as Windows-1252: "donâ€™t", "cafÃ©". */
const MISREAD_BYTES = /\uFFFD|â€.?|[ÂÃ][\u00A0-\u00BF]|ï»¿/;
/** One Greek letter alone is a symbol of mathematics. */
const READABLE = /^(?:[\w$£€¥₹₩₽₦₱₫₺¢πⁿ]|µ(?=[mgsl])|(?<![\p{L}])[αβγδεθλµρστφωΔΣΩ](?![\p{L}]))+$/u;
const ENDLESS_WORD = new RegExp(`[a-z][a-z']{${MAX_WORD_LETTERS},}`, 'i');
/** A PDF or a learner may put a space beside an apostrophe: "don ' t", "I 'm". */
const LOOSE_APOSTROPHE =
  /\b(?:I|you|s?he|it|we|they|that|there|what|let|[a-z]{2,6}n(?= ?' ?t\b))( )?'( )?(?:[smdt]|re|ve|ll)(?![\w'])/dgi;
const MOST_NAMED = 5;

export function plainText(typed: string, dictionary: Dictionary): MappedText {
  const [misread] = MISREAD_BYTES.exec(typed) ?? [];
  if (misread) {
    throw new Problem(
      'prompt_unreadable',
      `The prompt has bytes that are not UTF-8 (shown as ${misread}). Save or send it as UTF-8.`,
    );
  }
  const folded = foldCharacters(withoutTranscriptions(withoutHtml(MappedText.of(typed))));
  const plain = withoutMarkdown(resolveInvisibles(folded, dictionary)).eraseGroups(LOOSE_APOSTROPHE);

  const foreign = [...plain.text.matchAll(/[\p{L}\p{Nd}\p{Sc}]+/gu)].filter(([word]) => !READABLE.test(word));
  if (foreign.length) {
    const named = foreign
      .slice(0, MOST_NAMED)
      .map(({ index, 0: word }) => quote(typed.slice(...plain.spanOf(index, index + word.length))));
    throw new Problem(
      'prompt_unreadable',
      `These cannot be read as English: ${named.join(', ')}. Write them out in English words.`,
    );
  }
  const [endless] = ENDLESS_WORD.exec(plain.text) ?? [];
  if (endless) throw new Problem('prompt_too_long', `${quote(endless)} has more than ${MAX_WORD_LETTERS} letters.`);
  return plain;
}
