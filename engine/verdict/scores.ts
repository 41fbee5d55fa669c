// The scores of the whole reading. docs/scores.md gives the formulas.

import type { AssessedWord, Scores } from '../../shared/assessment.ts';
import { isAsked, judgedShare } from '../../shared/verdicts.ts';
import type { Classification } from '../artifacts.ts';
import type { Manifest } from '../manifest.ts';
import { mean, percent, sum } from '../numbers.ts';
import { PASS_MARKS } from './severity.ts';
import { measureTiming, TIMING_MEASURES } from './timing.ts';

/** The square of what accuracy loses to faults alone, by their share and its cube. So even a few show. */
const FAULT_WEIGHTS = { share: 0.2, cube: 0.5 };
/** A word becomes a fault over this many points on each side of `standard`'s pass mark. */
const FAULT_POINTS = 5;
/** One fault may be a slip, or our mistake. Many count for this much less than their number, and a few for less still. */
const FAULTS_DOUBTED = 1.5;
/** Accuracy is never above this line through the words' mean score, which matters where many words are far wrong. */
const BY_WORDS = { slope: 2, offset: -0.45 };
/** The examiner rates only what was said. A skipped word's phones lose this share of that, more than a wrong word's do. */
const SKIPPED_LOSS = 0.5;
/** The experts heard nobody who read well between long pauses. This sets the most that such a reading's fluency can be. */
const PAUSE_WEIGHT = 0.75;
/** Prosody is at most this far from the fluency to full marks. */
const PROSODY_BEYOND_FLUENCY = 0.25;
const OVERALL = { accuracy: 0.7, fluency: 0.15, prosody: 0.15 };

/**
 * The words as far as the one that the reader stopped at. Skipped words are among them, or it would pay to leave out a
 * hard word. Besides, some words that were read as another are taken for skipped.
 */
function wordsMet(asked: readonly AssessedWord[]): AssessedWord[] {
  return asked.slice(0, asked.findLastIndex(({ verdict }) => verdict !== 'omitted') + 2);
}

/** The examiner's rating and the faults partly tell of the same thing, so their losses add up as squares. */
function accuracyOf(asked: readonly AssessedWord[], ratings: Float32Array): number {
  const met = wordsMet(asked);
  const skipped = met.flatMap(({ verdict, phones }) => (verdict === 'omitted' ? phones : [])).length;
  const rating = mean(ratings) * (1 - (SKIPPED_LOSS * skipped) / (skipped + ratings.length));
  const scores = met.flatMap(({ score }) => score ?? []);
  const fault = (score: number): number => 0.5 + (PASS_MARKS.standard - score) / (2 * FAULT_POINTS);
  const faults = sum(scores.map((score) => Math.min(Math.max(fault(score), 0), 1)));
  const share = faults ** 2 / (faults + FAULTS_DOUBTED) / scores.length;
  const byWords = (BY_WORDS.slope * mean(scores)) / 100 + BY_WORDS.offset;
  const squares = (1 - rating) ** 2 + FAULT_WEIGHTS.share * share + FAULT_WEIGHTS.cube * share ** 3;
  return Math.max(Math.min(1 - Math.sqrt(squares), byWords), 0);
}

/** `words` has the assessment of each aligned word. */
export function passageScores(
  words: readonly AssessedWord[],
  { words: aligned, ratings }: Pick<Classification, 'words' | 'ratings'>,
  weights: Manifest['fluency'],
): Scores {
  const asked = words.filter(isAsked);
  const completeness = asked.filter((word) => word.verdict !== 'omitted').length / asked.length;
  const accuracy = accuracyOf(asked, ratings.accuracy);
  const timing = measureTiming(aligned);
  const fitted = sum(TIMING_MEASURES.map((name) => weights[name] * timing[name]));
  const fluency = Math.exp(-Math.max(fitted, PAUSE_WEIGHT * timing.pausing));
  const prosody = Math.min(mean(ratings.prosody), fluency + PROSODY_BEYOND_FLUENCY * (1 - fluency));
  return {
    overall: percent(
      (OVERALL.accuracy * accuracy + OVERALL.fluency * fluency + OVERALL.prosody * prosody) * completeness,
    ),
    accuracy: percent(accuracy),
    fluency: percent(fluency),
    prosody: percent(prosody),
    completeness: percent(completeness),
    judged: percent(judgedShare(words)),
  };
}
