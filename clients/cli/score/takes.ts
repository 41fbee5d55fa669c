// The recordings to score, each with its prompt: one file, a folder of them, or a manifest.

import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { z } from 'zod';
import { parseJson, readBytes, readLines, readText } from '../../../shared/node/files.ts';
import { UsageError } from '../../../shared/node/usage-error.ts';
import type { Fields } from '../service.ts';

export interface Take {
  /** The file as the user knows it, or else its line of the manifest. */
  name: string;
  /** A UsageError from this concerns this take alone. */
  load(): Promise<[audio: Uint8Array, fields: Fields]>;
}

const AUDIO = /\.(3g[p2]|aac|aif[fc]?|amr|caf|flac|m4a|mka|mkv|mov|mp[34]|og[ag]|opus|wave?|web[am])$/i;
const PROMPTS = ['.txt', '.TXT', '.lab'];
const lineSchema = z.looseObject({ audio: z.string(), text: z.string() });

function manifestTake(line: string, where: string, folder: string): Take {
  try {
    const { data } = lineSchema.safeParse(parseJson(line, where));
    if (!data) throw new UsageError(`${where} must be an object with the strings "audio" and "text".`);
    const { audio, ...fields } = data;
    return { name: audio, load: async () => [await readBytes(resolve(folder, audio.replaceAll('\\', '/'))), fields] };
  } catch (error) {
    return { name: where, load: () => Promise.reject(error) };
  }
}

export async function manifestTakes(manifest: string): Promise<Take[]> {
  const lines = await readLines(manifest);
  if (lines.length === 0) throw new UsageError(`${manifest} is empty.`);
  return lines.map(({ line, number }) => manifestTake(line, `Line ${number} of ${manifest}`, dirname(manifest)));
}

async function promptBeside(path: string): Promise<string> {
  const stem = path.slice(0, -extname(path).length);
  const found = PROMPTS.map((ending) => stem + ending).find(existsSync);
  if (!found) throw new UsageError(`It has no prompt. Put one in ${basename(stem)}.txt, or give --text.`);
  return readText(found);
}

/** Hidden files are passed over, such as the "._" twins that macOS leaves. */
export async function folderTakes(folder: string, fields: Partial<Fields>): Promise<Take[]> {
  const names = (await readdir(folder, { recursive: true })).filter(
    (name) => AUDIO.test(name) && !/(^|[/\\])\./.test(name),
  );
  if (names.length === 0) throw new UsageError(`${folder} has no recordings.`);
  return names.sort(new Intl.Collator('en', { numeric: true }).compare).map((name) => ({
    name,
    load: async () => [
      await readBytes(join(folder, name)),
      { ...fields, text: fields.text ?? (await promptBeside(join(folder, name))) },
    ],
  }));
}
