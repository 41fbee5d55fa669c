// Practice feedback: for each phone that speakers of a first language tend to replace or drop, whether it was heard or
// its usual substitute was. It reads the verdicts, and changes none.

import type { Accent, AssessedPhone, AssessedWord, Feedback, Practice } from '../../shared/assessment.ts';
import { type FirstLanguage, LANGUAGES, type Substitute, substitutesOf } from '../../shared/confusions.ts';
import { CLASSES, ipa, NOTHING, PHONE_ID, SILENCE } from '../../shared/phones.ts';
import { type Classification, isJudged } from '../artifacts.ts';
import { argmax, round } from '../numbers.ts';
import { soundIn } from '../prompt/accents.ts';
import advice from './advice.json' with { type: 'json' };

const FINER = {
  passed: 'The sound passed. This is a finer judgement, between these two sounds alone.',
  failed: 'The sound did not pass. This is a finer judgement, between these two sounds alone.',
};

function named(phone: Substitute, accent: Accent): Feedback['substitute'] {
  return { phone, ipa: phone === NOTHING ? '∅' : ipa(soundIn(accent, phone)) };
}

/** `said` has the probability of each phone, and then of nothing. `substitutes` has the commonest first. */
function compare(
  judgement: AssessedPhone,
  { substitutes, said, accent }: { substitutes: readonly Substitute[]; said: Float32Array; accent: Accent },
): Omit<Feedback, 'word' | 'phone'> {
  const probabilityOf = (phone: Substitute): number => said[phone === NOTHING ? SILENCE : PHONE_ID[phone]]!;
  const ofTarget = probabilityOf(judgement.phone);
  const likeliest = substitutes[argmax(substitutes.map(probabilityOf))]!;
  const byVerdict = judgement.verdict === 'omitted' ? NOTHING : judgement.heard?.phone;
  const other =
    substitutes.find((phone) => phone === byVerdict) ??
    (probabilityOf(likeliest) > ofTarget ? likeliest : substitutes[0]!);
  const target = { phone: judgement.phone, ipa: judgement.ipa };
  const pair = { target, substitute: named(other, accent), advice: advice[target.phone] };

  const ofOther = probabilityOf(other);
  const isTarget = ofTarget >= ofOther;
  const passed = judgement.verdict === 'correct';
  // Feedback goes against the verdict only for a sound that is likelier than all others together.
  const agrees = isTarget ? passed : byVerdict === other;
  const isLikely = Math.max(ofTarget, ofOther) >= 0.5 && (!byVerdict || byVerdict === other);
  if (!agrees && !isLikely) return { ...pair, heard: null, confidence: null };
  return {
    ...pair,
    heard: isTarget ? target : pair.substitute,
    confidence: round(Math.max(ofTarget, ofOther) / (ofTarget + ofOther) || 0.5, 2),
    ...(isTarget !== passed && { finerJudgement: passed ? FINER.passed : FINER.failed }),
  };
}

/** `words` has the assessment of each aligned word. */
export function practiceFeedback(
  firstLanguage: FirstLanguage,
  { words: aligned, said, accent }: Pick<Classification, 'words' | 'said' | 'accent'>,
  words: readonly AssessedWord[],
): Practice {
  const rows = aligned.flatMap((one, word) =>
    isJudged(one) ? one.phones.map(({ acceptedAs }, phone) => ({ word, phone, acceptedAs })) : [],
  );
  const feedback = rows.flatMap(({ word, phone, acceptedAs }, row): Feedback[] => {
    const judgement = words[word]!.phones[phone]!;
    const substitutes = substitutesOf(firstLanguage, judgement.phone);
    // A phone that the accent lets change, or go unsaid, is no example of its pair.
    if (acceptedAs || substitutes.length === 0) return [];
    const own = said.subarray(row * CLASSES, (row + 1) * CLASSES);
    return [{ word, phone, ...compare(judgement, { substitutes, said: own, accent }) }];
  });
  return { firstLanguage, checkedOnLearners: LANGUAGES[firstLanguage].checkedOnLearners, feedback };
}
