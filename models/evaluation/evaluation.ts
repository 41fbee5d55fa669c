// Takes a corpus through the service, and gathers every figure.

import type { Job, Runner } from '../../clients/cli/runner.ts';
import type { Fields } from '../../clients/cli/service.ts';
import { readBytes } from '../../shared/node/files.ts';
import { isFlagged } from '../../shared/verdicts.ts';
import { byPromptWord, expertPairs, isMispronounced, type Outcome, ourPairs } from './agreement.ts';
import { wordIdentityBaseline } from './baseline.ts';
import type { NativeRecording, Recording, Utterance } from './corpus.ts';
import { type Curves, curvesOf } from './curves.ts';
import { type Fairness, fairness, type Trait } from './fairness.ts';
import { type Figures, figuresOf } from './figures.ts';
import { areaUnderCurve, type Pair } from './metrics.ts';
import { Random } from './random.ts';
import { inAnotherRoom } from './rooms.ts';
import {
  type GoodReading,
  LEARNER_TRIALS,
  makeTrials,
  NEAR_PHONE_TRIALS,
  pronunciationsOf,
  type TrialMaker,
} from './trials.ts';

export interface Material {
  utterances: Utterance[];
  /** For the baseline. */
  training: Utterance[];
  natives: NativeRecording[];
  traits: Trait[];
  trials: number;
}

export interface Evaluation {
  model: string | null;
  recordings: number;
  speakers: number;
  /** With the corpus's phones. */
  notScored: number;
  figures: Figures;
  fairness: Fairness[];
  curves: Curves;
}

const WELL_READ_ACCURACY = 8;

function job({ path }: Recording, fields: Fields): Job {
  return { audio: () => readBytes(path), fields };
}

function textOf({ scores }: Utterance): string {
  return scores.words.map((word) => word.text).join(' ');
}

function isWellRead({ scores }: Utterance): boolean {
  return scores.accuracy >= WELL_READ_ACCURACY && !scores.words.some(isMispronounced);
}

class Shares extends Map<string, Pair[]> {
  count(name: string, { speaker }: Recording, values: readonly (boolean | number)[]): void {
    if (!this.has(name)) this.set(name, []);
    this.get(name)!.push(...values.map((value) => ({ speaker, ours: Number(value), truth: 1 })));
  }

  /** Every word of a recording that was not scored counts as flagged. */
  countFlagged(name: string, recording: Recording, text: string, outcome: Outcome): void {
    this.count(
      name,
      recording,
      byPromptWord(text.split(' '), outcome).map((words) => !outcome?.scores || words.some(isFlagged)),
    );
  }

  async runTrials(
    run: Runner,
    makers: TrialMaker[],
    readings: GoodReading[],
    count: number,
    prefix = '',
  ): Promise<void> {
    const trials = makers.flatMap((maker, seed) => makeTrials(maker, readings, count, new Random(seed)));
    const outcomes = await run(
      `Edited prompts${prefix && ', natives'}`,
      trials.map((trial) => job(trial, trial.fields)),
    );
    trials.forEach((trial, index) => {
      for (const [name, values] of Object.entries(trial.judge(outcomes[index]))) {
        this.count(prefix ? prefix + name.charAt(0).toUpperCase() + name.slice(1) : name, trial, values);
      }
    });
  }
}

async function evaluateNatives(
  run: Runner,
  { natives, trials }: Material,
  learners: readonly Outcome[],
  shares: Shares,
): Promise<void> {
  const clean = await run(
    'Natives',
    natives.map((native) => job(native, { text: native.text })),
  );
  const elsewhere = await run(
    'Natives in other rooms',
    natives.map(({ path, text }, seed) => ({
      audio: async () => inAnotherRoom(await readBytes(path), new Random(seed)),
      fields: { text },
    })),
  );
  const overall = (outcome: Outcome): number => outcome?.scores?.overall ?? 0;
  const readings = natives.map((native, index): GoodReading => {
    shares.countFlagged('nativeWordsFlagged', native, native.text, clean[index]);
    shares.countFlagged('nativeWordsFlaggedElsewhere', native, native.text, elsewhere[index]);
    shares.count('nativesAboveLearners', native, [areaUnderCurve([overall(elsewhere[index])], learners.map(overall))]);
    // A native's phones are those of the pronunciation that was heard, less any that a rule changed.
    const texts = native.text.split(' ');
    const words = byPromptWord(texts, clean[index]).map(([word, second], at) => {
      const phones = word && !second && !word.guessed ? word.phones : [];
      return {
        text: texts[at]!,
        phones: phones.map(({ phone }) => phone),
        sure: phones.map(({ acceptedAs }) => !acceptedAs),
      };
    });
    return { ...native, words };
  });
  await shares.runTrials(run, NEAR_PHONE_TRIALS, readings, trials, 'native');
}

export async function runEvaluation(run: Runner, material: Material): Promise<Evaluation> {
  const { utterances, training, natives, traits, trials } = material;
  const withPhones = await run(
    "With the corpus's phones",
    utterances.map((one) => job(one, { text: textOf(one), pronunciations: pronunciationsOf(one.scores.words) })),
  );
  const withLexicon = await run(
    'With our own lexicon',
    utterances.map((one) => job(one, { text: textOf(one) })),
  );

  const shares = new Shares();
  utterances.forEach((one, index) => {
    shares.count('trueReadingRefused', one, [!withLexicon[index]?.scores]);
    if (trials && isWellRead(one)) shares.countFlagged('unedited', one, textOf(one), withLexicon[index]);
  });
  const readings = utterances.filter(isWellRead).map((one) => ({
    ...one,
    words: one.scores.words.map((word) => ({ ...word, sure: word['phones-accuracy'].map((rating) => rating === 2) })),
  }));
  await shares.runTrials(run, LEARNER_TRIALS, readings, trials);
  if (natives.length) await evaluateNatives(run, material, withLexicon, shares);

  const [given, lexicon] = [ourPairs(utterances, withPhones), ourPairs(utterances, withLexicon)];
  const experts = expertPairs(utterances);
  const baseline = training.length ? wordIdentityBaseline(training, utterances) : undefined;
  return {
    model: withPhones.find((outcome) => outcome?.model)?.model ?? null,
    recordings: utterances.length,
    speakers: new Set(utterances.map(({ speaker }) => speaker)).size,
    notScored: withPhones.filter((outcome) => !outcome?.scores).length,
    figures: figuresOf({ given, lexicon, experts, baseline, shares }),
    fairness: traits.map((trait) => fairness(trait, utterances, lexicon.sentenceScore)),
    curves: curvesOf(given),
  };
}
