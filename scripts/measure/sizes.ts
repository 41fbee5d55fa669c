// A word, a sentence, a minute and five minutes of speech, in the formats that apps send.

import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Engine } from '../../clients/engine/node.ts';
import { MAX_AUDIO_SECONDS, SAMPLE_RATE } from '../../shared/limits.ts';
import { wav } from '../../shared/node/wav.ts';
import type { Recording } from './recordings.ts';

/** As Chrome and Safari record. WAV is 16 kHz, which needs no encoder. */
const ENCODINGS = {
  WebM: ['-ar', '48000', '-c:a', 'libopus', '-b:a', '32k', '-compression_level', '0', '-f', 'webm'],
  AAC: ['-ar', '48000', '-c:a', 'aac', '-aac_coder', 'fast', '-b:a', '64k', '-f', 'mp4'],
};
const SENTENCE_SECONDS = 5;
const WORD_MARGIN_SECONDS = 0.1;

export type Format = 'WAV' | keyof typeof ENCODINGS;
export type Size = 'a word' | 'a sentence' | 'a minute' | 'five minutes';

export interface Take extends Recording {
  files: Record<Format, { path: string; audio: Uint8Array<ArrayBuffer> }>;
}

export function secondsOf({ samples }: Recording): number {
  return samples.length / SAMPLE_RATE;
}

/** The sentences from `first` on that fit, and then silence. They come round again if they are too few. */
export function joined(sentences: readonly Recording[], seconds: number, first = 0): Recording {
  const samples = new Int16Array(seconds * SAMPLE_RATE);
  let text = '';
  for (let filled = 0, index = first; ; index++) {
    const next = sentences[index % sentences.length]!;
    if (filled + next.samples.length > samples.length) return { samples, audio: wav(samples), text };
    samples.set(next.samples, filled);
    filled += next.samples.length;
    text += `${next.text}. `;
  }
}

/** The first that the engine scores, of those nearest to five seconds. */
export async function usualSentence(sentences: readonly Recording[], engine: Engine): Promise<Recording> {
  const distance = (one: Recording): number => Math.abs(secondsOf(one) - SENTENCE_SECONDS);
  for (const one of sentences.toSorted((a, b) => distance(a) - distance(b)))
    if ((await engine.assess({ audio: one.audio, text: one.text })).status === 'scored') return one;
  throw new Error('No sentence was scored.');
}

/** The longest that was said rightly, cut out. */
async function wordOf({ samples, audio, text }: Recording, engine: Engine): Promise<Recording> {
  const { words } = await engine.assess({ audio, text });
  const right = words.filter(({ verdict }) => verdict === 'correct');
  const { spoken, start, end } = right.reduce((a, b) => (b.phones.length > a.phones.length ? b : a));
  const from = Math.max(start! - WORD_MARGIN_SECONDS, 0);
  const cut = samples.slice(Math.round(from * SAMPLE_RATE), Math.round((end! + WORD_MARGIN_SECONDS) * SAMPLE_RATE));
  return { samples: cut, audio: wav(cut), text: spoken };
}

async function saved(recording: Recording, path: string): Promise<Take> {
  await writeFile(path, recording.audio);
  const encode = async (format: keyof typeof ENCODINGS): Promise<Take['files'][Format]> => {
    const out = `${path}.${format}`;
    await promisify(execFile)('ffmpeg', ['-v', 'error', '-i', path, ...ENCODINGS[format], out]);
    return { path: out, audio: await readFile(out) };
  };
  const [WebM, AAC] = await Promise.all([encode('WebM'), encode('AAC')]);
  return { ...recording, files: { WAV: { path, audio: recording.audio }, WebM, AAC } };
}

/** The files are written into `folder`, by the ffmpeg on the PATH. */
export async function takesOf(sentences: Recording[], engine: Engine, folder: string): Promise<Record<Size, Take>> {
  const sentence = await usualSentence(sentences, engine);
  return {
    'a word': await saved(await wordOf(sentence, engine), join(folder, 'word.wav')),
    'a sentence': await saved(sentence, join(folder, 'sentence.wav')),
    'a minute': await saved(joined(sentences, 60), join(folder, 'minute.wav')),
    'five minutes': await saved(joined(sentences, MAX_AUDIO_SECONDS), join(folder, 'longest.wav')),
  };
}
