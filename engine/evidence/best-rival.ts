// Which of each word's rivals fits its frames better than it does, and how that one differs from it.

import { classOf, type Phone } from '../../shared/phones.ts';
import type { ExtraPhone, ReadWord } from '../artifacts.ts';
import { argmax } from '../numbers.ts';
import { phonesIn } from '../prompt/accents.ts';
import { isIn } from '../prompt/word-classes.ts';
import type { ReadFinding } from '../search/miscues.ts';
import { type Difference, differences } from './differences.ts';
import { ADDING_OVER_REPLACING, type FreeDecode, NO_GAIN } from './free-decode.ts';
import { formsOf, type Rival, rivalsOf, withoutSqueezed } from './rivals.ts';

export interface BestRival {
  /** The log likelihood ratio against the best right way to say the word, times a weight. */
  gain: number;
  /** By the index of the word's own phones. */
  differences: Difference[];
  /** The rival is no word at all. */
  isSkip: boolean;
}

/**
 * A phone that is merely dropped or added moves a frame or two, and so gains less than a wrong one. These weights let the
 * thresholds for added phones serve every kind of rival. They were chosen on development speakers.
 */
const WEIGHTS = { oneDropped: 3.5, moreDropped: 2.2, added: 1.8, other: 1.4 };

/** A gain grows with a word's length, and so with a slow reader's every quirk. It counts as if at this pace, or quicker. */
const FRAMES_A_PHONE = 5;

/** Where a third word was said, a rival may fit badly and still fit better. It loses this share of what it lacks. */
const MISFIT_SHARE = 0.3;

function weightOf({ phones }: Rival, wrong: readonly Difference[]): number {
  if (wrong.every((one) => 'added' in one)) return WEIGHTS.added;
  if (!wrong.every((one) => 'said' in one && !one.said)) return WEIGHTS.other;
  return wrong.length === 1 && phones.length > 0 ? WEIGHTS.oneDropped : WEIGHTS.moreDropped;
}

/** Undefined where the word itself fits best. */
export function bestRival(finding: ReadFinding, decode: FreeDecode): BestRival | undefined {
  const { word, phones } = finding;
  const own = phones.map(({ alignedAs }) => alignedAs);
  const scorer = decode.wordScorer(finding);
  const score = (form: readonly Phone[]): number => scorer.score(form.map((phone) => [classOf(phone)]));
  const accepted = phones.map(({ phone, alignedAs, allowed }) => [phone, alignedAs, ...allowed]);
  const asAligned = scorer.score(accepted.map((slot) => slot.map(classOf)));
  const ahead = [...rivalsOf(word.spoken, own), ...(isIn('functionWords', word.spoken) ? [] : withoutSqueezed(phones))]
    .map((rival) => ({ ...rival, score: score(rival.phones) }))
    .filter((rival) => rival.score > asAligned);
  if (ahead.length === 0) return undefined;

  const right = Math.max(asAligned, ...[...word.pronunciations.map(phonesIn), ...formsOf(word.spoken)].map(score));
  const perfect = scorer.perfect();
  const quickening = Math.min((FRAMES_A_PHONE * phones.length) / (finding.endFrame - finding.startFrame), 1);
  const isWrong = (one: Difference): boolean => 'added' in one || !accepted[one.index]!.includes(one.said);
  const weighed = ahead.map((rival): BestRival => {
    const wrong = differences(own, rival.phones).filter(isWrong);
    const overReplacing = rival.replacing ? rival.score - score(rival.replacing) : Infinity;
    const overRight = rival.score - right - MISFIT_SHARE * (perfect - rival.score);
    const gain = Math.min(overRight, ADDING_OVER_REPLACING * overReplacing, -NO_GAIN);
    return { gain: weightOf(rival, wrong) * quickening * gain, differences: wrong, isSkip: rival.phones.length === 0 };
  });
  const best = weighed[argmax(weighed.map(({ gain }) => gain))]!;
  return best.gain > 0 ? best : undefined;
}

/** Gives the word its rival's phones. Where two accounts add phones in one place, the one with more gain stands. */
export function noteRival(word: ReadWord, { gain, differences }: BestRival): void {
  const added: ExtraPhone[] = [];
  for (const difference of differences) {
    if ('added' in difference) added.push({ phone: difference.added, gain, before: difference.index });
    else word.phones[difference.index]!.rival = { phone: difference.said, gain };
  }
  const isBeaten = (one: ExtraPhone, others: readonly ExtraPhone[]): boolean =>
    others.some((other) => other.before === one.before && other.gain >= one.gain);
  const kept = word.extraPhones.filter((one) => !isBeaten(one, added));
  word.extraPhones = [...kept, ...added.filter((one) => !isBeaten(one, kept))].sort((a, b) => a.before - b.before);
}
