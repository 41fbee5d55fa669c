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
import { Random } from './random.ts';
import { type AccentedRecording, type PlantedError, readAccentArchive, readPlanted, readPrompted } from './sets.ts';

export interface Sources {
  /** A folder of corpora, or one corpus in speechocean762's layout. */
  corpora: string;
  split: Split;
  /** Native speech in LibriSpeech's layout, in place of the folder's own. */
  natives?: string;
  /** What planted/plant.py wrote, in place of the folder's `planted`. */
  planted?: string;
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
  rhymes: NativeRecording[];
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

export async function readMaterial({ corpora, split, limit, ...given }: Sources): Promise<Material> {
  const isCollection = existsSync(join(corpora, 'speechocean762'));
  const missing: string[] = [];
  const sample = <T extends Recording>(all: T[]): T[] => acrossSpeakers(all).slice(0, limit);
  const optional = async <T>(name: string, read: (folder: string) => Promise<T[]>): Promise<T[]> => {
    const folder = join(corpora, name);
    if (isCollection && existsSync(folder)) return read(folder);
    if (isCollection) missing.push(folder);
    return [];
  };
  const testOnly: typeof optional = async (name, read) => (split === 'test' ? optional(name, read) : []);

  const speechocean = isCollection ? join(corpora, 'speechocean762') : corpora;
  const learners = sample(await readCorpus(speechocean, split));
  if (learners.length === 0) throw new UsageError(`The ${split} split of ${speechocean} has no recordings.`);
  const hasTraining = split !== 'train' && existsSync(join(speechocean, 'train'));

  const nativesIn = async (folder: string): Promise<NativeRecording[]> => inSplit(await readNatives(folder), split);
  const subsets = split === 'test' ? ['test'] : ['train', 'other'];
  const natives = given.natives
    ? [await nativesIn(given.natives)]
    : await Promise.all(subsets.map((subset) => optional(join('librispeech', subset), nativesIn)));
  const words = await (split === 'test'
    ? optional('art4apps', readPrompted)
    : optional('speech-commands', async (folder) => inSplit(await readSpeechCommands(folder), split)));
  const voice = split === 'test' ? 'test' : 'dev';
  const planted = await (given.planted
    ? readPlanted(join(given.planted, voice))
    : optional(join('planted', voice), readPlanted));
  return {
    split,
    learners,
    training: hasTraining ? await readCorpus(speechocean, 'train') : [],
    natives: sample(natives.flat()),
    words: sample(words),
    rhymes: sample(await testOnly('rhyme-test', readPrompted)),
    planted: sample(planted),
    accents: sample(await testOnly('accent-archive', readAccentArchive)),
    missing,
  };
}
