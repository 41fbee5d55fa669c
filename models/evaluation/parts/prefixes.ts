// A prefix that was never said: the prompt has "unnatural" where a native said "natural".

import type { Context, Findings } from '../part.ts';
import { type Place, spellingOf } from '../vocabulary.ts';
import { caughtFindings, judgeEdited, replaced, saidWords } from '../word-trials.ts';

export async function prefixes({ natives, words, vocabulary, judge, trials }: Context): Promise<Findings> {
  const withPrefix = (place: Place): string[] | undefined => {
    const [before, said] = [place.words[place.at - 1] ?? '', place.words[place.at]!];
    const asked = vocabulary.withPrefix(said);
    // After "in", "deed" is "indeed".
    return asked && spellingOf(before) + spellingOf(said) !== asked ? replaced(place, asked) : undefined;
  };
  const [inSentences, alone] = await Promise.all([
    judgeEdited(judge, natives.flatMap(saidWords), trials / 2, withPrefix),
    judgeEdited(judge, words.flatMap(saidWords), trials / 6, withPrefix),
  ]);
  return caughtFindings('An unsaid prefix', {
    prefixCaught: ["caught, in natives' sentences", inSentences],
    alonePrefixCaught: ['caught, in words alone', alone],
  });
}
