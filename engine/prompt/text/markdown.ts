// Markdown's marks. Teachers type them loosely and in fragments, so each is known by its own shape.

import { isDirection } from '../layout/asides.ts';
import type { MappedText } from './mapped-text.ts';

/** A code fence, a rule, a heading's underline, a table's rule, a link's definition, or a subtitle's number and times. */
const UNREAD_LINE =
  /^[ \t]*(?:(?:'''|~~~)\w*|[|:][-|: ]*|[-=*~][-=*~|: ]{2,}|\[[^\]^\n]{1,80}\]: *<?(?:https?:|www\.|[/#]).*|(?:\d+[ \r]*\n)?[\d:,.]{8,} --> .*)$/gm;
/** Quotation marks, a heading's marks, bullets and boxes to tick. */
const LINE_MARKS = /^(?:[ \t]*(?:>(?!\d)|#{2,6}|#(?= )|[-+*](?=[ \t])|[o§](?=\t| +[A-Z][a-z])|\[[ xX]\]))+|(?<= )#+$/gm;
/** Those with a letter or a digit in them. "x <3" is a sum. */
const EMOTICON = /(?<=^|\s)(?:[:;]-?[DPp]|xD|(?<!(?:\d|\b[A-Za-z]) )<3)(?=\s|$)/g;
const TARGET = String.raw`\((?:[^()\s]|\([^()\s]{0,80}\)){0,2000}(?: +["'][^\n()]{0,200}["'])?\)`;
/** A picture's description and a footnote's number stay in their brackets, which make them optional. */
const BRACKETED_LINK = new RegExp(String.raw`(?:(!)\[[^[\]]{0,300}\]|\[\[?\^?\d{1,3}\]?\])(${TARGET})`, 'dg');
const LINK = new RegExp(String.raw`(\[)(?:[^[\]]|\[[^[\]]{0,300}\]){1,500}(\]${TARGET})`, 'dg');
/** Brackets that touch the text before them are a row of footnote marks: "old.[note 3][4]". */
const REFERENCE_LINK =
  /(\[)(?<![\w.,;!?”)\]]\[)[a-z][^[\]\n]{1,200}(\]\[[\w -]{0,40}\])|(\[\[)[a-z][^[\]\n]{1,200}(\]\])/dgi;
const AUTOLINK = /(<)[^\s<>]{1,300}[@.][a-z][^\s<>]{1,300}(>)/dgi;
const EMPHASIS = /(?<![\w*])([*_])(?![\s*_])([^*_\n]{1,300})(?<!\s)\1(?![\w*])/g;
/** Stars inside a word point at some of its letters: un**happy**, c*a*t. Between digits they multiply. */
const STARS = /\*{2,}|~~|(?<!\d ?)\*|\*(?! ?[\d(])/g;
/** The star of a British A* is read. */
const STARRED_GRADE = /(?<=\b(?:an|grade|got|two|three) A)\*(?!\*)(?<!(?<!\w)\*[^\n]{1,300})/g;
const UNDERSCORES = /(?<!\w)(_{1,3})[a-z"“][^_\n]{0,300}(?<!\s)(\1)(?!\w)/dgi;

export function withoutMarkdown(folded: MappedText): MappedText {
  return folded
    .replace(/\\(?=[-_*#.>+[\]()!])/g, '')
    .replace(STARRED_GRADE, '☆')
    .replace(UNREAD_LINE, '')
    .replace(LINE_MARKS, '')
    .replace(EMOTICON, '')
    .eraseGroups(BRACKETED_LINK)
    .eraseGroups(LINK)
    .eraseGroups(REFERENCE_LINK)
    .eraseGroups(AUTOLINK)
    .replace(EMPHASIS, ({ 0: written, 2: words = '', index, input }) =>
      isDirection(words, input.slice(Math.max(index - 8, 0), index)) ? `[${words}]` : written,
    )
    .eraseGroups(/(?<=[a-z])(\*{1,2})[a-z]{1,20}(\1)|(\*\*)[a-z]{1,20}(\*\*)(?=[a-z])|(\*)[a-z]{1,20}(\*)(?=[a-z])/dgi)
    .replace(STARS, ({ 0: stars, index, input }) =>
      /^\w\w$/.test(input.charAt(index - 1) + input.charAt(index + stars.length)) ? ' ' : '',
    )
    .eraseGroups(UNDERSCORES);
}
