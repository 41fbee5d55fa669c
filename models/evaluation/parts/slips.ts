// The small slips that readers make most, in natives' sentences: the prompt has an ending or a small word that was not said.

import { meanRow, section } from '../figures.ts';
import type { Context, Findings } from '../part.ts';
import { type Place, spellingOf } from '../vocabulary.ts';
import { judgeWord, missOf, replaced, saidWords, variedCases } from '../word-trials.ts';

const SMALL_WORDS = ['a', 'the', 'to', 'of', 'is', 'in', 'and', 'it'];

interface Slip {
  title: string;
  /** The prompt's words. Undefined where this word has no such slip. */
  prompt(place: Place): string[] | undefined;
}

export async function slips({ natives, vocabulary, judge, trials }: Context): Promise<Findings> {
  const asking = (title: string, asked: (said: string) => string | undefined): Slip => ({
    title,
    prompt(place) {
      const word = asked(spellingOf(place.words[place.at]!));
      return word ? replaced(place, word) : undefined;
    },
  });
  const kinds: Record<string, Slip> = {
    unsaidPlural: asking('an unsaid -s', (said) => vocabulary.withEnding(said, 's')),
    unsaidPast: asking('an unsaid -ed', (said) => vocabulary.withEnding(said, 'ed')),
    aForThe: asking('"a" for "the"', (said) => (said === 'a' ? 'the' : undefined)),
    theForA: asking('"the" for "a"', (said) => (said === 'the' ? 'a' : undefined)),
    unsaidSmallWord: {
      title: 'a small word that was skipped',
      prompt({ words, at }) {
        const small = SMALL_WORDS[(words.length + at) % SMALL_WORDS.length]!;
        const beside = words.slice(Math.max(at - 1, 0), at + 1).map(spellingOf);
        return beside.includes(small) ? undefined : words.toSpliced(at, 0, small);
      },
    },
  };
  const said = natives.flatMap(saidWords);
  const results = await Promise.all(
    Object.entries(kinds).map(async ([name, { title, prompt }]) => {
      const cases = await variedCases(said, trials / 2, async (one) => prompt(one) !== undefined);
      const judged = await Promise.all(
        cases.map(async (one) => ({
          ...one,
          found: await judgeWord(judge, one.path, { ...one, words: prompt(one)! }),
        })),
      );
      return { figure: `${name}Caught`, title, judged };
    }),
  );
  const rows = results.map(({ figure, title, judged }) => [
    figure,
    meanRow(title, judged, ({ found }) => found.flagged),
  ]);
  return {
    figures: section("Small slips caught, in natives' sentences", Object.fromEntries(rows)),
    misses: results.flatMap(({ figure, judged }) =>
      judged.filter(({ found }) => !found.flagged).map(({ path, found }) => missOf(figure, path, found)),
    ),
  };
}
