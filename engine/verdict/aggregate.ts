// The aggregate stage: phones to syllables, words and the passage's scores.

import type { AssessedWord, Judgement, UnscorableReason } from '../../shared/assessment.ts';
import { CLASSES } from '../../shared/phones.ts';
import { type Classification, isJudged, RATINGS, type Ratings } from '../artifacts.ts';
import type { Manifest } from '../manifest.ts';
import { sum } from '../numbers.ts';
import { practiceFeedback } from '../practice/feedback.ts';
import { measureDelivery } from './delivery.ts';
import { type Terms, timed } from './phones.ts';
import { measureReading, reachedCount, type Try } from './reading.ts';
import { passageScores } from './scores.ts';
import { insertedWord, judgedWord, omittedWord, unjudgedWord, unreachedWord, type WordOutputs } from './words.ts';

type Classified = Pick<Classification, 'words' | 'ratings' | 'said'>;

function rowsOf({ ratings, said }: WordOutputs, first: number, end: number): WordOutputs {
  return {
    ratings: Object.fromEntries(RATINGS.map((name) => [name, ratings[name].subarray(first, end)])) as Ratings,
    said: said.subarray(first * CLASSES, end * CLASSES),
  };
}

function assessWords(classified: Classified, terms: Terms): AssessedWord[] {
  let row = 0;
  return classified.words.map((word) => {
    if (word.kind === 'inserted') return insertedWord(word);
    if (word.kind === 'omitted') return omittedWord(word);
    if (word.guessed) return unjudgedWord(word);
    const first = row;
    row += word.phones.length;
    return judgedWord(word, rowsOf(classified, first, row), terms);
  });
}

function assessTries({ tries }: Classification, terms: Terms): Try[] {
  if (!tries) return [];
  const passes = assessWords(tries, terms).map(({ score }, index) => ({ ...tries.words[index]!, score }));
  return [...passes, ...tries.otherWords.map((word) => ({ ...word, score: 'another word' as const }))]
    .map((one) => ({ span: one.span, score: one.score, ...timed(one) }))
    .sort((a, b) => a.start - b.start);
}

function firstWords(classified: Classified, count: number): Classified {
  const words = classified.words.slice(0, count);
  return { words, ...rowsOf(classified, 0, sum(words.filter(isJudged).map(({ phones }) => phones.length))) };
}

export function aggregate(
  classification: Classification,
  { thresholds, fluency }: Pick<Manifest, 'thresholds' | 'fluency'>,
): Judgement {
  const { model, quality, refusal, choice, strictness, accent, practice, timedSeconds } = classification;
  const common = { model, quality, ...(choice && { choice }) };
  const unscorable = (reason: UnscorableReason): Judgement => ({
    status: 'unscorable',
    reason,
    ...common,
    scores: null,
    reading: null,
    delivery: null,
    words: [],
  });
  if (refusal) return unscorable(refusal);

  const leniently: Terms = { thresholds, strictness: 'lenient', accent };
  const lenient = assessWords(classification, leniently);
  const counting = { timedSeconds, tries: assessTries(classification, leniently) };
  const count = reachedCount(lenient, counting);
  const reached = firstWords(classification, count);
  if (!reached.words.some(isJudged)) return unscorable('no_known_words');
  const unreached = classification.words
    .slice(count)
    .flatMap((word) => (word.kind === 'inserted' ? [] : unreachedWord(word)));
  const { reading, miscues } = measureReading([...lenient.slice(0, count), ...unreached], counting);
  const words = assessWords(reached, { thresholds, strictness, accent }).map((word) => {
    const miscue = word.span && miscues.get(word.span[0]);
    return miscue ? { ...word, miscue } : word;
  });
  return {
    status: 'scored',
    ...common,
    scores: passageScores(words, reached, fluency),
    reading,
    delivery: measureDelivery(words),
    words: [...words, ...unreached],
    ...(practice && { practice: practiceFeedback(practice, { ...reached, accent }, words) }),
  };
}
