// Chooses the recordings that the search is fitted on from the recipe's index, and hears each once.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { PromptPart } from '../../../../engine/artifacts.ts';
import type { Engine } from '../../../../engine/index.ts';
import type { MatchInput } from '../../../../engine/search/match.ts';
import type { Random } from '../../../evaluation/random.ts';
import type { Indexed } from '../../data/indexed.ts';
import { hiss, muffled, tune, withNoise, withWrongRate } from './sounds.ts';

/** How many recordings of each kind a fit of size 1 hears. */
const COUNTS = {
  learners: 340,
  weak: 200,
  natives: 130,
  words: 250,
  others: 1400,
  degraded: 400,
  mumbled: 200,
  backwards: 300,
  wrongRate: 200,
  noise: 80,
  tunes: 30,
};
const LEAST_COUNT = 3;
/** The experts' accuracy, from 0 to 1, up to which a reading is weak, and from which a word is good. */
const WEAK_ACCURACY = 0.5;
const GOOD_ACCURACY = 0.8;
const MOST_WORDS = 16;
/** The header's rate over the true one: such as 48 kHz called 16 kHz, and the other way round. */
const WRONG_RATES = [1 / 3, 1 / 3, 0.363, 0.5, 2, 2.756, 3];

export interface Index {
  recordings: Indexed[];
  noises: string[];
}

export interface Heard {
  id: string;
  speaker: string;
  acoustics: MatchInput;
  prompt: PromptPart[];
  /** The experts', from 0 to 1, where they rated it. */
  accuracy?: number;
}

export interface Recordings {
  /** Sentences in which every word is known to have been said well. */
  good: Heard[];
  /** Learners who make errors. */
  fair: Heard[];
  weak: Heard[];
  /** More learners who are not weak: the few true readings that fit badly are what the match model must meet. */
  others: Heard[];
  /** True readings in noise, or muffled. */
  degraded: Heard[];
  /** The same of weak readers. */
  mumbled: Heard[];
  words: Heard[];
  /** These have the prompt of the recording that they were made from. */
  backwards: Heard[];
  wrongRate: Heard[];
  /** Noises and tunes, with no prompt. */
  notSpeech: Heard[];
}

export interface RecordingOptions {
  corpora: string;
  index: Index;
  size: number;
  engine: Engine;
  random: Random;
}

type Change = (samples: Int16Array) => Promise<Int16Array> | Int16Array;

const isWeak = ({ passage }: Indexed): boolean => passage !== undefined && passage[1]! <= WEAK_ACCURACY;
const isGood = ({ words = [] }: Indexed): boolean => words.every(({ rating = 1 }) => rating >= GOOD_ACCURACY);
const wordCount = ({ text }: Indexed): number => text.split(' ').length;

/** The training learners will do, since the acoustic model was distilled to hear them as it does new ones. */
export async function hearRecordings(options: RecordingOptions): Promise<Recordings> {
  const { corpora, index, size, engine, random } = options;
  const count = (kind: keyof typeof COUNTS): number => Math.max(Math.round(size * COUNTS[kind]), LEAST_COUNT);
  const some = <T>(kind: keyof typeof COUNTS, items: readonly T[]): T[] => random.shuffled(items).slice(0, count(kind));
  const unheard = index.recordings.filter((one) => !one.phonemes && (one.split === 'dev' || one.passage));
  const learners = some(
    'learners',
    unheard.filter((one) => one.passage && !isWeak(one)),
  );
  // Most of an4 is spelled letters, which are no sentences.
  const natives = some(
    'natives',
    unheard.filter((one) => !one.passage && one.corpus !== 'an4' && wordCount(one) > 1 && wordCount(one) <= MOST_WORDS),
  );
  const words = some(
    'words',
    unheard.filter((one) => wordCount(one) === 1),
  );
  const weak = index.recordings.filter(isWeak);
  const others = unheard.filter((one) => one.passage && !isWeak(one) && !learners.includes(one));
  const good = [...learners.filter(isGood), ...natives];
  if (good.length === 0) throw new Error('The index has no sentence that a development speaker read well.');

  const decode = async (file: Uint8Array): Promise<Int16Array> => (await engine.decode(file)).samples;
  const load = async (path: string): Promise<Int16Array> => decode(await readFile(join(corpora, path)));
  const hear = (samples: Int16Array): Promise<MatchInput> => engine.hear(samples);
  const hearAll = async (recordings: readonly Indexed[], change: Change = (samples) => samples): Promise<Heard[]> => {
    const heard: Heard[] = [];
    for (const one of recordings) {
      const text = one.text.toLowerCase();
      const acoustics = await hear(await change(await load(one.path)));
      const prompt = await engine.readPrompt({ text });
      heard.push({ id: one.path, speaker: one.speaker, acoustics, prompt, accuracy: one.passage?.[1] });
    }
    return heard;
  };
  const degrade: Change = async (samples) => {
    if (random.below(4) === 0) return muffled(samples, random.between(600, 2500));
    const path = random.below(2) ? random.pick(index.noises) : undefined;
    const noise = path ? await load(path) : hiss(samples.length, random);
    return withNoise(samples, noise, random.between(6, 16));
  };
  const mislabelRate: Change = (samples) => decode(withWrongRate(samples, random.pick(WRONG_RATES)));

  const notSpeech: Heard[] = [];
  for (const path of some('noise', index.noises))
    notSpeech.push({ id: path, speaker: path, acoustics: await hear(await load(path)), prompt: [] });
  for (let number = 0; number < count('tunes'); number++)
    notSpeech.push({
      id: `tune ${number}`,
      speaker: `tune ${number}`,
      acoustics: await hear(tune(random)),
      prompt: [],
    });
  return {
    good: await hearAll(good),
    fair: await hearAll(learners.filter((one) => !isGood(one))),
    weak: await hearAll(some('weak', weak)),
    others: await hearAll(some('others', others)),
    degraded: await hearAll(some('degraded', [...others, ...natives]), degrade),
    mumbled: await hearAll(some('mumbled', weak), degrade),
    words: await hearAll(words),
    backwards: await hearAll(some('backwards', [...learners, ...natives]), (samples) => samples.reverse()),
    wrongRate: await hearAll(some('wrongRate', good), mislabelRate),
    notSpeech,
  };
}
