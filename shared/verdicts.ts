// Reading verdicts, for the engine and its clients alike.

import type { AssessedPhone, AssessedWord } from './assessment.ts';

/** Of a word or a phone. */
export function isFlagged(judged: { verdict: string }): boolean {
  return judged.verdict === 'mispronounced' || judged.verdict === 'omitted';
}

/** The share of the prompt's words that were judged, from 0 to 1. Finding a word omitted is a judgement too. */
export function judgedShare(words: readonly AssessedWord[]): number {
  const asked = words.filter((word) => word.verdict !== 'inserted');
  return asked.filter((word) => word.verdict !== 'unjudged').length / asked.length;
}

/** What was wrong with a flagged phone. */
export function faultOf({ ipa, errorType, heard }: AssessedPhone): string {
  if (heard) return `/${heard.ipa}/ was said for /${ipa}/`;
  return errorType === 'deletion' ? `/${ipa}/ was left out` : `/${ipa}/ was unclear`;
}
