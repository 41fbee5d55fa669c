// The measures of a reading's timing from which its fluency is scored. Each is 0 for an even reading at an easy pace.

import { type AlignedWord, type Boundary, FRAME_SECONDS } from '../artifacts.ts';
import { sum } from '../numbers.ts';
import { syllabify } from '../prompt/syllables.ts';
import { alignedReading } from './extent.ts';

export const TIMING_MEASURES = ['pausing', 'slowness', 'repairs'] as const;
export type Timing = Record<(typeof TIMING_MEASURES)[number], number>;

/** A pause costs nothing for this long, by the punctuation at it. */
const FREE_SECONDS: Record<Boundary | 'none', number> = { none: 0.1, clause: 0.8, sentence: 1.8 };
/** The unit of waiting. */
const HALT_SECONDS = 0.5;
/** For each phone, in careful speech. */
const EASY_PACE_SECONDS = 0.09;
/** A short reading shows little, so it is measured as if it had this many more words, and phones, read well. */
const PRIOR_WORDS = 1;
const PRIOR_PHONES = 4;

export function measureTiming(words: readonly AlignedWord[]): Timing {
  const reading = alignedReading(words);
  const read = reading.filter((word) => word.kind === 'read');
  // Fillers and false starts between two words count towards the wait.
  const waits = read.slice(1).map((next, index) => {
    const { endFrame, boundary = 'none' } = read[index]!;
    return Math.max((next.startFrame - endFrame) * FRAME_SECONDS - FREE_SECONDS[boundary], 0);
  });
  const falseStart = (read[0]!.startFrame - reading[0]!.startFrame) * FRAME_SECONDS;
  // Everybody draws out the last syllable of a phrase.
  const paced = read.flatMap(({ phones, boundary }, index) =>
    boundary || index === read.length - 1 ? phones.slice(0, syllabify(phones).at(-1)!.first) : phones,
  );
  const seconds = sum(paced.map(({ startFrame, endFrame }) => (endFrame - startFrame) * FRAME_SECONDS));
  const pace = (seconds + PRIOR_PHONES * EASY_PACE_SECONDS) / (paced.length + PRIOR_PHONES);
  const places = waits.length + PRIOR_WORDS;
  return {
    pausing: Math.log1p((falseStart + sum(waits)) / places / HALT_SECONDS),
    slowness: Math.max(Math.log(pace / EASY_PACE_SECONDS), 0),
    repairs: Math.sqrt((reading.length - read.length) / places),
  };
}
