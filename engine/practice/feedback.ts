// Practice feedback: which of a pair of easily confused sounds was heard. It reads the verdicts, and changes none.

import type { AssessedWord, Feedback, Practice } from '../../shared/assessment.ts';
import { confusionsOf, LANGUAGES } from '../../shared/confusions.ts';
import { ipa } from '../../shared/phones.ts';
import type { HeardPairs } from '../artifacts.ts';
import { round } from '../numbers.ts';
import advice from './advice.json' with { type: 'json' };

const FINER = {
  passed: 'The sound passed. This is a finer judgement, between these two sounds alone.',
  failed: 'The sound did not pass. This is a finer judgement, between these two sounds alone.',
};

/** `judged` has a word for each aligned one, which `places` count; `words` is what is left of them in the assessment. */
export function practiceFeedback(
  { firstLanguage, places, targetProbability }: HeardPairs,
  judged: readonly AssessedWord[],
  words: readonly AssessedWord[],
): Practice {
  const substitutes = new Map(confusionsOf(firstLanguage));
  const feedback = places.map(([wordIndex, phoneIndex], row): Feedback => {
    const { phones } = judged[wordIndex]!;
    const judgement = phones[phoneIndex]!;
    const other = substitutes.get(judgement.phone)!;
    const target = { phone: judgement.phone, ipa: judgement.ipa };
    const substitute = { phone: other, ipa: ipa({ phone: other, stress: null }) };
    const pair = {
      word: words.findIndex((word) => word.phones === phones),
      phone: phoneIndex,
      target,
      substitute,
      advice: advice[target.phone],
    };
    if (judgement.verdict === 'omitted' || (judgement.heard && judgement.heard.phone !== other))
      return { ...pair, heard: null, confidence: null };
    const [probability, passed] = [targetProbability[row]!, judgement.verdict === 'correct'];
    const isTarget = probability >= 0.5;
    return {
      ...pair,
      heard: isTarget ? target : substitute,
      confidence: round(isTarget ? probability : 1 - probability, 2),
      ...(isTarget !== passed && { finerJudgement: passed ? FINER.passed : FINER.failed }),
    };
  });
  return { firstLanguage, checkedOnLearners: LANGUAGES[firstLanguage].checkedOnLearners, feedback };
}
