// Small slips, in natives' sentences: the prompt has an ending or a small word that was not said.

import type { Context, Findings } from '../part.ts';
import { type Place, spellingOf } from '../vocabulary.ts';
import { caughtFindings, judgeEdited, replaced, saidWords } from '../word-trials.ts';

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
  const figures = await Promise.all(
    Object.entries(kinds).map(async ([name, { title, prompt }]) => [
      `${name}Caught`,
      [title, await judgeEdited(judge, said, trials / 2, prompt)],
    ]),
  );
  return caughtFindings("Small slips caught, in natives' sentences", Object.fromEntries(figures));
}
