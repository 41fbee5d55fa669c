// Stage directions, references, hints and footnote marks. A parenthesis that is part of its sentence must be read.

import type { Span } from '../../../shared/assessment.ts';
import { stemSpellings } from '../stems.ts';
import { isIn } from '../word-classes.ts';

const BRACKETED = /\[[^[\]]{1,400}\]|\{[^{}]{1,400}\}|<[A-Za-z][a-z ]{1,40}>|\(((?:[^()]|\([^()]{0,40}\)){1,400})\)/g;
const BETWEEN_SENTENCES = /(^|\n|[.!?:\]]["”']?|(^|\s)\w{1,3}\))[ \t]*$/;
/** Marks for a question, a source and its year, a dictionary's labels, a repeat, who is spoken to and how, or a respelling. */
const NOTE =
  /^(\d+(\.5)? ?(marks?|points?|pts?|words|min\w*)\b|[A-Z][^()]{1,60}[ ,](1[5-9]|20)\d\d[a-z]?\b|((n|v|v[it]|adj|adv|prep|conj|pron|pl|sing|phr|noun|verb|adjective|adverb|informal|formal|[CU]|BrE|AmE|UK|US|[x×] ?\d)\b[.,/ ]*)+$|T ?\/ ?F$|to ([A-Z]\w+|\w+self|the (class|audience))$|(\w+ly,? ?){1,2}$|pronounced |([a-z]+-)*[A-Z]{2,}(-[a-z]+)+$|([a-z]+-)+[A-Z]{2,}$)/;
/** "[1]" is bracketed too. A raised number that has lost its place in pasting touches its word: "the house.12". */
const FOOTNOTE_MARK =
  /(?<=[a-z]{2}[.,;!?]["”']?|[a-z][.!?]?["”)]|[a-z]{4})(?<!\b(?:fig|vol|no|pp|ch|ex|pg|rs)\.)\^?\d{1,2}(?=[.,]?(?:\s|$))/gi;

function isDirectionWord(word: string): boolean {
  const stems = ['s', 'es', 'ing'].flatMap((ending) =>
    word.endsWith(ending) ? stemSpellings(word.slice(0, -ending.length), ending) : [],
  );
  return [word, ...stems].some((stem) => isIn('directions', stem));
}

/** Whether words between stars are an action ("*sighs*"), and not emphasis ("*very*"). */
export function isDirection(words: string, before: string): boolean {
  const [first = ''] = words.toLowerCase().split(/\W+/);
  const isThirdPerson = /[^s]s$/.test(first) && !isIn('functionWords', first);
  if (!BETWEEN_SENTENCES.test(before)) return isThirdPerson && isDirectionWord(first);
  return isDirectionWord(first) || (isThirdPerson && /^[a-z]/.test(words));
}

function isAside(words: string, before: string, after: string): boolean {
  const all = words.toLowerCase().match(/[a-z]+/g) ?? [];
  const isHint = /(_|\.{4})[^\n.!?]*$/.test(before) || /^ ?(_|\.{4})/.test(after);
  const isAction =
    /^[A-Z].*[a-z][.!]$|^(He|She) [a-z]+s\b/.test(words) ||
    (all.length <= 6 && all.slice(0, all[0] === 'with' ? 4 : 2).some(isDirectionWord));
  if (isHint || isAction || isIn('references', all[0]) || NOTE.test(words)) return true;
  // Brackets around a number at the start of a line are a sum's or a telephone's.
  return all.some((word) => word.length > 1) && BETWEEN_SENTENCES.test(before);
}

/** In a speaker's line, every parenthesis of words is a direction. */
export function findAsides(text: string, labels: readonly Span[]): Span[] {
  const lineOf = (index: number): number => text.lastIndexOf('\n', index);
  const spokenLines = new Set(labels.filter(([, end]) => text[end - 1] === ':').map(([start]) => lineOf(start)));
  return [...text.matchAll(BRACKETED)].flatMap(({ 0: written, 1: words, index }): Span[] => {
    const end = index + written.length;
    const isOptional =
      words === undefined ||
      (spokenLines.has(lineOf(index)) && /^[a-z]{2}/i.test(words)) ||
      isAside(words, text.slice(Math.max(index - 80, 0), index), text.slice(end, end + 5));
    return isOptional ? [[index, end]] : [];
  });
}

export function findFootnoteMarks(text: string): Span[] {
  return [
    ...text.matchAll(FOOTNOTE_MARK),
    ...text.matchAll(/\[\^?\w\]|(?<=_)\d{1,2}(?!\d)|(?<![-+=x×÷] ?|\w)\d{1,2}(?=_| _{2,}(?!_| ?[-+=x×÷\d]))/g),
  ].map(({ index, 0: written }) => [index, index + written.length]);
}
