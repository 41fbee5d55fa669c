// Requests with `choices` whose answer is known. The evaluation counts them, and the recipe calibrates on them.

import { isWellRead, textOf } from './agreement.ts';
import type { NativeRecording, Recording } from './corpus.ts';
import { type Context, wordsOf } from './part.ts';
import { Random } from './random.ts';
import { CONFUSIONS, spellingOf } from './vocabulary.ts';
import { replaced, type SaidWord, saidWords, variedCases } from './word-trials.ts';

/** Longer sentences are no drill, and cost more to search. */
const MOST_WORDS = 16;
const RHYMES = 6;
const ANSWERS = 4;
/** A shorter word is hardly there in running speech. */
const LEAST_PHONES = 3;

export interface ChoiceTrial extends Recording {
  choices: string[];
  /** The index of the one that was said. Null if none was. */
  said: number | null;
}

type Sources = Pick<Context, 'words' | 'natives' | 'rhymes' | 'learners' | 'vocabulary' | 'trials'>;

/** A word of a recording, and other words to offer in its place. */
type Case = SaidWord & { others: string[] };

function trialOf({ id, speaker, path }: Recording, said: string | null, others: string[], random: Random): ChoiceTrial {
  const choices = random.shuffled(said === null ? others : [said, ...others]);
  return { id, speaker, path, choices, said: said === null ? null : choices.indexOf(said) };
}

function among(cases: readonly Case[], { withSaid }: { withSaid: boolean }): ChoiceTrial[] {
  const random = new Random(0);
  return cases.map((one) => {
    const others = one.others.map((word) => replaced(one, word).join(' '));
    return trialOf(one, withSaid ? one.text : null, others, random);
  });
}

/** Up to `count` cases in which no word that is offered is also a right way to say the one that was said. */
function distinctCases({ vocabulary }: Sources, cases: readonly Case[], count: number): Promise<Case[]> {
  return variedCases(cases, count, async (one) =>
    (await Promise.all(one.others.map((word) => vocabulary.differ(one, word)))).every(Boolean),
  );
}

/** As many of each confusion, where the recordings have them. */
async function minimalPairs(sources: Sources, said: readonly SaidWord[], count: number): Promise<Case[]> {
  const cases = said.flatMap((one) =>
    sources.vocabulary.minimalPairs(one.words[one.at]!).map((pair) => ({ ...one, ...pair, others: [pair.asked] })),
  );
  const each = Math.ceil(count / CONFUSIONS.length);
  const groups = [...Map.groupBy(cases, ({ confusion }) => confusion).values()];
  return (await Promise.all(groups.map((own) => distinctCases(sources, own, each)))).flat();
}

/** The rhyme test's own sets, or without it sets made in the same way for words of other recordings. */
function rhymeSets(sources: Sources, said: readonly SaidWord[]): Promise<Case[]> | Case[] {
  const { rhymes, vocabulary, trials } = sources;
  const listed = rhymes.flatMap((recording): Case[] => {
    const last = saidWords(recording).at(-1)!;
    const others = recording.rhymes?.filter((word) => spellingOf(word) !== spellingOf(last.words[last.at]!));
    return others ? [{ ...last, others }] : [];
  });
  if (rhymes.length) return listed.slice(0, 2 * trials);
  const random = new Random(1);
  const made = said.map((one) => ({
    ...one,
    others: random.shuffled(vocabulary.rhymes(one.words[one.at]!)).slice(0, RHYMES - 1),
  }));
  return distinctCases(
    sources,
    made.filter(({ others }) => others.length === RHYMES - 1),
    trials,
  );
}

function wordsOffered({ words, at, others }: Case): string[] {
  return [spellingOf(words[at]!), ...others];
}

