// The aggregate stage: phones to syllables, words and the passage's scores.

import type { AssessedWord, Judgement, Scores, UnscorableReason } from '../../shared/assessment.ts';
import { judgedShare } from '../../shared/verdicts.ts';
import { type Classification, RATINGS, type Ratings } from '../artifacts.ts';
import type { Thresholds } from '../manifest.ts';
import { mean } from '../numbers.ts';
import { practiceFeedback } from '../practice/feedback.ts';
import { measureDelivery } from './delivery.ts';
import { insertedWord, judgedWord, omittedWord, percent, unjudgedWord } from './words.ts';

/** The classifier rates what was read. Leaving words out costs completeness, and the overall score in proportion. */
function passageScores(words: readonly AssessedWord[], ratings: Ratings): Scores {
  const asked = words.filter((word) => word.verdict !== 'inserted');
  const completeness = asked.filter((word) => word.verdict !== 'omitted').length / asked.length;
  return {
    overall: percent(mean(ratings.overall) * completeness),
    accuracy: percent(mean(ratings.accuracy)),
    fluency: percent(mean(ratings.fluency)),
    prosody: percent(mean(ratings.prosody)),
    completeness: percent(completeness),
    judged: percent(judgedShare(words)),
  };
}

export function aggregate(
  { model, quality, refusal, words: aligned, ratings, said, accent, practice }: Classification,
  thresholds: Thresholds,
): Judgement {
  const unscorable = (reason: UnscorableReason): Judgement => ({
    status: 'unscorable',
    reason,
    model,
    quality,
    scores: null,
    delivery: null,
    words: [],
  });
  if (refusal) return unscorable(refusal);

  let row = 0;
  const words = aligned.map((word) => {
    if (word.kind === 'inserted') return insertedWord(word);
    if (word.kind === 'omitted') return omittedWord(word);
    if (word.guessed) return unjudgedWord(word);
    const first = row;
    row += word.phones.length;
    const own = Object.fromEntries(RATINGS.map((name) => [name, ratings[name].subarray(first, row)])) as Ratings;
    return judgedWord(word, own, thresholds);
  });
  return {
    status: 'scored',
    model,
    quality,
    scores: passageScores(words, ratings),
    delivery: measureDelivery(words),
    words,
    ...(practice && { practice: practiceFeedback(practice, { words: aligned, said, accent }, words) }),
  };
}
