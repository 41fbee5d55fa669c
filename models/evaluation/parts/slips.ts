// Small slips, in natives' sentences: the prompt has another ending than was said, or another small word.

import { lookAlikes } from '../../../engine/evidence/rivals.ts';
import type { Context, Findings } from '../part.ts';
import { type Place, spellingOf } from '../vocabulary.ts';
import { caughtFindings, judgeEdited, replaced, saidWords } from '../word-trials.ts';

const SMALL_WORDS = ['a', 'the', 'to', 'of', 'is', 'in', 'and', 'it'];

interface Slip {
  title: string;
  /** The prompt's words. Undefined where this word has no such slip. */
  prompt(place: Place): string[] | undefined;
}

/** One of the words that is not at this place or beside it. The choice varies with the place. */
function choose(choices: readonly string[], { words, at }: Place): string | undefined {
  const nearby = words.slice(Math.max(at - 1, 0), at + 2).map(spellingOf);
  const others = choices.filter((word) => !nearby.includes(word));
  return others[(words.length + at) % others.length];
}

export async function slips({ natives, vocabulary, judge, trials }: Context): Promise<Findings> {
  const asking = (title: string, asked: (said: string, place: Place) => string | undefined): Slip => ({
    title,
    prompt(place) {
      const word = asked(spellingOf(place.words[place.at]!), place);
      return word ? replaced(place, word) : undefined;
    },
  });
  const kinds: Record<string, Slip> = {
    unsaidPlural: asking('an unsaid -s', (said) => vocabulary.withEnding(said, 's')),
    unsaidPast: asking('an unsaid -ed', (said) => vocabulary.withEnding(said, 'ed')),
    unsaidEr: asking('an unsaid -er', (said) => vocabulary.withEnding(said, 'er')),
    addedPlural: asking('an added -s', (said) => vocabulary.withoutEnding(said, 's')),
    addedPast: asking('an added -ed', (said) => vocabulary.withoutEnding(said, 'ed')),
    aForThe: asking('"a" for "the"', (said) => (said === 'a' ? 'the' : undefined)),
    theForA: asking('"the" for "a"', (said) => (said === 'the' ? 'a' : undefined)),
    lookAlike: asking('a small word for its look-alike', (said, place) => choose(lookAlikes(said), place)),
    otherSmallWord: asking('a small word for an unlike one', (said, place) => {
      const alike = lookAlikes(said);
      const unlike = place.words.map(spellingOf).filter((word) => lookAlikes(word).length && !alike.includes(word));
      return alike.length ? choose(unlike, place) : undefined;
    }),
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
