// The aggregate stage: phones to syllables, words and the passage's scores.

import type { Judgement, UnscorableReason } from '../../shared/assessment.ts';
import { CLASSES } from '../../shared/phones.ts';
import { type Classification, RATINGS, type Ratings } from '../artifacts.ts';
import type { Manifest } from '../manifest.ts';
import { practiceFeedback } from '../practice/feedback.ts';
import { measureDelivery } from './delivery.ts';
import { passageScores } from './scores.ts';
import { insertedWord, judgedWord, omittedWord, unjudgedWord } from './words.ts';

export function aggregate(
  classification: Classification,
  { thresholds, fluency }: Pick<Manifest, 'thresholds' | 'fluency'>,
): Judgement {
  const { model, quality, refusal, words: aligned, ratings, said, strictness, accent, practice } = classification;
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
    const outputs = { ratings: own, said: said.subarray(first * CLASSES, row * CLASSES) };
    return judgedWord(word, outputs, { thresholds, strictness, accent });
  });
  return {
    status: 'scored',
    model,
    quality,
    scores: passageScores(words, classification, fluency),
    delivery: measureDelivery(words),
    words,
    ...(practice && { practice: practiceFeedback(practice, { words: aligned, said, accent }, words) }),
  };
}
