// One recording through the engine's align stage, as evidence with its labels. stages/table.py reads these.

import { readFile } from 'node:fs/promises';
import {
  type Alignment,
  type Evidence,
  isJudged,
  type PromptPart,
  type ReadWord,
} from '../../../../engine/artifacts.ts';
import { task } from '../../../../engine/hosts/node-pool.ts';
import type { Engine } from '../../../../engine/index.ts';
import { isIn } from '../../../../engine/prompt/word-classes.ts';
import { timed } from '../../../../engine/verdict/phones.ts';
import { measureTiming, type Timing } from '../../../../engine/verdict/timing.ts';
import { NOTHING, PHONE_ID, SILENCE } from '../../../../shared/phones.ts';
import { cutOutWord } from '../../../evaluation/audio-edits.ts';
import { Random } from '../../../evaluation/random.ts';
import { type Indexed, promptOf, wordAt } from '../../data/indexed.ts';
import { type Edit, editPrompt } from './edits.ts';

const UNKNOWN = -1;
/** The least for a word to be cut out: its length, and that of the pause after it. */
const CUT_FRAMES = { word: 14, pause: 7 };

/** For each phone. */
type Label = {
  /** Its place in its word. */
  index: number;
  /** The class of what was said, where that is known. */
  said: number;
  rating: number;
  wordRating: number;
  wrongStress: number;
  /** 1 where its word is not the one that was said. */
  otherWord: number;
  /** The greatest of its word's. */
  extraPhoneGain: number;
};

export interface Reading extends Pick<Indexed, 'corpus' | 'split' | 'accent' | 'speaker' | 'path' | 'passage'> {
  edited: boolean;
  evidence: Evidence;
  timing: Timing;
  labels: Record<string, Float32Array>;
}

type Known = Partial<Label> | undefined;

function readingOf(
  recording: Indexed,
  { words, evidence }: Alignment,
  known: (word: ReadWord, index: number) => Known,
): Reading {
  const { corpus, split, accent, speaker, path, passage } = recording;
  const unknown = { said: UNKNOWN, rating: UNKNOWN, wordRating: UNKNOWN, wrongStress: UNKNOWN, otherWord: 0 };
  const rows = words.filter(isJudged).flatMap((word) => {
    const extraPhoneGain = Math.max(0, ...word.extraPhones.map(({ gain }) => gain));
    return word.phones.map((_, index): Label => ({ index, extraPhoneGain, ...unknown, ...known(word, index) }));
  });
  const columns = Object.keys(rows[0]!).map((name) => [
    name,
    Float32Array.from(rows, (row) => row[name as keyof Label]),
  ]);
  return {
    corpus,
    split,
    accent,
    speaker,
    path,
    passage,
    edited: false,
    evidence,
    timing: measureTiming(words),
    labels: Object.fromEntries(columns),
  };
}

function knownOfEdit(edit: Edit | undefined, index: number): Known {
  if (edit?.stressMoved) return { wrongStress: 1 };
  if (edit?.otherWord) return { otherWord: 1 };
  if (!edit?.wrong?.indexes.includes(index)) return undefined;
  return { said: edit.wrong.said === NOTHING ? SILENCE : PHONE_ID[edit.wrong.said] };
}

export interface Job {
  recording: Indexed;
  file: string;
  /** How many edited prompts a native's recording is also aligned with. */
  edits: number;
  seed: number;
}

/** The reading with its own prompt, and then with edited ones. Nothing for a prompt that it is refused for. */
async function readingsOf(
  engine: Engine,
  recording: Indexed,
  { samples, edits, random }: { samples: Int16Array; edits: number; random: Random },
): Promise<{ readings: Reading[]; read: ReadWord[] }> {
  const acoustics = await engine.hear(samples);
  const align = (prompt: PromptPart[]): Promise<Alignment> =>
    engine.align({ prompt, accent: 'any', strictness: 'standard' }, acoustics);
  const prompt = await engine.readPrompt(promptOf(recording));
  const alignment = await align(prompt);
  const read = alignment.words.filter(isJudged);
  if (alignment.refusal) return { readings: [], read };

  const readings = [
    readingOf(recording, alignment, ({ span, phones }, index) => {
      if (!recording.passage) return { said: PHONE_ID[phones[index]!.phone], wrongStress: 0 };
      const { ratings, rating } = wordAt(recording, span[0])!;
      return ratings!.length === phones.length ? { rating: ratings![index], wordRating: rating } : undefined;
    }),
  ];
  for (let turn = 0; turn < edits; turn++) {
    const edited = editPrompt(prompt, read, random);
    const again = await align(edited.prompt);
    if (again.refusal) continue;
    const reading = readingOf(recording, again, ({ span }, index) => knownOfEdit(edited.edits.get(span[0]), index));
    readings.push({ ...reading, edited: true });
  }
  return { readings, read };
}

/**
 * The corpora's words alone are a few that the encoder knows by heart. So a native's words that end a phrase, which are
 * the most like those, are also cut out and heard alone.
 */
function wordsToCut(read: readonly ReadWord[]): ReadWord[] {
  return read.filter(
    ({ spoken, startFrame, endFrame }, at) =>
      read.length > 1 &&
      !isIn('functionWords', spoken) &&
      endFrame - startFrame >= CUT_FRAMES.word &&
      (read[at + 1]?.startFrame ?? Infinity) - endFrame >= CUT_FRAMES.pause,
  );
}

export default task(import.meta.url, async (engine, { recording, file, edits, seed }: Job): Promise<Reading[]> => {
  const { samples } = await engine.decode(await readFile(file));
  const random = new Random(seed);
  const { readings, read } = await readingsOf(engine, recording, {
    samples,
    edits: recording.passage ? 0 : edits,
    random,
  });
  for (const word of recording.words || recording.corpus === 'an4' ? [] : wordsToCut(read)) {
    const cut = cutOutWord(samples, timed(word), random);
    readings.push(
      ...(await readingsOf(engine, { ...recording, text: word.spoken }, { samples: cut, edits: 2, random })).readings,
    );
  }
  return readings;
});
