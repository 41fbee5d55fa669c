// Chooses the recordings that the search is fitted on, from training and development speakers, and hears each once.

import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import type { PromptPart } from '../../../../engine/artifacts.ts';
import type { Engine } from '../../../../engine/index.ts';
import type { SearchInput } from '../../../../engine/search/emissions.ts';
import {
  inSplit,
  type NativeRecording,
  readCorpus,
  readNatives,
  readSpeechCommands,
  type Utterance,
} from '../../../evaluation/corpus.ts';
import type { Random } from '../../../evaluation/random.ts';
import { tune, withNoise, withWrongRate } from './sounds.ts';

/** How many recordings of each kind a fit of size 1 hears. */
const COUNTS = {
  learners: 300,
  weak: 220,
  books: 60,
  home: 120,
  words: 300,
  noisy: 50,
  backwards: 90,
  wrongRate: 70,
  noise: 40,
  tunes: 40,
};
/** The experts' accuracy, of 10, up to which a reading is weak, and from which it is good. */
const WEAK_ACCURACY = 5;
const GOOD_ACCURACY = 8;
const MOST_WORDS = 20;
/** The header's rate over the true one: such as 48 kHz called 16 kHz, and the other way round. */
const WRONG_RATES = [1 / 3, 1 / 3, 0.363, 0.5, 2, 2.756, 3];

export interface Heard {
  id: string;
  speaker: string;
  acoustics: SearchInput;
  prompt: PromptPart[];
}

export interface Recordings {
  /** Sentences in which every word is known to have been said well. */
  good: Heard[];
  /** Other true readings: learners who make errors, and readings in noise. */
  fair: Heard[];
  weak: Heard[];
  words: Heard[];
  /** These have the prompt of the recording that they were made from. */
  backwards: Heard[];
  wrongRate: Heard[];
  /** Noises and tunes, with no prompt. */
  notSpeech: Heard[];
}

export interface RecordingOptions {
  corpora: string;
  size: number;
  engine: Engine;
  /** For each fold of the learners, an engine whose acoustic model was not trained on it. */
  folds: Engine[];
  random: Random;
}

async function readCommonVoice(folder: string): Promise<NativeRecording[]> {
  const rows = parse<Record<'client_id' | 'path' | 'sentence', string>>(await readFile(join(folder, 'validated.tsv')), {
    columns: true,
    delimiter: '\t',
    quote: false,
  });
  return rows
    .filter((row) => row.client_id)
    .map((row) => ({
      id: row.path,
      speaker: row.client_id,
      path: join(folder, 'clips', row.path),
      text: row.sentence,
    }));
}

async function readNoises(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

export async function hearRecordings({ corpora, size, engine, folds, random }: RecordingOptions): Promise<Recordings> {
  const count = (kind: keyof typeof COUNTS): number => Math.max(Math.round(size * COUNTS[kind]), 3);
  const some = <T>(kind: keyof typeof COUNTS, items: readonly T[]): T[] => random.shuffled(items).slice(0, count(kind));
  const sentences = (recordings: NativeRecording[]): NativeRecording[] =>
    inSplit(recordings, 'dev').filter(({ text }) => text.split(' ').length <= MOST_WORDS);
  const withText = (utterance: Utterance): Utterance & NativeRecording => ({
    ...utterance,
    text: utterance.scores.words
      .map((word) => word.text)
      .join(' ')
      .toLowerCase(),
  });
  const training = (await readCorpus(join(corpora, 'speechocean762'), 'train')).map(withText);
  const development = (await readCorpus(join(corpora, 'speechocean762'), 'dev')).map(withText);
  const trainingSpeakers = [...new Set(training.map(({ speaker }) => speaker))].sort();
  const isWeak = ({ scores }: Utterance): boolean => scores.accuracy <= WEAK_ACCURACY;
  const isGood = ({ scores }: Utterance): boolean => scores.words.every((word) => word.accuracy >= GOOD_ACCURACY);

  const learners = some(
    'learners',
    development.filter((utterance) => !isWeak(utterance)),
  );
  const natives = [
    ...some('books', [
      ...sentences(await readNatives(join(corpora, 'librispeech/train'))),
      ...sentences(await readNatives(join(corpora, 'librispeech/other'))),
    ]).map((recording) => ({ ...recording, text: recording.text.toLowerCase() })),
    ...some('home', sentences(await readCommonVoice(join(corpora, 'common-voice')))),
  ];
  const good = [...learners.filter(isGood), ...natives];
  const noises = await readNoises(join(corpora, 'noise'));

  const decode = async (file: Uint8Array): Promise<Int16Array> => (await engine.decode(file)).samples;
  const load = async (path: string): Promise<Int16Array> => decode(await readFile(path));
  const listen = async (samples: Int16Array, speaker: string): Promise<SearchInput> => {
    const fold = folds[trainingSpeakers.indexOf(speaker) % folds.length];
    const { frames, posteriors, pitchHertz } = await ((trainingSpeakers.includes(speaker) && fold) || engine).hear(
      samples,
    );
    return { frames, posteriors, pitchHertz };
  };
  const hearAll = async (
    recordings: readonly NativeRecording[],
    change: (samples: Int16Array) => Promise<Int16Array> | Int16Array = (samples) => samples,
  ): Promise<Heard[]> => {
    const heard: Heard[] = [];
    for (const { id, speaker, path, text } of recordings) {
      const acoustics = await listen(await change(await load(path)), speaker);
      heard.push({ id, speaker, acoustics, prompt: await engine.readPrompt({ text }) });
    }
    return heard;
  };

  const notSpeech: Heard[] = [];
  for (const path of some('noise', noises))
    notSpeech.push({ id: path, speaker: path, acoustics: await listen(await load(path), ''), prompt: [] });
  for (let index = 0; index < count('tunes'); index++)
    notSpeech.push({
      id: `tune ${index}`,
      speaker: `tune ${index}`,
      acoustics: await listen(tune(random), ''),
      prompt: [],
    });
  return {
    good: await hearAll(good),
    fair: [
      ...(await hearAll(learners.filter((utterance) => !isGood(utterance)))),
      ...(await hearAll(some('noisy', [...learners, ...natives]), async (samples) =>
        withNoise(samples, await load(random.pick(noises)), random.between(8, 15)),
      )),
    ],
    weak: await hearAll(some('weak', [...development, ...training].filter(isWeak))),
    words: await hearAll(some('words', inSplit(await readSpeechCommands(join(corpora, 'speech-commands')), 'dev'))),
    backwards: await hearAll(some('backwards', good), (samples) => samples.reverse()),
    wrongRate: await hearAll(some('wrongRate', good), (samples) =>
      decode(withWrongRate(samples, random.pick(WRONG_RATES))),
    ),
    notSpeech,
  };
}
