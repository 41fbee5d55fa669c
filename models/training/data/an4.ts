import { readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { readLines } from '../../../shared/node/files.ts';
import type { NativeRecording } from '../../evaluation/corpus.ts';

/** Carnegie Mellon's AN4: letters and numbers. A line is the words, then the recording's id: `R A Y (an251-fash-b)`. */
export async function readAn4(folder: string): Promise<NativeRecording[]> {
  const files = await readdir(join(folder, 'wav'), { recursive: true });
  const paths = new Map(files.map((name) => [parse(name).name, join(folder, 'wav', name)]));
  const lists = ['train', 'test'].map((part) => readLines(join(folder, `etc/an4_${part}.transcription`)));
  return (await Promise.all(lists)).flat().map(({ line }) => {
    const [, words, id] = /^(.*)\((.+)\)$/.exec(line.replace(/<\/?s>/g, ''))!;
    // Single capitals stay, and are read as letters.
    const text = words!.trim().replace(/\w{2,}/g, (word) => word.toLowerCase());
    return { id: id!, speaker: id!.split('-')[1]!, path: paths.get(id!)!, text };
  });
}
