// A prompt's readings as a caller is shown them.

import type { CheckedPart } from '../../shared/assessment.ts';
import type { PromptPart } from '../artifacts.ts';
import { join } from './rules/numerals.ts';

/** A reading of many words has more combinations of their pronunciations than anyone would read through. */
const MOST_LISTED = 16;

export function checkedPart({ text, span, readings, optional }: PromptPart): CheckedPart {
  return {
    text,
    span,
    guessed: readings[0]!.some((word) => word.guessed),
    readings: [...readings, ...(optional ? [[]] : [])].map((words) => ({
      spoken: words.map((word) => word.spoken).join(' '),
      phones: words.reduce((heads, word) => join(heads, word.pronunciations).slice(0, MOST_LISTED), ['']),
    })),
  };
}
