import type { AssessedWord, Delivery } from '../../shared/assessment.ts';
import { round, sum } from '../numbers.ts';
import { assessedReading } from './extent.ts';

const SHORTEST_PAUSE_SECONDS = 0.25;

/** Rate and pauses within the reading. Inserted speech takes time, but is no word and no pause. */
export function measureDelivery(words: readonly AssessedWord[]): Delivery {
  const reading = assessedReading(words);
  const read = reading.filter(({ verdict }) => verdict !== 'inserted');
  const pauses = reading
    .slice(1)
    .map((word, index) => ({ start: reading[index]!.end!, end: word.start! }))
    .filter(({ start, end }) => end - start >= SHORTEST_PAUSE_SECONDS);
  const seconds = reading.at(-1)!.end! - reading[0]!.start!;
  const speakingSeconds = seconds - sum(pauses.map(({ start, end }) => end - start));
  return {
    wordsPerMinute: round((60 * read.length) / seconds),
    syllablesPerSecond: round(sum(read.map((word) => word.syllables.length)) / speakingSeconds, 1),
    pauses,
  };
}
