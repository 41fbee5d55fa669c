import { join } from 'node:path';
import { readLines } from '../../../shared/node/files.ts';
import type { NativeRecording } from '../../evaluation/corpus.ts';
import type { SpeakerAccent } from './indexed.ts';

/** Speakers describe their accents in their own words. The first that matches counts. */
const ACCENTS: [RegExp, SpeakerAccent][] = [
  [/^$/, 'unknown'],
  [/^(england( english)?)$/i, 'en-GB'],
  [/scandinavian|filipino|england|british/i, 'other native'],
  [/^us$|united states|canad/i, 'en-US'],
  [/australia|zealand|scot|irish|ireland|wales|welsh/i, 'other native'],
  [/./, 'non-native'],
];

/** Mozilla Common Voice. A speaker is empty where the release has no ids. Its table has no quoting. */
export async function readCommonVoice(folder: string): Promise<(NativeRecording & { accent: SpeakerAccent })[]> {
  const [heading, ...rows] = (await readLines(join(folder, 'validated.tsv'))).map(({ line }) => line.split('\t'));
  return rows.map((cells) => {
    // A line is trimmed, and loses an empty first cell.
    const row = /\.\w+$/.test(cells[0]!) ? ['', ...cells] : cells;
    const cell = (name: string): string => row[heading!.indexOf(name)] ?? '';
    return {
      id: cell('path'),
      speaker: cell('client_id'),
      path: join(folder, 'clips', cell('path')),
      text: cell('sentence'),
      accent: ACCENTS.find(([pattern]) => pattern.test(cell('accents')))![1],
    };
  });
}
