// The recordings to score, each with its prompt, and those of a folder. manifest.ts has those of a list.

import { basename, join, resolve } from 'node:path';
import type { Assessment } from '../../../shared/assessment.ts';
import { readBytes, readText } from '../../../shared/node/files.ts';
import { printableLine } from '../../../shared/node/terminal.ts';
import { UsageError } from '../../../shared/node/usage-error.ts';
import type { ProblemBody } from '../../../shared/problem.ts';
import type { Fields } from '../service.ts';
import { type FolderFile, hasTextEnding, listFolder, stemsOf } from './folder.ts';

export interface Take {
  /** The file as the user knows it, or else its line of the manifest. */
  name: string;
  subject?: string;
  reference?: string;
  /** A UsageError from this concerns this take alone. */
  load(): Promise<[audio: Uint8Array, fields: Fields]>;
}

export type Source = 'file' | 'folder' | 'manifest' | 'spreadsheet';

export interface Takes {
  source: Source;
  takes: Take[];
}

export interface Result {
  take: Take;
  answer: Assessment | ProblemBody;
}

const PROMPT_ENDINGS = ['.txt', '.lab'];
const OUR_OUTPUT = /\.([ct]sv|jsonl?|ndjson|textgrid|html?)$/i;

export function hasPrompt({ text, choices }: Fields): boolean {
  return text !== undefined || choices !== undefined;
}

/** Finds a recording's prompt among the text files. As on Windows and macOS, case and accents' encoding do not count. */
function promptFinder(files: FolderFile[]): (name: string) => string | undefined {
  const fold = (name: string): string => name.normalize().toLowerCase();
  const texts = new Set(files.filter(({ kind }) => kind === 'text').map(({ name }) => name));
  const folded = new Map([...texts].map((name) => [fold(name), name]));
  return (name) => {
    const wanted = stemsOf(name).flatMap((stem) => PROMPT_ENDINGS.map((ending) => stem + ending));
    return wanted.map((each) => (texts.has(each) ? each : folded.get(fold(each)))).find(Boolean);
  };
}

export interface FolderOptions {
  /** Where the results will go. */
  out?: string;
  /** The file that gave the prompt for all. */
  textFile?: string;
}

/** A take for each file that may be a recording. Standard error names the rest, but for prompts and results. */
export async function folderTakes(
  folder: string,
  fields: Fields,
  { out, textFile }: FolderOptions = {},
): Promise<Take[]> {
  const files = await listFolder(folder).catch((error: Error) => {
    throw new UsageError(`Cannot read ${folder}: ${error.message}`);
  });
  const promptOf = promptFinder(files);
  const isAt = (path: string | undefined, name: string): boolean => !!path && resolve(path) === resolve(folder, name);
  const isTake = ({ name, kind }: FolderFile): boolean => {
    if (kind === 'recording') return true;
    if (isAt(out, name) || isAt(textFile, name)) return false;
    // Text that has a prompt of its own, such as a failed download, was meant as a recording.
    return kind === 'unknown' || (kind === 'text' && !hasTextEnding(name) && promptOf(name) !== undefined);
  };
  const names = files.filter(isTake).map(({ name }) => name);
  const used = new Set([...names, ...names.flatMap((name) => promptOf(name) ?? [])]);
  if ([...used].some((name) => isAt(out, name)))
    throw new UsageError(`--out would write over ${out}, which is to be read.`);
  for (const { name, kind } of files) {
    if (used.has(name) || isAt(out, name) || isAt(textFile, name) || OUR_OUTPUT.test(name)) continue;
    const why = kind === 'hidden' ? 'it is hidden' : 'it is neither a recording nor the prompt of one';
    console.error(`Passed over ${printableLine(name)}: ${why}.`);
  }
  if (names.length === 0) throw new UsageError(`${folder} has no recordings.`);

  const readPrompt = (name: string): Promise<string> => {
    const prompt = promptOf(name);
    if (prompt) return readText(join(folder, prompt));
    throw new UsageError(`It has no prompt. Put one in ${basename(stemsOf(name)[0])}.txt, or give --text.`);
  };
  return names.map((name) => ({
    name,
    load: async () => [
      await readBytes(join(folder, name)),
      hasPrompt(fields) ? fields : { ...fields, text: await readPrompt(name) },
    ],
  }));
}
