// A prefix that was never said: the prompt has "unnatural" where a native said "natural".

import { meanRow, section } from '../figures.ts';
import type { Context, Findings } from '../part.ts';
import { spellingOf } from '../vocabulary.ts';
import { judgeWord, missOf, replaced, saidWords, variedCases } from '../word-trials.ts';

export async function prefixes({ natives, words, vocabulary, judge, trials }: Context): Promise<Findings> {
  const run = async (recordings: Context['natives'], count: number) => {
    const candidates = recordings.flatMap(saidWords).flatMap((one) => {
      const asked = vocabulary.withPrefix(one.words[one.at]!);
      return asked ? [{ ...one, asked }] : [];
    });
    // After "in", "deed" is "indeed".
    const cases = await variedCases(
      candidates,
      count,
      async ({ words, at, asked }) => spellingOf(words[at - 1] ?? '') + spellingOf(words[at]!) !== asked,
    );
    return Promise.all(
      cases.map(async (one) => ({
        ...one,
        found: await judgeWord(judge, one.path, { words: replaced(one, one.asked), at: one.at }),
      })),
    );
  };
  const [inSentences, alone] = await Promise.all([run(natives, trials / 2), run(words, trials / 6)]);
  return {
    figures: section('An unsaid prefix', {
      prefixCaught: meanRow("caught, in natives' sentences", inSentences, ({ found }) => found.flagged),
      alonePrefixCaught: meanRow('caught, in words alone', alone, ({ found }) => found.flagged),
    }),
    misses: Object.entries({ prefixCaught: inSentences, alonePrefixCaught: alone }).flatMap(([figure, own]) =>
      own.filter(({ found }) => !found.flagged).map(({ path, found }) => missOf(figure, path, found)),
    ),
  };
}
