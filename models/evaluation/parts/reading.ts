// Words correct per minute against the experts' marks, in a timed minute of one learner's sentences joined end to end.
// Some sentences are skipped, some are said twice, and some come after a long wait.

import { sum } from '../../../engine/numbers.ts';
import { SAMPLE_RATE } from '../../../shared/limits.ts';
import { byPromptWord, isMispronounced, textOf } from '../agreement.ts';
import { excerpt, joined, roomNoise } from '../audio-edits.ts';
import type { Outcome } from '../batches.ts';
import type { Utterance } from '../corpus.ts';
import { meanRow, row, section } from '../figures.ts';
import { correlation } from '../metrics.ts';
import { type Context, type Findings, judgeAll, wordsOf } from '../part.ts';
import { Random } from '../random.ts';

const TIMED_SECONDS = 60;
/** The recording goes on for at least this long after the clock has stopped, unless the sentences run out. */
const OVERRUN_SECONDS = 3;
/** What is kept of a sentence's own silence on each side. */
const MARGIN_SECONDS = 0.4;
const WAIT_SECONDS = { least: 3.5, most: 6 };
/** Each is done to one of the first sentences, but never to the very first. */
const EDITS = ['skipped', 'repeated', 'late'] as const;
const EDITED_SENTENCES = 8;

type Edit = (typeof EDITS)[number];

interface Sentence extends Utterance {
  text: string;
  /** When it was scored alone. The experts marked no times, so these are ours. */
  outcome: Outcome;
  edit?: Edit;
}

/** A word of the passage, as a teacher with the experts' marks would have it. */
interface MarkedWord {
  start: number | null;
  end: number | null;
  isError: boolean;
  edit?: Edit;
}

/** The stretch of a sentence's recording that goes into the passage. */
function stretchOf({ outcome }: Sentence, samples: Int16Array): { from: number; to: number } {
  const heard = outcome!.words.filter(({ start }) => start !== null);
  return {
    from: Math.max(heard[0]!.start! - MARGIN_SECONDS, 0),
    to: Math.min(heard.at(-1)!.end! + MARGIN_SECONDS, samples.length / SAMPLE_RATE),
  };
}

/** `offset` takes a time in the sentence's own recording to one in the passage. */
function markedWords(sentence: Sentence, offset: number): MarkedWord[] {
  const { edit, scores, outcome } = sentence;
  return byPromptWord(wordsOf(sentence), outcome).map((spoken, at) => {
    const { start = null, end = null } = edit === 'skipped' ? {} : (spoken[0] ?? {});
    const own = edit === 'late' && at > 0 ? undefined : edit;
    return {
      start: start === null ? null : start + offset,
      end: end === null ? null : end + offset,
      isError: own === 'skipped' || own === 'late' || isMispronounced(scores.words[at]!),
      edit: own,
    };
  });
}

async function makePassage(sentences: readonly Sentence[], { samplesOf }: Context, seed: number) {
  const random = new Random(seed);
  const pieces: Int16Array[] = [];
  const words: MarkedWord[] = [];
  const seconds = (): number => sum(pieces.map(({ length }) => length)) / SAMPLE_RATE;
  for (const sentence of sentences) {
    if (sentence.edit === 'skipped' || seconds() > TIMED_SECONDS + OVERRUN_SECONDS) {
      words.push(...markedWords({ ...sentence, edit: 'skipped' }, 0));
      continue;
    }
    const samples = await samplesOf(sentence.path);
    const { from, to } = stretchOf(sentence, samples);
    if (sentence.edit === 'late')
      pieces.push(roomNoise(samples, random.between(WAIT_SECONDS.least, WAIT_SECONDS.most), random));
    words.push(...markedWords(sentence, seconds() - from));
    pieces.push(...Array(sentence.edit === 'repeated' ? 2 : 1).fill(excerpt(samples, from, to)));
  }
  return { audio: joined(pieces), words };
}

/** The words up to the last that was begun in time, and the rate at which they were read correctly. */
function teachersCount(words: readonly MarkedWord[]): { reached: MarkedWord[]; rate: number } {
  const started = words.find(({ start }) => start !== null)!.start!;
  const last = words.findLastIndex(({ start }) => start !== null && start < started + TIMED_SECONDS);
  const reached = words.slice(0, last + 1);
  const seconds = last === words.length - 1 ? Math.min(words[last]!.end! - started, TIMED_SECONDS) : TIMED_SECONDS;
  return { reached, rate: (60 * reached.filter(({ isError }) => !isError).length) / seconds };
}

async function timedReading(context: Context, own: readonly Utterance[], seed: number) {
  const alone = await judgeAll(
    context.judge,
    own.map((one) => ({ ...one, text: textOf(one) })),
  );
  const scored = alone.filter(({ outcome }) => outcome?.scores);
  if (scored.length <= EDITED_SENTENCES) return [];
  const places = new Random(seed).shuffled([...scored.keys()].slice(1, EDITED_SENTENCES));
  const sentences = scored.map((one, at): Sentence => ({ ...one, edit: EDITS[places.indexOf(at)] }));
  const text = sentences.map((one) => `${one.text}.`).join(' ');
  // The audio is made only when its turn comes, so that the passages are not all in memory at once.
  let marked: MarkedWord[] = [];
  const source = async (): Promise<Int16Array> => {
    const { audio, words } = await makePassage(sentences, context, seed);
    marked = words;
    return audio;
  };
  const outcome = await context.judge(source, { text, timedSeconds: TIMED_SECONDS });
  const { reached, rate } = teachersCount(marked);
  const assessed = byPromptWord(wordsOf({ text }), outcome);
  const words = reached.map((word, at) => ({ ...word, miscue: assessed[at]![0]?.miscue }));
  // A passage that is refused counts as no words at all.
  return [{ speaker: own[0]!.speaker, ours: outcome?.reading?.wordsCorrectPerMinute ?? 0, truth: rate, words }];
}

export async function reading(context: Context): Promise<Findings> {
  const speakers = [...Map.groupBy(context.learners, ({ speaker }) => speaker).values()];
  const chosen = speakers.slice(0, Math.ceil(context.trials / 5));
  const passages = (await Promise.all(chosen.map((own, seed) => timedReading(context, own, seed)))).flat();
  const share = (title: string, edit: Edit, miscue: string) =>
    meanRow(title, passages, ({ words }) =>
      words.filter((word) => word.edit === edit).map((word) => word.miscue === miscue),
    );
  return {
    figures: section('Words correct per minute, in a timed minute', {
      readingCountError: meanRow("mean distance from the experts' count", passages, (one) =>
        Math.abs(one.ours - one.truth),
      ),
      readingCountBias: meanRow("mean of ours less the experts'", passages, ({ ours, truth }) => ours - truth),
      readingCountR: row("r with the experts' count", correlation, passages),
      readingExpertsCount: meanRow("the experts' mean count", passages, ({ truth }) => truth),
      readingSkipsFound: share('words of a skipped sentence counted as skipped', 'skipped', 'skipped'),
      readingWaitsFound: meanRow('a word after a long wait counted as an error', passages, ({ words }) =>
        words
          .filter(({ edit }) => edit === 'late')
          .map(({ miscue }) => miscue !== undefined && miscue !== 'selfCorrected'),
      ),
      readingRepeatsMended: share('repeated words taken for self-corrections', 'repeated', 'selfCorrected'),
    }),
  };
}
