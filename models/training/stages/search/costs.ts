// Fits the search's costs by coordinate descent on the mistakes that it makes in the trials.

import type { Kernels } from '../../../../engine/kernels/kernels.ts';
import { round, sum } from '../../../../engine/numbers.ts';
import type { Finding } from '../../../../engine/search/miscues.ts';
import { search } from '../../../../engine/search/search.ts';
import type { Costs } from '../../../../engine/search/settings.ts';
import { atOnce } from '../../../../engine/steps.ts';
import type { Random } from '../../../evaluation/random.ts';
import {
  editedTrials,
  goodTrial,
  MISTAKES,
  type MiscueTrial,
  type Reference,
  trueTrial,
  wordTrial,
} from './miscue-trials.ts';
import type { Heard, Recordings } from './recordings.ts';

/**
 * Where the descent starts. `swap` and `nearPhoneFrame` never move alone: the trials can favour values for them that
 * agree less with the experts.
 */
export const STARTING_COSTS: Costs = {
  nearPhoneFrame: 1.7,
  sameKindFrame: 6,
  otherSpeechFrame: 2.38,
  fillerFrame: 1.25,
  talkFrame: 1.75,
  swapFrame: 2,
  hesitationFrame: 0.31,
  voicedSilenceFrame: 3.13,
  pause: 1.25,
  hesitation: 6.25,
  allowance: 1.88,
  unsaid: 8.5,
  unsaidSyllable: 6.5,
  unsaidFurther: 3.13,
  addedSound: 6,
  otherSpeech: 8,
  talkAround: 21.25,
  talkWithin: 43.75,
  swap: 15,
  skip: 7.5,
  skippedPhone: 1.88,
  jump: 34.38,
  back: 21.25,
  backFromEnd: 37.5,
  wordPassed: 1.25,
  stop: 27.5,
};

const ALL = Object.keys(STARTING_COSTS) as (keyof Costs)[];
/** Costs that move together: first all of them, for the posteriors' sharpness. The trials say little about those that never move alone. */
const MOVES: (keyof Costs)[][] = [
  ALL,
  ['otherSpeechFrame', 'talkFrame', 'swapFrame', 'fillerFrame'],
  ['sameKindFrame'],
  ['voicedSilenceFrame'],
  ['unsaid'],
  ['unsaidSyllable', 'unsaidFurther'],
  ['otherSpeech', 'addedSound'],
  ['skip', 'skippedPhone'],
  ['jump'],
  ['stop'],
  ['talkAround', 'talkWithin'],
  ['back', 'backFromEnd'],
];
const STEP = 1.25;
const MOST_STEPS = 3;
/** Of each kind of edit, and of unedited readings, in a fit of size 1. */
const EDITED_TRIALS = 120;
const PLAIN_TRIALS = 160;

function find({ acoustics, prompt }: Heard, costs: Costs, kernels: Kernels): Finding[] {
  return atOnce(search({ acoustics, prompt, costs, kernels }))?.findings ?? [];
}

/** The good readings in which the search finds each part as one word, and nothing else. */
export function referencesOf(good: readonly Heard[], costs: Costs, kernels: Kernels): Reference[] {
  return good.flatMap((heard) => {
    const findings = find(heard, costs, kernels);
    const words = findings.filter((finding) => finding.kind === 'read');
    const isPlain = words.every((word, at) => word.part === at && !word.swapped && !word.word.guessed);
    return isPlain && words.length === findings.length && words.length >= 3 ? [{ ...heard, words }] : [];
  });
}

export function miscueTrials(
  { good, fair, weak, words }: Recordings,
  { references, size, random }: { references: readonly Reference[]; size: number; random: Random },
): MiscueTrial[] {
  const some = (heard: readonly Heard[], share = 1): Heard[] =>
    random.shuffled(heard).slice(0, Math.ceil(share * size * PLAIN_TRIALS));
  return random.shuffled([
    ...editedTrials(references, Math.ceil(size * EDITED_TRIALS), random),
    ...some(good, 2).map(goodTrial),
    ...some(fair).map((heard) => trueTrial(heard, 'fair')),
    ...some(weak).map((heard) => trueTrial(heard, 'weak')),
    ...some(words, 0.3).map((heard) => wordTrial(heard, random.pick(words))),
  ]);
}

function lossOf(trial: MiscueTrial, costs: Costs, kernels: Kernels): number {
  const mistakes = Object.entries(trial.judge(find(trial, costs, kernels)));
  return sum(mistakes.map(([name, made]) => MISTAKES[name as keyof typeof MISTAKES] * made.filter(Boolean).length));
}

/**
 * Each trial's loss, if the sum is lower than before by a standard error of the difference. It gives up half-way if
 * there is no gain by then.
 */
function lowerLosses(before: readonly number[], loss: (index: number) => number): number[] | undefined {
  const losses: number[] = [];
  let gain = 0;
  let variance = 0;
  for (const [index, old] of before.entries()) {
    if (index === before.length >> 1 && gain <= 0) return undefined;
    losses.push(loss(index));
    gain += old - losses[index]!;
    variance += (old - losses[index]!) ** 2;
  }
  return gain > Math.sqrt(variance) ? losses : undefined;
}

export function fitCosts(trials: readonly MiscueTrial[], start: Costs, kernels: Kernels): Costs {
  let costs = start;
  let losses = trials.map((trial) => lossOf(trial, costs, kernels));
  for (const names of MOVES) {
    const before = costs;
    for (const factor of [STEP, 1 / STEP]) {
      for (let step = 0; step < MOST_STEPS; step++) {
        const moved = { ...costs, ...Object.fromEntries(names.map((name) => [name, round(costs[name] * factor, 2)])) };
        const lower = lowerLosses(losses, (index) => lossOf(trials[index]!, moved, kernels));
        if (!lower) break;
        costs = moved;
        losses = lower;
      }
      if (costs !== before) break;
    }
  }
  return costs;
}

/** For each kind of mistake, whether it was made at each place where it could have been. */
export function mistakesOf(trials: readonly MiscueTrial[], costs: Costs, kernels: Kernels): Map<string, boolean[]> {
  const all = new Map(Object.keys(MISTAKES).map((name): [string, boolean[]] => [name, []]));
  for (const trial of trials)
    for (const [name, made] of Object.entries(trial.judge(find(trial, costs, kernels)))) all.get(name)!.push(...made);
  return all;
}
