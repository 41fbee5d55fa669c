// Whether the passage's scores follow errors and pauses, in natives' readings.

import type { Scores } from '../../../shared/assessment.ts';
import { byPromptWord } from '../agreement.ts';
import { roomNoise, withPauses } from '../audio-edits.ts';
import type { Outcome } from '../batches.ts';
import type { NativeRecording } from '../corpus.ts';
import { meanRow, section } from '../figures.ts';
import { type Context, type Findings, flaggedWords, judgeAll, usualNatives, wordsOf } from '../part.ts';
import { Random } from '../random.ts';
import { replaced, saidWords } from '../word-trials.ts';

const PAUSE_SECONDS = 2;
const FEWEST_WORDS = 6;
const MOST_WORDS_WITH_PAUSES = 24;

interface Change {
  speaker: string;
  text: string;
  before: Outcome;
  outcome: Outcome;
}

/** Undefined where too few of its words have a minimal pair. */
async function withThirdWrong({ vocabulary }: Context, recording: NativeRecording): Promise<string | undefined> {
  const random = new Random(0);
  let words = wordsOf(recording);
  let left = Math.round(words.length / 3);
  for (const { at } of random.shuffled(saidWords(recording))) {
    for (const { asked } of left ? random.shuffled(vocabulary.minimalPairs(words[at]!)) : []) {
      if (!(await vocabulary.differ({ words, at }, asked))) continue;
      words = replaced({ words, at }, asked);
      left--;
      break;
    }
  }
  return left || words.length < FEWEST_WORDS ? undefined : words.join(' ');
}

async function wrongWords(context: Context): Promise<Change[]> {
  const { natives, judge, trials } = context;
  const changes: Promise<Change>[] = [];
  for (const one of natives) {
    const text = changes.length < trials / 4 && (await withThirdWrong(context, one));
    if (!text) continue;
    const outcomes = Promise.all([judge(one.path, { text: one.text }), judge(one.path, { text })]);
    changes.push(outcomes.then(([before, outcome]) => ({ ...one, text, before, outcome })));
  }
  return Promise.all(changes);
}

async function pauses(context: Context): Promise<Change[]> {
  const { judge, samplesOf, trials } = context;
  const fits = ({ length }: string[]): boolean => length >= FEWEST_WORDS && length <= MOST_WORDS_WITH_PAUSES;
  const recordings = usualNatives(context).filter((one) => fits(wordsOf(one)));
  const readings = await judgeAll(judge, recordings.slice(0, Math.ceil(trials / 10)));
  return Promise.all(
    readings.map(async ({ outcome: before, ...one }, seed) => {
      const times = byPromptWord(wordsOf(one), before)
        .slice(0, -1)
        .flatMap((words, at) => (at % 2 ? (words.at(-1)?.end ?? []) : []));
      const source = async (): Promise<Int16Array> => {
        const samples = await samplesOf(one.path);
        const random = new Random(seed);
        return withPauses(samples, times, () => roomNoise(samples, PAUSE_SECONDS, random));
      };
      return { ...one, before, outcome: await judge(source, { text: one.text }) };
    }),
  );
}

/** A reading that was not scored has no score to compare, and is counted in a row of its own. */
function lost(score: keyof Scores): (change: Change) => number | [] {
  return ({ before, outcome }) =>
    before?.scores && outcome?.scores ? before.scores[score] - outcome.scores[score] : [];
}

export async function scores(context: Context): Promise<Findings> {
  const [wrong, paused] = await Promise.all([wrongWords(context), pauses(context)]);
  const refused = ({ outcome }: Change): boolean => !outcome?.scores;
  return {
    figures: {
      ...section("A third of a native's words wrong, each by one near sound", {
        accuracyLost: meanRow('points of accuracy lost', wrong, lost('accuracy')),
        overallLost: meanRow('points of overall lost', wrong, lost('overall')),
        thirdWrongRefused: meanRow('refused', wrong, refused),
      }),
      ...section(`A native with ${PAUSE_SECONDS} s after every second word`, {
        fluencyUnpaused: meanRow('fluency without the pauses', paused, ({ before }) => before?.scores?.fluency ?? []),
        fluencyPaused: meanRow('fluency with them', paused, ({ outcome }) => outcome?.scores?.fluency ?? []),
        pausedAccuracyLost: meanRow('points of accuracy lost', paused, lost('accuracy')),
        pausedWordsFlagged: meanRow('words flagged', paused, flaggedWords),
        pausedRefused: meanRow('refused', paused, refused),
      }),
    },
  };
}
