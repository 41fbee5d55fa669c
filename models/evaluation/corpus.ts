// Reads speechocean762 and LibriSpeech in their publishers' layouts.

import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { z } from 'zod';
import { parseJson, readLines, readText } from '../../shared/node/files.ts';
import { UsageError } from '../../shared/node/usage-error.ts';

export type Split = 'train' | 'dev' | 'test';

const wordSchema = z
  .object({
    text: z.string(),
    accuracy: z.number(),
    stress: z.number(),
    phones: z.union([z.array(z.string()), z.string().transform((phones) => phones.trim().split(/\s+/))]),
    'phones-accuracy': z.array(z.number()),
  })
  .refine((word) => word.phones.length === word['phones-accuracy'].length, 'each phone needs one score');

const scoresSchema = z.object({
  total: z.number(),
  accuracy: z.number(),
  fluency: z.number(),
  prosodic: z.number(),
  words: z.array(wordSchema).min(1),
});

const marks = z.array(z.number());
const detailSchema = z.object({
  total: marks,
  accuracy: marks,
  fluency: marks,
  prosodic: marks,
  words: z.array(z.object({ accuracy: marks, phones: z.array(z.string()) })),
});

export type CorpusWord = z.infer<typeof wordSchema>;

export interface Recording {
  id: string;
  speaker: string;
  path: string;
}

export interface Utterance extends Recording {
  age?: number;
  gender?: string;
  /** The experts' combined scores: phones from 0 to 2, the rest from 0 to 10. */
  scores: z.infer<typeof scoresSchema>;
  /** Each expert's own marks. */
  detail?: z.infer<typeof detailSchema>;
}

export interface NativeRecording extends Recording {
  text: string;
}

/** A Kaldi table: a key, white space, and the rest of the line. */
async function readTable(path: string): Promise<Map<string, string>> {
  const rows = new Map<string, string>();
  for (const { line, number } of await readLines(path)) {
    const [, key, value] = /^([^\s,;"]+)\s+([^"].*)$/.exec(line) ?? [];
    if (!key || !value)
      throw new UsageError(
        `Line ${number} of ${path} must be an id and a value with a tab or a space between them, and no quotes.`,
      );
    if (rows.has(key)) throw new UsageError(`Line ${number} of ${path} repeats the id ${key}.`);
    rows.set(key, value);
  }
  return rows;
}

function missing(id: string, path: string): never {
  throw new UsageError(
    `${path} has no entry for ${id}. If a spreadsheet saved a table, it may have dropped leading zeros or added a heading.`,
  );
}

/** Looks an id up in a table or a JSON file. One that may be absent gives nothing for every id. */
async function lookup<T>(path: string, schema: z.ZodType<T>): Promise<(id: string) => T> {
  const entries = path.endsWith('.json')
    ? new Map(Object.entries(parseJson(await readText(path), path) ?? {}))
    : await readTable(path);
  return (id) => {
    const { data, error } = schema.safeParse(entries.get(id) ?? missing(id, path));
    if (error) throw new UsageError(`${path} has a bad entry for ${id}: ${z.prettifyError(error)}`);
    return data;
  };
}

async function optionalLookup<T>(path: string, schema: z.ZodType<T>): Promise<(id: string) => T | undefined> {
  return existsSync(path) ? lookup(path, schema) : () => undefined;
}

/** Development speakers are every fifth, in order of id. */
export function inSplit<T extends Recording>(recordings: T[], split: Split): T[] {
  if (split === 'test') return recordings;
  const speakers = [...new Set(recordings.map(({ speaker }) => speaker))].sort();
  return recordings.filter(({ speaker }) => (speakers.indexOf(speaker) % 5 === 2) === (split === 'dev'));
}

export async function readCorpus(corpus: string, split: Split): Promise<Utterance[]> {
  const folder = join(corpus, split === 'test' ? 'test' : 'train');
  const paths = await readTable(join(folder, 'wav.scp'));
  const speakerOf = await lookup(join(folder, 'utt2spk'), z.string());
  const ageOf = await optionalLookup(join(folder, 'spk2age'), z.coerce.number());
  const genderOf = await optionalLookup(join(folder, 'spk2gender'), z.string().toLowerCase());
  const scoresOf = await lookup(join(corpus, 'resource/scores.json'), scoresSchema);
  const detailOf = await optionalLookup(join(corpus, 'resource/scores-detail.json'), detailSchema);
  const utterances = [...paths].map(([id, path]) => {
    const speaker = speakerOf(id);
    return {
      id,
      speaker,
      path: resolve(corpus, path.replaceAll('\\', '/')),
      age: ageOf(speaker),
      gender: genderOf(speaker),
      scores: scoresOf(id),
      detail: detailOf(id),
    };
  });
  const lost = utterances.find(({ path }) => !existsSync(path));
  if (lost) throw new UsageError(`${join(folder, 'wav.scp')} names ${lost.path}, which is not there.`);
  return inSplit(utterances, split);
}

export async function readNatives(folder: string): Promise<NativeRecording[]> {
  const files = existsSync(folder)
    ? (await readdir(folder, { recursive: true })).sort().map((name) => join(folder, name))
    : [];
  const paths = new Map(files.map((path) => [parse(path).name, path]));
  const recordings: NativeRecording[] = [];
  for (const transcripts of files.filter((path) => path.endsWith('.trans.txt'))) {
    for (const [id, text] of await readTable(transcripts)) {
      recordings.push({
        id,
        speaker: basename(transcripts).split('-')[0]!,
        path: paths.get(id) ?? missing(id, dirname(transcripts)),
        text,
      });
    }
  }
  if (recordings.length === 0)
    throw new UsageError(`${folder} has no *.trans.txt files, so it is not in LibriSpeech's layout.`);
  return recordings;
}

/** Speech Commands: WORD/SPEAKER_nohash_N, in any audio format. */
export async function readSpeechCommands(folder: string): Promise<NativeRecording[]> {
  const names = existsSync(folder) ? (await readdir(folder, { recursive: true })).sort() : [];
  const recordings = names.flatMap((name) => {
    const { dir: word, name: take } = parse(name);
    const speaker = /^([^.]+)_nohash_\d+$/.exec(take)?.[1];
    return speaker && word ? [{ id: `${word}/${take}`, speaker, path: join(folder, name), text: word }] : [];
  });
  if (recordings.length === 0)
    throw new UsageError(`${folder} has no WORD/SPEAKER_nohash_N files, so it is not in Speech Commands' layout.`);
  return recordings;
}
