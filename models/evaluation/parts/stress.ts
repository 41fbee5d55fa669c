// Word stress among natives. Wrong stress is made by asking, through `pronunciations`, for the stress on another syllable.

import { formatSounds, isVowel, type Sound } from '../../../shared/phones.ts';
import { byPromptWord, pronunciationsOf } from '../agreement.ts';
import { meanRow, section } from '../figures.ts';
import { type Context, type Findings, judgeAll, usualNatives, wordsOf } from '../part.ts';
import { Random } from '../random.ts';
import type { Vocabulary } from '../vocabulary.ts';
import { saidWords, variedCases } from '../word-trials.ts';

/** The word with its main stress on a syllable that has it in no pronunciation. Its phones stay as they are. */
function withStressMoved(vocabulary: Vocabulary, word: string, random: Random): Sound[] | undefined {
  const sounds = vocabulary.soundsOf(word);
  const right = vocabulary.stressedSyllables(word);
  const vowels = sounds.filter(({ phone }) => isVowel(phone));
  const chosen = random.pick(vowels.filter((_, syllable) => !right.has(syllable)));
  if (!chosen || !sounds.some(({ stress }) => stress === 1)) return undefined;
  return sounds.map((sound) => ({ ...sound, stress: sound === chosen ? 1 : sound.stress && 0 }));
}

export async function stress(context: Context): Promise<Findings> {
  const { vocabulary, judge, trials } = context;
  const natives = usualNatives(context);
  const random = new Random(0);
  const candidates = random.shuffled(natives.flatMap(saidWords)).flatMap((one) => {
    const sounds = withStressMoved(vocabulary, one.words[one.at]!, random);
    return sounds ? [{ ...one, moved: formatSounds(sounds) }] : [];
  });
  const edits = (await variedCases(candidates, trials, async () => true)).map(async (one) => {
    const given = one.words.map((text) => ({ text, phones: [one.moved] }));
    const outcome = await judge(one.path, { text: one.text, pronunciations: pronunciationsOf(given, one.at) });
    return { ...one, word: byPromptWord(one.words, outcome)[one.at]![0] };
  });
  const [wrong, readings] = await Promise.all([Promise.all(edits), judgeAll(judge, natives)]);
  const right = readings.flatMap(({ outcome, ...one }) =>
    byPromptWord(wordsOf(one), outcome)
      .flat()
      .filter(({ syllables }) => syllables.length > 1)
      .map((word) => ({ ...one, word })),
  );
  const isFlagged = ({ word }: Pick<(typeof wrong)[number], 'word'>): boolean => word?.stressVerdict === 'wrong';
  return {
    figures: section('Stress, among natives', {
      wrongStressCaught: meanRow('wrong stress caught', wrong, isFlagged),
      rightStressFlagged: meanRow('right stress flagged', right, isFlagged),
    }),
    misses: [
      ...wrong
        .filter((one) => !isFlagged(one))
        .map(({ path, text, moved, word }) => ({ figure: 'wrongStressCaught', path, text, note: moved, word })),
      ...right.filter(isFlagged).map(({ path, text, word }) => ({ figure: 'rightStressFlagged', path, text, word })),
    ],
  };
}
