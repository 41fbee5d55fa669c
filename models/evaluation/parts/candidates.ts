// A speaker's sentences as one sitting, summed up as the service would: whether the result agrees with the experts, and
// whether its standard error and its weakest sounds hold for the speaker's other sentences.

import { mean } from '../../../engine/numbers.ts';
import { summarise } from '../../../engine/summary/summary.ts';
import { type Tally, tallyOf } from '../../../engine/summary/tally.ts';
import type { Estimate } from '../../../shared/summary.ts';
import { MISPRONOUNCED, PASSAGE, textOf } from '../agreement.ts';
import type { Utterance } from '../corpus.ts';
import { type Figures, meanRow, type Row, row, section } from '../figures.ts';
import { correlation, type Pair, rootMeanSquare } from '../metrics.ts';
import type { Context, Findings } from '../part.ts';
import { Random } from '../random.ts';

/** The experts score from 0 to 10. */
const POINTS_A_MARK = 10;
const DRAWS_A_SPEAKER = 20;
const SHORT_SITTING = 3;
const WEAKEST_SOUNDS = 3;
/** Of a normal distribution, 68% is within one standard error, and 95% within this many. */
const ERRORS_FOR_95 = 1.96;

type Reading = Utterance & { tally: Tally };
type Halves = [Reading[], Reading[]];
type Score = keyof typeof PASSAGE;

interface Sitting {
  speaker: string;
  /** In the corpus's order. */
  readings: Reading[];
  /** The same, cut in two at random, several times over. */
  draws: Halves[];
}

function overallOf(readings: readonly Reading[]): Estimate | undefined {
  return summarise(readings.map(({ tally }) => tally)).scores?.overall;
}

function halvesOf(readings: readonly Reading[]): Halves {
  const middle = Math.floor(readings.length / 2);
  return [readings.slice(0, middle), readings.slice(middle)];
}

/** Our result beside the experts' mean over all of the speaker's sentences, those that we did not score too. */
function againstExperts(sittings: readonly Sitting[], score: Score): Pair[] {
  const [ours, theirs] = PASSAGE[score];
  return sittings.flatMap(({ speaker, readings }) => {
    const { scores } = summarise(readings.map(({ tally }) => tally));
    const truth = POINTS_A_MARK * mean(readings.map((one) => one.scores[theirs]));
    return scores ? [{ speaker, ours: scores[ours].value, truth }] : [];
  });
}

function agreementFigures(sittings: readonly Sitting[]): Figures {
  const overall = againstExperts(sittings, 'sentenceScore');
  return section("A candidate's result, against the experts' mean", {
    candidateR: row('overall r', correlation, overall),
    candidateAccuracyR: row('accuracy r', correlation, againstExperts(sittings, 'accuracy')),
    candidateFluencyR: row('fluency r', correlation, againstExperts(sittings, 'fluency')),
    candidateProsodyR: row('prosody r', correlation, againstExperts(sittings, 'prosody')),
    candidateDifference: row('points of overall apart (root mean square)', rootMeanSquare, overall),
  });
}

/** How far apart two sets of readings score, in standard errors of that difference. */
function errorsApart(sets: readonly Reading[][]): number[] {
  const [a, b] = sets.map(overallOf);
  return a && b ? [Math.abs(a.value - b.value) / Math.hypot(a.standardError, b.standardError)] : [];
}

function errorFigures(sittings: readonly Sitting[]): Figures {
  const cases = sittings.map(({ speaker, readings, draws }) => ({
    speaker,
    whole: overallOf(readings),
    sentences: readings.filter(({ tally }) => tally.scores).length,
    inOrder: errorsApart(halvesOf(readings)),
    drawn: draws.flatMap(errorsApart),
    short: draws.flatMap((halves) => errorsApart(halves.map((half) => half.slice(0, SHORT_SITTING)))),
  }));
  const within = (title: string, kind: 'inOrder' | 'drawn' | 'short', errors: number): Row =>
    meanRow(title, cases, (one) => one[kind].map((apart) => apart <= errors));
  // A standard error falls with the square root of the number of sentences.
  const needed = (points: number): Row =>
    meanRow(`sentences for a standard error of ${points}`, cases, ({ whole, sentences }) =>
      whole ? sentences * (whole.standardError / points) ** 2 : [],
    );
  return section("The standard error of a candidate's overall score", {
    halvesWithinOne: within('random halves within one standard error', 'drawn', 1),
    halvesWithin95: within(`random halves within ${ERRORS_FOR_95}`, 'drawn', ERRORS_FOR_95),
    orderedHalvesWithin95: within(`the first and the second half within ${ERRORS_FOR_95}`, 'inOrder', ERRORS_FOR_95),
    shortSittingsWithin95: within(
      `two sets of ${SHORT_SITTING} sentences within ${ERRORS_FOR_95}`,
      'short',
      ERRORS_FOR_95,
    ),
    candidateStandardError: meanRow('of a whole sitting', cases, ({ whole }) => whole?.standardError ?? []),
    sentencesForThree: needed(3),
    sentencesForTwo: needed(2),
    sentencesForOne: needed(1),
  });
}

/** The weakest sounds are named from one half. For each sound of the other: is it one of them, and did the experts mark it? */
function soundsOf([first, second]: Halves): { isWeakest: boolean; isMarked: boolean }[] {
  const named = summarise(first.map(({ tally }) => tally)).phones.filter(({ errors }) => errors);
  const weakest: string[] = named.slice(0, WEAKEST_SOUNDS).map(({ phone }) => phone);
  const words = second.flatMap(({ scores }) => scores.words);
  return words.flatMap((word) =>
    word.phones.map((phone, at) => ({
      isWeakest: weakest.includes(phone.replace(/\d/, '')),
      isMarked: word['phones-accuracy'][at]! < MISPRONOUNCED,
    })),
  );
}

function weakestSoundFigures(sittings: readonly Sitting[]): Figures {
  const cases = sittings.map(({ speaker, draws }) => ({ speaker, sounds: draws.flatMap(soundsOf) }));
  const marked = (title: string, isWeakest: boolean): Row =>
    meanRow(title, cases, ({ sounds }) =>
      sounds.filter((sound) => sound.isWeakest === isWeakest).map(({ isMarked }) => isMarked),
    );
  return section('Sounds that the experts marked, in the other half of a sitting', {
    weakestSoundsMarked: marked(`of the ${WEAKEST_SOUNDS} weakest in one half`, true),
    otherSoundsMarked: marked('of the other sounds', false),
  });
}

export async function candidates({ learners, judge }: Context): Promise<Findings> {
  const inOrder = learners.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const readings = await Promise.all(
    inOrder.map(async (one, createdAt): Promise<Reading> => {
      const text = textOf(one);
      const { model = null, scores = null, words = [] } = (await judge(one.path, { text })) ?? {};
      const status = scores ? 'scored' : 'unscorable';
      return { ...one, tally: tallyOf({ status, model, scores, words }, { textKey: text, createdAt }) };
    }),
  );
  const random = new Random(0);
  const sittings = [...Map.groupBy(readings, ({ speaker }) => speaker)].map(([speaker, own]) => ({
    speaker,
    readings: own,
    draws: Array.from({ length: DRAWS_A_SPEAKER }, () => halvesOf(random.shuffled(own))),
  }));
  return { figures: { ...agreementFigures(sittings), ...errorFigures(sittings), ...weakestSoundFigures(sittings) } };
}