/** Each word with a minimal pair, from `pairs`, that has nothing to do with it. */
function unrelated({ vocabulary, trials }: Sources, said: readonly SaidWord[], pairs: readonly Case[]): Case[] {
  const random = new Random(2);
  const offered = pairs.map(wordsOffered);
  const cases = random.shuffled(said).flatMap((one) => {
    const own = vocabulary.soundsOf(one.words[one.at]!).map(({ phone }) => phone);
    const others = random.pick(offered) ?? [];
    const isFar = (word: string): boolean =>
      vocabulary.soundsOf(word).filter(({ phone }) => own.includes(phone)).length <= 1;
    return own.length >= LEAST_PHONES && others.length && others.every(isFar) ? [{ ...one, others }] : [];
  });
  return cases.slice(0, trials);
}

/** A sentence among others that have less than half of its words. */
function answers(sentences: readonly NativeRecording[], count: number, withSaid: boolean): ChoiceTrial[] {
  const random = new Random(3);
  const texts = [...new Set(sentences.map(({ text }) => text))];
  return sentences.slice(0, count).flatMap((one) => {
    const own = wordsOf(one);
    const isOther = (text: string): boolean =>
      2 * wordsOf({ text }).filter((word) => own.includes(word)).length <
      Math.min(own.length, wordsOf({ text }).length);
    const others = random.shuffled(texts.filter(isOther)).slice(0, ANSWERS - Number(withSaid));
    return others.length < 2 ? [] : [trialOf(one, withSaid ? one.text : null, others, random)];
  });
}

/** A whole sentence, where one of two words was asked for. */
function sentencesForWords(sentences: readonly NativeRecording[], pairs: readonly Case[]): ChoiceTrial[] {
  const random = new Random(4);
  return sentences.flatMap((one) => {
    const pair = random.pick(pairs);
    const offered = pair ? wordsOffered(pair) : [];
    const isNone = offered.length && !wordsOf(one).some((word) => offered.includes(spellingOf(word)));
    return isNone ? [trialOf(one, null, offered, random)] : [];
  });
}

export async function choiceTrials(sources: Sources) {
  const { words, natives, learners, vocabulary, trials } = sources;
  const isFull = ({ words, at }: SaidWord): boolean => !vocabulary.hasWeakForm(words[at]!);
  const alone = words.flatMap(saidWords);
  const inSentences = natives
    .filter((one) => wordsOf(one).length <= MOST_WORDS)
    .flatMap(saidWords)
    .filter(isFull);
  const sentences = learners.map((one) => ({ ...one, text: textOf(one) }));
  const passed = sentences
    .filter(isWellRead)
    .flatMap((one) =>
      saidWords(one).filter(({ at }) => one.scores.words[at]?.['phones-accuracy'].every((rating) => rating === 2)),
    )
    .filter(isFull);

  const pairsAlone = await minimalPairs(sources, alone, 2 * trials);
  const pairsInSentences = await minimalPairs(sources, inSentences, trials);
  const learnersPairs = await minimalPairs(sources, passed, trials);
  const rhymes = await rhymeSets(sources, [...alone, ...inSentences]);
  const pairs = [...pairsAlone, ...pairsInSentences];
  return {
    pairAlone: among(pairsAlone, { withSaid: true }),
    pairInSentence: among(pairsInSentences, { withSaid: true }),
    learnerPair: among(learnersPairs, { withSaid: true }),
    rhyme: among(rhymes, { withSaid: true }),
    answer: answers(sentences, trials, true),
    noneAlone: among(unrelated(sources, [...pairsAlone, ...rhymes.filter(({ words }) => words.length === 1)], pairs), {
      withSaid: false,
    }),
    noneInSentence: among(unrelated(sources, [...pairsInSentences, ...learnersPairs], pairs), { withSaid: false }),
    sentenceForWord: sentencesForWords(sentences.slice(0, Math.ceil(trials / 2)), pairs),
    noAnswer: answers(sentences, trials, false),
    noRhyme: among(rhymes, { withSaid: false }),
  };
}

export type ChoiceTrials = Awaited<ReturnType<typeof choiceTrials>>;
