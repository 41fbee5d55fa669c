// Near sounds in real words, over the confusions of confusions.json, each with equal weight.

import type { AssessedPhone } from '../../../shared/assessment.ts';
import { isVowel } from '../../../shared/phones.ts';
import { type Figures, meanRow, type Row, row, section } from '../figures.ts';
import { meanOfGroups } from '../metrics.ts';
import type { ConfusionResult, Context, Findings, Miss } from '../part.ts';
import { CONFUSIONS, phonesOf } from '../vocabulary.ts';
import { missOf, type WordOutcome } from '../word-trials.ts';
import {
  cutOut,
  inLearnersSentences,
  inNativesSentences,
  inRhymes,
  type PairTrial,
  plantedInAudio,
  recordedAlone,
} from './pair-trials.ts';

const TITLES = {
  alone: 'words alone',
  sentence: 'in sentences',
  planted: 'planted by a synthetic voice',
  learner: "in learners' sentences",
};

const isRefused = ({ outcome }: WordOutcome): boolean => !outcome?.scores;
const isFalseAlarm = ({ right }: PairTrial): boolean => right.flagged || isRefused(right);

function caughtRow(title: string, trials: readonly PairTrial[]): Row {
  const pairs = trials.map(({ speaker, confusion, wrong }) => ({
    speaker,
    ours: Number(wrong.flagged),
    truth: CONFUSIONS.indexOf(confusion),
  }));
  return row(title, meanOfGroups(CONFUSIONS.length), pairs);
}

function rightReadings(trials: readonly PairTrial[]): PairTrial[] {
  return [...new Map(trials.map((trial) => [trial.place, trial])).values()];
}

function byConfusion(trials: readonly PairTrial[]): Map<string, { caught: number; count: number }> {
  const groups = [...Map.groupBy(trials, ({ confusion }) => confusion)];
  return new Map(
    groups.map(([name, own]) => [name, { caught: own.filter(({ wrong }) => wrong.flagged).length, count: own.length }]),
  );
}

function setFigures(name: keyof typeof TITLES, trials: readonly PairTrial[], more: Record<string, Row>): Figures {
  const shares = [...byConfusion(trials).values()].map(({ caught, count }) => caught / count);
  const overPairs = (title: string, value: number): Row => ({ title, value, interval: null, count: shares.length });
  return section(`Near sounds, ${TITLES[name]}`, {
    [`${name}Caught`]: caughtRow('caught', trials),
    [`${name}WorstPair`]: overPairs('caught, in the worst pair', Math.min(...shares)),
    [`${name}PairsUnderHalf`]: overPairs('pairs caught less than half the time', shares.filter((s) => s < 0.5).length),
    [`${name}RightFlagged`]: meanRow('the right word flagged', rightReadings(trials), isFalseAlarm),
    ...more,
  });
}

/** Where a set has two sources, each one's own figures. */
function sourceRows(sources: Record<string, [title: string, trials: PairTrial[]]>): Record<string, Row> {
  const entries = Object.entries(sources);
  if (entries.some(([, [, trials]]) => trials.length === 0)) return {};
  return Object.fromEntries(
    entries.flatMap(([name, [title, trials]]) => [
      [`${name}Caught`, caughtRow(`${title}: caught`, trials)],
      [`${name}RightFlagged`, meanRow(`${title}: the right word flagged`, rightReadings(trials), isFalseAlarm)],
    ]),
  );
}

/** The flagged phone that the prompt asked for, where the word was caught by it. */
function askedPhone({ confusion, wrong }: PairTrial): AssessedPhone | undefined {
  return wrong.word?.phones.find(({ phone, verdict }) => phone === phonesOf(confusion).asked && verdict !== 'correct');
}

function heardFigures(trials: readonly PairTrial[]): Figures {
  const caught = trials.filter(({ wrong }) => wrong.flagged).map((one) => ({ ...one, heard: askedPhone(one)?.heard }));
  const named = caught.flatMap(({ heard, ...one }) => (heard ? [{ ...one, ...phonesOf(one.confusion), heard }] : []));
  return section('The sound that was heard, in near sounds that were caught', {
    heardNamed: meanRow('one is named', caught, ({ heard }) => heard !== undefined),
    heardRight: meanRow('of those, it is the one that was said', named, ({ heard, said }) => heard.phone === said),
    heardSwapsVowel: meanRow(
      'of those, a vowel for a consonant or the reverse',
      named,
      ({ heard, asked }) => isVowel(heard.phone) !== isVowel(asked),
    ),
  });
}

function missesOf(name: string, trials: readonly PairTrial[]): Miss[] {
  return [
    ...trials
      .filter(({ wrong }) => !wrong.flagged)
      .map(({ path, wrong, confusion }) => missOf(`${name}Caught`, path, wrong, confusion)),
    ...rightReadings(trials)
      .filter(isFalseAlarm)
      .map(({ path, right }) => missOf(`${name}RightFlagged`, path, right)),
  ];
}

export async function pairs(context: Context): Promise<Findings> {
  const [recorded, cut, rhymes, read, planted, learner] = await Promise.all([
    recordedAlone(context),
    cutOut(context),
    inRhymes(context),
    inNativesSentences(context),
    plantedInAudio(context),
    inLearnersSentences(context),
  ]);
  const sets = { alone: [...recorded, ...cut], sentence: [...rhymes, ...read], planted, learner };
  const counts = Object.entries(sets).map(([name, trials]) => ({ name, counted: byConfusion(trials) }));
  const confusions = CONFUSIONS.map((confusion): ConfusionResult => {
    const own = counts.filter(({ counted }) => counted.has(confusion));
    return { confusion, sets: Object.fromEntries(own.map(({ name, counted }) => [name, counted.get(confusion)!])) };
  });
  return {
    figures: {
      ...setFigures('alone', sets.alone, {
        aloneRefused: meanRow('said alone: refused, with the other word as prompt', recorded, ({ wrong }) =>
          isRefused(wrong),
        ),
        aloneRightRefused: meanRow('said alone: refused, with its own prompt', rightReadings(recorded), ({ right }) =>
          isRefused(right),
        ),
        ...sourceRows({ recordedAlone: ['said alone', recorded], cutOut: ['cut from a sentence', cut] }),
      }),
      ...setFigures(
        'sentence',
        sets.sentence,
        sourceRows({ rhyme: ['rhyme test', rhymes], librispeech: ['read speech', read] }),
      ),
      ...setFigures('planted', planted, {}),
      ...setFigures('learner', learner, {}),
      ...heardFigures([...sets.alone, ...sets.sentence, ...planted]),
    },
    confusions: confusions.filter((one) => Object.keys(one.sets).length > 0),
    misses: Object.entries(sets).flatMap(([name, trials]) => missesOf(name, trials)),
  };
}
