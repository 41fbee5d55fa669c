// Reading verdicts, for the page and the command line alike.

import type { AssessedPhone } from './assessment.ts';

/** Of a word or a phone. */
export function isFlagged(judged: { verdict: string }): boolean {
  return judged.verdict === 'mispronounced' || judged.verdict === 'omitted';
}

/** What was wrong with a flagged phone. */
export function faultOf({ ipa, errorType, heard }: AssessedPhone): string {
  if (heard) return `/${heard.ipa}/ was said for /${ipa}/`;
  return errorType === 'deletion' ? `/${ipa}/ was left out` : `/${ipa}/ was unclear`;
}
