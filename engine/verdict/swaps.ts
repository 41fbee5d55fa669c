import type { AssessedWord } from '../../shared/assessment.ts';
import type { AlignedWord, ReadWord } from '../artifacts.ts';

/** Then something was said in the word's place. */
export function touchesOtherSpeech(word: ReadWord, ...neighbours: (AlignedWord | undefined)[]): boolean {
  return neighbours.some(
    (other) =>
      other?.kind === 'inserted' &&
      !other.spoken &&
      (other.endFrame === word.startFrame || other.startFrame === word.endFrame),
  );
}

function wasSwapped(word: AssessedWord | undefined): word is AssessedWord {
  const wrong = word?.phones.filter((phone) => phone.verdict !== 'correct') ?? [];
  return word?.verdict === 'mispronounced' && 2 * wrong.length > word.phones.length;
}

/** Other speech that runs into a mostly wrong word is the rest of what was said in its place, and no word of its own. */
export function joinSwaps(words: readonly AssessedWord[]): AssessedWord[] {
  const joined = words.map((word) => ({ ...word }));
  return joined.filter((word, index) => {
    if (word.verdict !== 'inserted' || word.spoken) return true;
    const [before, after] = [joined[index - 1], joined[index + 1]];
    if (wasSwapped(before) && before.end === word.start) before.end = word.end;
    else if (wasSwapped(after) && after.start === word.end) after.start = word.start;
    else return true;
    return false;
  });
}
