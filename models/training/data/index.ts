// Lists every recording that the recipe trains or chooses on. The other stages read this list, and none of the corpora's
// own tables. Test speakers are never opened.
// Usage: node index.ts CORPORA MODELS FOLDS SYNTHETIC_SCALE OUT

import { readdir, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { nodeHost } from '../../../engine/hosts/node.ts';
import { createEngine } from '../../../engine/index.ts';
import { textOf } from '../../evaluation/agreement.ts';
import { inSplit, type NativeRecording, readCorpus, readNatives, readSpeechCommands } from '../../evaluation/corpus.ts';
import { readAn4 } from './an4.ts';
import { readCommonVoice } from './common-voice.ts';
import type { Indexed, SpeakerAccent } from './indexed.ts';
import { madeUpRecordings } from './made-up.ts';

type Native = NativeRecording & { accent?: SpeakerAccent };

const [corpora, models, folds, scale, out] = process.argv.slice(2) as [string, string, string, string, string];

async function learners(split: Indexed['split']): Promise<Indexed[]> {
  const all = await readCorpus(join(corpora, 'speechocean762'), split);
  const speakers = [...new Set(all.map(({ speaker }) => speaker))].sort();
  return all.map((one) => {
    const { speaker, path, scores } = one;
    return {
      corpus: 'speechocean762',
      split,
      fold: speakers.indexOf(speaker) % +folds,
      speaker,
      path: relative(corpora, path),
      accent: 'non-native',
      text: textOf(one),
      passage: [scores.total, scores.accuracy, scores.fluency, scores.prosodic].map((score) => score / 10),
      words: scores.words.map((word) => ({
        text: word.text,
        stressIsKnown: word.stress === 10,
        phones: word.phones,
        ratings: word['phones-accuracy'].map((rating) => rating / 2),
        rating: word.accuracy / 10,
      })),
    };
  });
}

/** A recording by nobody known could be by anybody, so it is never one to choose on. Known Britons are few: all are. */
function natives(corpus: string, all: Native[]): Indexed[] {
  const known = all.filter(({ speaker }) => speaker);
  const development = new Set([...inSplit(known, 'dev'), ...known.filter(({ accent }) => accent === 'en-GB')]);
  return all.map((one) => {
    const { speaker, path, text, accent = 'unknown' } = one;
    return {
      corpus,
      split: development.has(one) ? 'dev' : 'train',
      speaker,
      path: relative(corpora, path),
      accent,
      text,
    };
  });
}

async function audiobooks(folder: string): Promise<Native[]> {
  return (await readNatives(join(corpora, folder))).map((one) => ({ ...one, text: one.text.toLowerCase() }));
}

const books = natives('librispeech', await audiobooks('librispeech/train'));
const engine = createEngine(nodeHost(models));
const prompts = await Promise.all(books.map(({ text }) => engine.readPrompt({ text })));
const words = prompts.flat().flatMap(({ readings }) => readings[0]!);
const vocabulary = new Map(words.filter(({ guessed }) => !guessed).map((word) => [word.spoken, word]));

const recordings = [
  ...(await learners('train')),
  ...(await learners('dev')),
  ...books,
  ...natives('librispeech-other', await audiobooks('librispeech/other')),
  ...natives('common-voice', await readCommonVoice(join(corpora, 'common-voice'))),
  ...natives('speech-commands', await readSpeechCommands(join(corpora, 'speech-commands'))),
  ...natives('an4', await readAn4(join(corpora, 'an4'))),
  ...madeUpRecordings([...vocabulary.values()], +scale),
];
const noises = (await readdir(join(corpora, 'noise'), { recursive: true })).filter((name) =>
  /\.(opus|ogg|wav)$/.test(name),
);
await writeFile(
  join(out, 'index.json'),
  JSON.stringify({ recordings, noises: noises.sort().map((name) => join('noise', name)) }),
);
