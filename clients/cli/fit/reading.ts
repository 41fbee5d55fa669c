// A recording with its raters' marks, from any of the corpora that can be fitted on.

import { isMispronounced, phoneMarks, pronunciationsOf } from '../../../models/evaluation/agreement.ts';
import type { NativeRecording, Recording, Utterance } from '../../../models/evaluation/corpus.ts';
import type { Pronunciations } from '../../../shared/pronunciations.ts';

export interface MarkedWord {
  text: string;
  wrong: boolean;
  /** Where phones are marked: each with the raters' mean, from 0 to 2, and every rater's own mark. */
  phones?: { phone: string; rating: number; marks: number[] }[];
}

export interface Reading extends Recording {
  /** Joined by spaces, they are the prompt. */
  words: MarkedWord[];
  pronunciations?: Pronunciations;
  /** The raters' score for the whole. */
  total?: number;
}

export function learnerReading({ id, speaker, path, scores, detail }: Utterance): Reading {
  const words = scores.words.map((word, at): MarkedWord => {
    const raters = (detail?.words[at]?.phones ?? []).map(phoneMarks);
    const usable = raters.every((marks) => marks.length === word.phones.length) ? raters : [];
    const phones = word.phones.map((phone, index) => ({
      phone: phone.replace(/\d/, ''),
      rating: word['phones-accuracy'][index]!,
      marks: usable.map((marks) => marks[index]!),
    }));
    return { text: word.text, wrong: isMispronounced(word), phones };
  });
  return { id, speaker, path, words, pronunciations: pronunciationsOf(scores.words), total: scores.total };
}

/** Native speakers count as making no errors. */
export function nativeReading({ text, ...recording }: NativeRecording): Reading {
  return { ...recording, words: text.split(' ').map((word) => ({ text: word, wrong: false })) };
}
