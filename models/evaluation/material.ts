// Finds the recordings of one split in a folder of corpora. The development split reads no test set.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../shared/node/usage-error.ts';
import {
  inSplit,
  type NativeRecording,
  type Recording,
  readCorpus,
  readNatives,
  readSpeechCommands,
  type Split,
  type Utterance,
} from './corpus.ts';
import { SET_NAMES, type SetName } from './names.ts';
import { Random } from './random.ts';
import {
  type AccentedRecording,
  type PlantedError,
  type RhymeRecording,
  readAccentArchive,
  readPlanted,
  readPrompted,
  readRhymeTest,
} from './sets.ts';

export interface Sources {
  /** A folder of corpora, or one corpus in speechocean762's layout. */
  corpora: string;
  split: Split;
  /** Native speech in LibriSpeech's layout, in place of the folder's own. */
  natives?: string;
  /** What planted/plant.py wrote, in place of the folder's `planted`. */
  planted?: string;
  /** Which of the folder's sets to read. By default, all that the split has. */
  sets?: readonly SetName[];
  /** The most recordings to take from each corpus. */
  limit?: number;
}

export interface Material {
  split: Split;
  learners: Utterance[];
  /** For the baseline. */
  training: Utterance[];
  /** Sentences, in an order whose every start is spread over the speakers. */
  natives: NativeRecording[];
  /** Words said alone. */
  words: NativeRecording[];
  /** Short sentences whose last word is one of a set of rhymes. */
  rhymes: RhymeRecording[];
  planted: PlantedError[];
  accents: AccentedRecording[];
  /** The folders that were looked for and not found. */
  missing: string[];
}

/** One recording of each speaker, then a second of each, and so on, drawn at random. */
export function acrossSpeakers<T extends Recording>(recordings: readonly T[]): T[] {
  const speakers = Map.groupBy(new Random(0).shuffled(recordings), ({ speaker }) => speaker);
  return [...speakers.values()]
    .flatMap((own) => own.map((recording, turn) => ({ recording, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ recording }) => recording);
}

export async function readMaterial({ corpora, split, limit, sets = SET_NAMES, ...given }: Sources): Promise<Material> {
  const isTest = split === 'test';
  const isCollection = SET_NAMES.some((name) => existsSync(join(corpora, name)));
  const missing: string[] = [];
  const sample = <T extends Recording>(all: T[]): T[] => acrossSpeakers(all).slice(0, limit);
  const readSet = async <T>(name: SetName, read: (folder: string) => Promise<T[]>, subset = ''): Promise<T[]> => {
    const folder = join(corpora, name, subset);
    if (!isCollection || !sets.includes(name)) return [];
    if (existsSync(folder)) return read(folder);
    missing.push(folder);
    return [];
  };
  const readTestSet: typeof readSet = async (name, read) => (isTest ? readSet(name, read) : []);

  const speechocean = isCollection ? join(corpora, 'speechocean762') : corpora;
  const learnersIn = async (folder: string): Promise<Utterance[]> => {
    const utterances = await readCorpus(folder, split);
    if (utterances.length === 0) throw new UsageError(`The ${split} split of ${folder} has no recordings.`);
    return utterances;
  };
  const learners = await (isCollection || !sets.includes('speechocean762')
    ? readSet('speechocean762', learnersIn)
    : learnersIn(corpora));
  const hasTraining = learners.length > 0 && split !== 'train' && existsSync(join(speechocean, 'train'));

  const nativesIn = async (folder: string): Promise<NativeRecording[]> => inSplit(await readNatives(folder), split);
  const subsets = isTest ? ['test'] : ['train', 'other'];
  const natives =
    given.natives && sets.includes('librispeech')
      ? [await nativesIn(given.natives)]
      : await Promise.all(subsets.map((subset) => readSet('librispeech', nativesIn, subset)));
  const words = await (isTest
    ? readSet('art4apps', readPrompted)
    : readSet('speech-commands', async (folder) => inSplit(await readSpeechCommands(folder), split)));
  const voice = isTest ? 'test' : 'dev';
  const planted = await (given.planted && sets.includes('planted')
    ? readPlanted(join(given.planted, voice))
    : readSet('planted', readPlanted, voice));
  const recordings = {
    learners: sample(learners),
    natives: sample(natives.flat()),
    words: sample(words),
    rhymes: sample(await readTestSet('rhyme-test', readRhymeTest)),
    planted: sample(planted),
    accents: sample(await readTestSet('accent-archive', readAccentArchive)),
  };
  if (Object.values(recordings).every(({ length }) => length === 0))
    throw new UsageError(`${corpora} has no recordings of ${sets.join(', ')} for the ${split} split.`);
  return { split, ...recordings, training: hasTraining ? await readCorpus(speechocean, 'train') : [], missing };
}
