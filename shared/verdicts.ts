// Reading verdicts, for the engine and its clients alike.

import type { AssessedPhone, AssessedWord, Choice } from './assessment.ts';

/** Of a word or a phone. */
export function isFlagged(judged: { verdict: string }): boolean {
  return judged.verdict === 'mispronounced' || judged.verdict === 'omitted';
}

/** Whether it is a word of the prompt that counts toward the scores. */
export function isAsked({ verdict }: AssessedWord): boolean {
  return verdict !== 'inserted' && verdict !== 'unreached';
}

/** An assessment's `text`: the one that was sent, or else the choice that was said. */
export function judgedText({ text, choices }: { text?: string; choices?: string[] }, choice?: Choice): string {
  return text || (choice && choices?.[choice.index]) || '';
}

/** The share of the prompt's words that were judged, from 0 to 1. Finding a word omitted is a judgement too. */
export function judgedShare(words: readonly AssessedWord[]): number {
  const asked = words.filter(isAsked);
  return asked.filter((word) => word.verdict !== 'unjudged').length / asked.length;
}

/** What was wrong with a flagged phone. */
export function faultOf({ ipa, errorType, heard }: AssessedPhone): string {
  if (heard) return `/${heard.ipa}/ was said for /${ipa}/`;
  return errorType === 'deletion' ? `/${ipa}/ was left out` : `/${ipa}/ was unclear`;
}
