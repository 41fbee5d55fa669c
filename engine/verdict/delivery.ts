import type { AssessedWord, Delivery } from '../../shared/assessment.ts';
import { round, sum } from '../numbers.ts';

const SHORTEST_PAUSE_SECONDS = 0.25;

/** Rate and pauses from the first word read to the last. Inserted speech takes time, but is no word and no pause. */
export function measureDelivery(words: readonly AssessedWord[]): Delivery {
  const heard = words.filter((word) => word.verdict !== 'omitted');
  const isRead = (word: AssessedWord): boolean => word.verdict !== 'inserted';
  const reading = heard.slice(heard.findIndex(isRead), heard.findLastIndex(isRead) + 1);
  const read = reading.filter(isRead);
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
