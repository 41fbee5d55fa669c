// Speech that is its prompt, however badly read, and speech or sound that is not. The match model is fitted on these.

import type { PromptPart } from '../../../../engine/artifacts.ts';
import type { Random } from '../../../evaluation/random.ts';
import { cut, joined, nearWord, pause, sharedWords } from './edits.ts';
import { halting, misread, type Reference } from './miscue-trials.ts';
import type { Heard, Recordings } from './recordings.ts';

export interface MatchTrial extends Heard {
  kind: string;
  isPrompt: boolean;
  /** What it counts for in the fit. */
  weight: number;
}

/** Trials of each made kind in a fit of size 1. */
const MADE_TRIALS = 120;
/** For each noise. Few are heard as speech at all, and those few must teach the model. */
const NOISE_TRIALS = 12;
/** In a long passage. */
const LONGEST_SENTENCES = 20;
/** The experts' accuracy from which a reading is clear, or middling, and up to which it is among the weakest. */
const ACCURACY = { clear: 0.8, middling: 0.7, weakest: 0.4 };

export function matchTrials(
  { good, fair, weak, others, degraded, mumbled, words, backwards, wrongRate, notSpeech }: Recordings,
  { references, size, random }: { references: readonly Reference[]; size: number; random: Random },
): MatchTrial[] {
  const sentences = [...good, ...fair, ...weak];
  const readings = [...sentences, ...others];
  const rated = (isWanted: (accuracy: number) => boolean): Heard[] =>
    readings.filter(({ accuracy = 1 }) => isWanted(accuracy));
  const clear = rated((accuracy) => accuracy >= ACCURACY.clear);
  const middling = rated((accuracy) => accuracy >= ACCURACY.middling && accuracy < ACCURACY.clear);
  const unclear = rated((accuracy) => accuracy < ACCURACY.middling);
  const weakest = rated((accuracy) => accuracy <= ACCURACY.weakest);
  const several = <T>(items: readonly T[], share = 1): T[] =>
    Array.from({ length: items.length && Math.ceil(share * size * MADE_TRIALS) }, () => random.pick(items));
  const passage = (count: number): PromptPart[] =>
    Array.from({ length: count }, () => random.pick(sentences).prompt).flat();
  const anyWord = (): PromptPart => random.pick(random.pick(sentences).prompt);
  const wordPrompt = (): PromptPart[] => random.pick([random.pick(words)?.prompt, undefined]) ?? [anyWord()];
  const anyPrompt = (): PromptPart[] => (random.below(2) ? wordPrompt() : passage(1));
  /** Not where the reader did say half of it. */
  const askedFor = (heard: Heard, prompt: PromptPart[]): Heard[] =>
    2 * sharedWords(prompt, heard.prompt) < Math.min(prompt.length, heard.prompt.length) ? [{ ...heard, prompt }] : [];
  const forAnother = (heard: Heard): Heard[] => askedFor(heard, passage(1));
  const withTalk = (heard: Heard): Heard => {
    const talk = (most: number): Heard['acoustics'][] =>
      Array.from({ length: random.below(most + 1) }, () => random.pick(good).acoustics);
    return {
      ...heard,
      acoustics: joined(...random.shuffled([heard.acoustics, random.pick(good).acoustics, ...talk(2)])),
    };
  };
  const looped = (heard: Heard): Heard => ({
    ...heard,
    acoustics: joined(...Array(2 + random.below(9)).fill(heard.acoustics)),
  });
  const excerpt = (reading: Reference, first: number, count: number): Heard => {
    const said = reading.words.slice(first, first + count);
    const acoustics = joined(pause(10), cut(reading.acoustics, said[0]!.startFrame, said.at(-1)!.endFrame), pause(10));
    return { ...reading, acoustics, prompt: reading.prompt.slice(first, first + count) };
  };
  const phrase = (reading: Reference): Heard =>
    excerpt(reading, random.below(reading.words.length - 2), 2 + random.below(2));
  const cutWord = (reading: Reference): Heard[] => {
    const long = reading.words.filter((word) => word.phones.length > 2 && word.endFrame - word.startFrame >= 12);
    return long.length ? [excerpt(reading, random.pick(long).part, 1)] : [];
  };
  const together = (parts: readonly Heard[]): Heard => ({
    ...parts[0]!,
    acoustics: joined(...parts.map((part) => part.acoustics)),
    prompt: parts.flatMap((part) => part.prompt),
  });
  const whole = (heard: Heard): Heard =>
    together([heard, ...Array.from({ length: 2 + random.below(4) }, () => random.pick(sentences))]);
  /** Up to a few minutes of the same reader. */
  const atLength = (heard: Heard): Heard => {
    const own = readings.filter(({ speaker }) => speaker === heard.speaker);
    return together(random.shuffled(own).slice(0, 2 + random.below(LONGEST_SENTENCES - 1)));
  };
  const stoppedEarly = (heard: Heard): Heard => ({
    ...heard,
    prompt: [...heard.prompt, ...passage(1 + random.below(12))],
  });

  /** The experts' lowest marks are for a reading in which only a word or two can be made out. Training has hardly any. */
  const hardlyRead = (heard: Heard): Heard => {
    const right = random.shuffled(heard.prompt).slice(0, 1 + random.below(2));
    return { ...heard, prompt: heard.prompt.map((part) => (right.includes(part) ? part : anyWord())) };
  };

  const alone = [...words, ...several(references, 2).flatMap(cutWord)];

  const prompts: Record<string, Heard[]> = {
    'a true reading': [...good, ...fair, ...others],
    'a reading in noise, or muffled': degraded,
    'a weak reading': weak,
    'a weak reading, in noise or muffled': mumbled,
    'a weak reading, with a word or two right': [...weakest, ...weakest, ...weakest].map(hardlyRead),
    'a word alone': words,
    'a word alone, for a near one': alone.map((heard) => ({ ...heard, prompt: [nearWord(heard.prompt[0]!, random)] })),
    'a word alone, for another': alone.map((heard) => ({
      ...heard,
      prompt: wordPrompt(),
    })),
    'a few words': several(references).map(phrase),
    'a passage': [...several(sentences, 0.25).map(whole), ...several(sentences, 0.5).map(atLength)],
    'a weak reading that stops early': [...several(weak), ...several(weak, 0.5).map(atLength)].map(stoppedEarly),
    'a third of the words wrong': several(good, 3).map((heard) => {
      const first = random.below(3);
      return { ...heard, prompt: heard.prompt.map((part, at) => (at % 3 === first ? anyWord() : part)) };
    }),
    'a pause after each word': several(references, 0.5).map((one) => halting(one, random)),
    'halting, with every word wrong': several(references).map((one) => misread(one, random.pick(references), random)),
    'a reading with talk around it': [...several(good), ...several(fair)].map(withTalk),
    'a word after a sentence': several(words).map((heard) => ({
      ...heard,
      acoustics: joined(random.pick(good).acoustics, heard.acoustics),
    })),
    'one sentence of a passage': several([...good, ...fair]).map((heard) => ({
      ...heard,
      prompt: [...passage(random.pick([0, 0, 1])), ...heard.prompt, ...passage(1 + random.below(8))],
    })),
    'the start of a sentence': several(references).map((reading) => ({
      ...excerpt(reading, 0, 3 + random.below(3)),
      prompt: reading.prompt,
    })),
  };
  const otherTexts: Record<string, Heard[]> = {
    'another sentence': [...clear, ...clear, ...good].flatMap(forAnother),
    'another sentence, by a middling reader': middling.flatMap(forAnother),
    'another sentence, by an unclear reader': unclear.flatMap(forAnother),
    'another sentence, in noise or muffled': degraded.flatMap(forAnother),
    'another sentence, for a passage': several(good).flatMap((heard) => askedFor(heard, passage(2 + random.below(8)))),
    'another sentence, for a word or two': several(good, 3).flatMap((heard) =>
      askedFor(heard, passage(1).slice(0, 1 + random.below(3))),
    ),
    'another sentence, halting': several(references).flatMap((one) => askedFor(halting(one, random), passage(1))),
    'another passage': several(sentences).flatMap((heard) => askedFor(whole(heard), passage(1 + random.below(4)))),
    // Any two long passages share many of their words, so none is left out for that.
    'another long passage, by a weak reader': several(weak).map((heard) => ({
      ...atLength(heard),
      prompt: passage(2 + random.below(2 * LONGEST_SENTENCES)),
    })),
    'a word, for a sentence': several(words).flatMap((heard) => askedFor(heard, passage(1))),
  };
  const garbled: Record<string, Heard[]> = {
    backwards: backwards.flatMap((heard) => [heard, { ...heard, prompt: anyPrompt() }]),
    'backwards and looped': backwards.map(looped),
    'a wrong rate': wrongRate,
    'noise or music': notSpeech
      .flatMap((heard) => [...Array<Heard>(NOISE_TRIALS - 1).fill(heard), looped(heard)])
      .map((heard) => ({ ...heard, prompt: anyPrompt() })),
  };
  // A weak reader who is refused gets no score at all. One who read another text and is scored gets a low one anyway.
  const weights: Record<string, number> = {
    'a true reading': 2,
    'a weak reading': 6,
    'a weak reading, in noise or muffled': 6,
    'a weak reading, with a word or two right': 0.3,
    'a weak reading that stops early': 2,
    'a word alone': 2,
    'a word after a sentence': 0.5,
    'a third of the words wrong': 1.5,
    'halting, with every word wrong': 2,
    'the start of a sentence': 0.5,
    'another sentence': 1.8,
    'another sentence, by a middling reader': 0.5,
    'another sentence, by an unclear reader': 0.05,
    'another sentence, in noise or muffled': 0.4,
    'another sentence, for a word or two': 0.5,
    'another sentence, halting': 0.3,
    'another passage': 2,
    'another long passage, by a weak reader': 2,
    backwards: 1.5,
    'backwards and looped': 3,
    'a wrong rate': 2,
  };
  return [prompts, otherTexts, garbled].flatMap((kinds) =>
    Object.entries(kinds).flatMap(([kind, all]) =>
      all.map((heard) => ({
        ...heard,
        kind,
        isPrompt: kinds === prompts,
        weight: weights[kind] ?? 1,
      })),
    ),
  );
}
