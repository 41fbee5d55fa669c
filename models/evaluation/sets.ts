// Reads the sets that are for measuring only. Each is a folder of recordings with an index.tsv.

import { join } from 'node:path';
import { readLines } from '../../shared/node/files.ts';
import { UsageError } from '../../shared/node/usage-error.ts';
import type { NativeRecording } from './corpus.ts';

export interface AccentedRecording extends NativeRecording {
  group: 'american' | 'british' | 'other native' | 'learner';
}

export interface RhymeRecording extends NativeRecording {
  /** The set of words that its last word is one of. */
  rhymes?: string[];
}

export interface PlantedError extends NativeRecording {
  /** The same sentence, read rightly. */
  rightPath: string;
  /** The index of the word that has the error. */
  word: number;
  confusion: string;
}

async function readIndex<Column extends string>(
  folder: string,
  columns: readonly Column[],
  optional: readonly Column[] = [],
): Promise<(Record<Column | 'text', string> & NativeRecording)[]> {
  const index = join(folder, 'index.tsv');
  const [heading, ...lines] = await readLines(index);
  const names = heading?.line.split('\t') ?? [];
  const present = [...columns, ...optional.filter((name) => names.includes(name))];
  return lines.map(({ line, number }) => {
    const cells = line.split('\t');
    const cell = (name: string): string => {
      const value = cells[names.indexOf(name)];
      if (!value) throw new UsageError(`Line ${number} of ${index} has nothing in a column named "${name}".`);
      return value;
    };
    const own = Object.fromEntries(present.map((name) => [name, cell(name)])) as Record<Column, string>;
    // Without speakers' names, intervals come from resampling recordings.
    const speaker = cell(names.includes('speaker') ? 'speaker' : 'path');
    return { ...own, id: cell('path'), speaker, path: join(folder, cell('path')), text: cell('text') };
  });
}

/** art4apps. */
export function readPrompted(folder: string): Promise<NativeRecording[]> {
  return readIndex(folder, []);
}

export async function readRhymeTest(folder: string): Promise<RhymeRecording[]> {
  return (await readIndex(folder, [], ['rhymes'])).map((row) => ({ ...row, rhymes: row.rhymes?.split(' ') }));
}

export async function readAccentArchive(folder: string): Promise<AccentedRecording[]> {
  const natives: Record<string, AccentedRecording['group']> = { usa: 'american', uk: 'british' };
  return (await readIndex(folder, ['first_language', 'born_in'])).map((row) => ({
    ...row,
    group: row.first_language === 'english' ? (natives[row.born_in] ?? 'other native') : 'learner',
  }));
}

/** What planted/plant.py writes for one split. */
export async function readPlanted(folder: string): Promise<PlantedError[]> {
  return (await readIndex(folder, ['right', 'word', 'confusion'])).map((row) => ({
    ...row,
    rightPath: join(folder, row.right),
    word: Number(row.word),
  }));
}
