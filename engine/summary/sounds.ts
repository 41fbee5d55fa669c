// A learner's weakest sounds. A sound's error rate is first drawn toward the learner's rate over all sounds, as the mean of a
// beta-binomial posterior: (errors + k * usual rate) / (tries + k). So one error in one try ranks below six in nine.

import type { AssessedWord } from '../../shared/assessment.ts';
import type { Phone } from '../../shared/phones.ts';
import type { PhoneRecord } from '../../shared/summary.ts';
import { isFlagged } from '../../shared/verdicts.ts';
import { sum } from '../numbers.ts';

/** The formula's k. */
const PRIOR_TRIES = 10;

interface Count {
  phone: Phone;
  ipa: string;
  count: number;
}

function increase(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

/**
 * Counts the outcomes of the sounds that were tried. Those of a word that was skipped or not judged were not.
 * It is one string, because ten thousand of those are read far sooner than as many lists of objects.
 *
 * @example "2 TH θ right,1 TH θ wrong S s,1 T t wrong"
 */
export function encodeSounds(words: readonly AssessedWord[]): string {
  const outcomes = new Map<string, number>();
  const read = words.filter(({ verdict }) => verdict === 'correct' || verdict === 'mispronounced');
  for (const sound of read.flatMap(({ phones }) => phones)) {
    const { phone, ipa, heard } = sound;
    const fault = heard ? `wrong ${heard.phone} ${heard.ipa}` : 'wrong';
    increase(outcomes, `${phone} ${ipa} ${isFlagged(sound) ? fault : 'right'}`);
  }
  return [...outcomes].map(([outcome, count]) => `${count} ${outcome}`).join(',');
}

function total(counts: readonly Count[]): number {
  return sum(counts.map(({ count }) => count));
}

/** Ties go by the alphabet, so that the order in which assessments were added does not show. */
function commonestFirst(counts: readonly Count[], by: 'phone' | 'ipa'): Count[] {
  return [...Map.groupBy(counts, (one) => one[by]).values()]
    .map((same) => ({ phone: same[0]!.phone, ipa: by === 'ipa' ? same[0]!.ipa : usualIpa(same), count: total(same) }))
    .sort((a, b) => b.count - a.count || (a[by] < b[by] ? -1 : 1));
}

/** One phone is written in several ways: AH is ʌ or ə by its stress, and OW is oʊ or əʊ by the accent. */
function usualIpa(counts: readonly Count[]): string {
  return commonestFirst(counts, 'ipa')[0]!.ipa;
}

export class SoundTotals {
  /** How often each encoded entry, count and all, has been met. There are few different ones, so each is parsed once. */
  readonly #entries = new Map<string, number>();

  add(encoded: string): void {
    if (encoded) for (const entry of encoded.split(',')) increase(this.#entries, entry);
  }

  #records(): PhoneRecord[] {
    const outcomes = [...this.#entries].map(([entry, times]) => {
      const [each, phone, ipa, verdict, heardPhone, heardIpa] = entry.split(' ');
      const count = times * Number(each);
      const heard = heardPhone ? [{ phone: heardPhone as Phone, ipa: heardIpa!, count }] : [];
      return { phone: phone as Phone, ipa: ipa!, count, isWrong: verdict === 'wrong', heard };
    });
    return [...Map.groupBy(outcomes, ({ phone }) => phone)].map(([phone, tried]) => {
      const wrong = tried.filter(({ isWrong }) => isWrong);
      const instead = wrong.flatMap(({ heard }) => heard);
      const ipa = usualIpa(wrong.length ? wrong : tried);
      return { phone, ipa, tries: total(tried), errors: total(wrong), heard: commonestFirst(instead, 'phone') };
    });
  }

  /** A sound that was never wrong comes after all that were, however seldom it was tried. */
  weakestFirst(): PhoneRecord[] {
    const records = this.#records();
    const usualRate = sum(records.map(({ errors }) => errors)) / sum(records.map(({ tries }) => tries));
    const weakness = ({ errors, tries }: PhoneRecord): number =>
      errors && (errors + PRIOR_TRIES * usualRate) / (tries + PRIOR_TRIES);
    return records.sort((a, b) => weakness(b) - weakness(a) || a.tries - b.tries || (a.phone < b.phone ? -1 : 1));
  }
}
