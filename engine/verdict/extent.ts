// Where the reading begins and ends among all that was said. The clock, the rate and fluency all measure that stretch.

import type { AssessedWord } from '../../shared/assessment.ts';
import { type AlignedWord, FRAME_SECONDS, type InsertedWord, type ReadWord } from '../artifacts.ts';

/** Other speech that lasts longer than this is talk, and not an "um" or a "sorry". */
const LONGEST_ASIDE_SECONDS = 1;

interface Utterance {
  isRead: boolean;
  /** Empty for speech that is no word of the prompt. */
  spoken: string;
  seconds: number;
}

/**
 * From the first word that was read to the last, and any false start before it. What came before talk is no false
 * start, and nor is a whole earlier pass: that may be a teacher's.
 */
function withinReading<Word>(said: readonly Word[], describe: (word: Word) => Utterance): Word[] {
  const utterances = said.map(describe);
  const read = utterances.flatMap(({ isRead }, index) => (isRead ? [index] : []));
  const before = utterances.slice(0, read[0]);
  const talk = before.findLastIndex(({ spoken, seconds }) => !spoken && seconds > LONGEST_ASIDE_SECONDS);
  const repeats = before.flatMap(({ spoken }, index) => (spoken && index > talk ? [index] : []));
  const falseStart = repeats.length < read.length ? repeats[0] : undefined;
  return said.slice(falseStart ?? read[0], read.at(-1)! + 1);
}

export function alignedReading(words: readonly AlignedWord[]): (ReadWord | InsertedWord)[] {
  return withinReading(
    words.filter((word) => word.kind !== 'omitted'),
    ({ kind, spoken, startFrame, endFrame }) => ({
      isRead: kind === 'read',
      spoken,
      seconds: (endFrame - startFrame) * FRAME_SECONDS,
    }),
  );
}

export function assessedReading(words: readonly AssessedWord[]): AssessedWord[] {
  return withinReading(
    words.filter(({ start }) => start !== null),
    ({ span, spoken, start, end }) => ({ isRead: span !== null, spoken, seconds: end! - start! }),
  );
}
