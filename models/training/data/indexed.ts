// An entry of the index that index.ts writes, and that the other stages read.

import { join } from 'node:path';
import type { PromptFields } from '../../../engine/contract.ts';
import { pronunciationsOf } from '../../evaluation/agreement.ts';

/** How sure a speaker's phones are depends on it: see data/labels.py. */
export type SpeakerAccent = 'en-US' | 'en-GB' | 'other native' | 'non-native' | 'unknown';

export interface Indexed {
  corpus: string;
  split: 'train' | 'dev';
  accent: SpeakerAccent;
  speaker: string;
  path: string;
  text: string;
  /** Where the phones are given, and not looked up. Only a learner's words have ratings, from 0 to 1. */
  words?: { text: string; phones: string[]; ratings?: number[]; rating?: number; stressIsKnown: boolean }[];
  /** Of a learner: the experts' scores in the order of PASSAGE_SCORES in data/clips.py. */
  passage?: number[];
  fold?: number;
  /** Of a synthetic voice: what it is given to say. */
  phonemes?: string;
}

export function promptOf({ text, words }: Indexed): PromptFields {
  return { text, pronunciations: words && pronunciationsOf(words) };
}

/** `synthetic` is the folder that data/voices.py filled. */
export function fileOf({ path, phonemes }: Indexed, folders: { corpora: string; synthetic: string }): string {
  return join(phonemes ? folders.synthetic : folders.corpora, path);
}

/** The given word that starts at this place in the text. */
export function wordAt({ text, words }: Indexed, start: number): NonNullable<Indexed['words']>[number] | undefined {
  return words?.[text.slice(0, start).split(' ').length - 1];
}
