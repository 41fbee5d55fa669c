// What a subject's summary needs of one assessment. A tally is stored for each, so it is small, and its shape is a stored format.

import type { Assessment } from '../../shared/assessment.ts';
import { SUMMARY_SCORES, type SummaryScore } from '../../shared/summary.ts';
import { encodeSounds } from './sounds.ts';

export interface Tally extends Pick<Assessment, 'status' | 'model'> {
  /** The same for every attempt at one text. */
  textKey: string;
  /** Epoch milliseconds. */
  createdAt: number;
  scores: Record<SummaryScore, number> | null;
  /** How often each sound was right, or wrong in each way: see sounds.ts. */
  sounds: string;
}

export function tallyOf(
  { status, model, scores, words }: Pick<Assessment, 'status' | 'model' | 'scores' | 'words'>,
  attempt: Pick<Tally, 'textKey' | 'createdAt'>,
): Tally {
  const kept = scores && (Object.fromEntries(SUMMARY_SCORES.map((name) => [name, scores[name]])) as Tally['scores']);
  return { ...attempt, status, model, scores: kept, sounds: encodeSounds(words) };
}
