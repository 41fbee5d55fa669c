// Lists every recording that the recipe trains or chooses on, with its words as the product reads them. The Python
// stages read this list, and none of the corpora's own tables. Test speakers are never opened.
// Usage: node index.ts CORPORA MODELS FOLDS OUT

import { readdir, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { PromptWord } from '../../../engine/artifacts.ts';
import { nodeHost } from '../../../engine/hosts/node.ts';
import { createEngine } from '../../../engine/index.ts';
import { Problem } from '../../../shared/problem.ts';
import {
  inSplit,
  type NativeRecording,
  readCorpus,
  readNatives,
  readSpeechCommands,
  type Utterance,
} from '../../evaluation/corpus.ts';
import { readAn4 } from './an4.ts';
import { readCommonVoice, type SpeakerAccent } from './common-voice.ts';

const SPLITS = ['train', 'dev'] as const;
const [corpora, models, folds, out] = process.argv.slice(2) as [string, string, string, string];
const engine = createEngine(nodeHost(models));

async function wordsOf(text: string, accent: 'en-US' | 'en-GB'): Promise<PromptWord[]> {
  const parts = await engine.readPrompt({ text, accent });
  return parts.flatMap(({ readings }) => readings[0]!);
}

/** Nothing for a text that is refused, or whose words depend on the accent. */
async function native(recording: NativeRecording & { accent?: SpeakerAccent }, facts: object): Promise<object[]> {
  const { speaker, path, text, accent = 'unknown' } = recording;
  try {
    const american = await wordsOf(text, 'en-US');
    const british = await wordsOf(text, 'en-GB');
    if (american.length !== british.length) return [];
    const words = american.map(({ spoken, guessed, pronunciations, stressable }, at) => ({
      text: spoken,
      guessed,
      stressIsKnown: !guessed && !stressable,
      'en-US': pronunciations,
      'en-GB': british[at]!.pronunciations,
    }));
    return [{ ...facts, speaker, path: relative(corpora, path), accent, text, words }];
  } catch (error) {
    if (error instanceof Problem) return [];
    throw error;
  }
}

/** Ratings run from 0 to 1. */
function learner({ speaker, path, scores }: Utterance): object {
  return {
    speaker,
    path: relative(corpora, path),
    accent: 'non-native',
    passage: [scores.total, scores.accuracy, scores.fluency, scores.prosodic].map((score) => score / 10),
    words: scores.words.map((word) => ({
      text: word.text,
      guessed: false,
      stressIsKnown: word.stress === 10,
      phones: word.phones.join(' '),
      ratings: word['phones-accuracy'].map((rating) => rating / 2),
      rating: word.accuracy / 10,
    })),
  };
}

const recordings: object[] = [];
for (const split of SPLITS) {
  const learners = await readCorpus(join(corpora, 'speechocean762'), split);
  const speakers = [...new Set(learners.map(({ speaker }) => speaker))].sort();
  for (const one of learners)
    recordings.push({
      corpus: 'speechocean762',
      split,
      fold: speakers.indexOf(one.speaker) % Math.max(+folds, 1),
      ...learner(one),
    });
}

const lowerCase = (all: NativeRecording[]): NativeRecording[] =>
  all.map((one) => ({ ...one, text: one.text.toLowerCase() }));
const natives: [corpus: string, NativeRecording[]][] = [
  ['librispeech', lowerCase(await readNatives(join(corpora, 'librispeech/train')))],
  ['librispeech-other', lowerCase(await readNatives(join(corpora, 'librispeech/other')))],
  ['common-voice', await readCommonVoice(join(corpora, 'common-voice'))],
  ['speech-commands', await readSpeechCommands(join(corpora, 'speech-commands'))],
  ['an4', await readAn4(join(corpora, 'an4'))],
];
for (const [corpus, all] of natives) {
  // A recording by nobody known could be by anybody, so it is never one to choose on.
  const known = all.filter(({ speaker }) => speaker);
  const development = new Set(inSplit(known, 'dev'));
  for (const one of all)
    recordings.push(...(await native(one, { corpus, split: development.has(one) ? 'dev' : 'train' })));
}

const noises = (await readdir(join(corpora, 'noise'), { recursive: true })).filter((name) =>
  /\.(opus|ogg|wav)$/.test(name),
);
await writeFile(
  join(out, 'index.json'),
  JSON.stringify({ recordings, noises: noises.sort().map((name) => join('noise', name)) }),
);
