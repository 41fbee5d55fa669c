// A candidate's mean scores, and how far they would move with other texts of the same kind.
//
//   texts           K = n² / Σ nₜ², where nₜ of the n readings are of text t (Kish 1965). Repeats add no evidence
//   own variance    n v / (n − 1), where v is the readings' mean squared deviation
//   moderated       (d s₀² + K v) / (d + K − 1): the usual spread s₀ counts as d more texts (Smyth 2004)
//   standard error  √(s² / K + 1/12), where s² is the greater of those two, and 1/12 is the variance of rounding the mean
//
// The moderated variance keeps a few scores that happen to agree from claiming a small error. It is not allowed to lower
// the error of a candidate who really is uneven.

import { type Estimate, SUMMARY_SCORES, type SubjectSummary, type SummaryScore } from '../../shared/summary.ts';
import { round, sum } from '../numbers.ts';

/** s₀: the standard deviation of one learner's scores from sentence to sentence, in speechocean762's development speakers. */
const USUAL_SPREAD: Record<SummaryScore, number> = {
  overall: 6.5,
  accuracy: 7.5,
  fluency: 7.5,
  prosody: 5,
  completeness: 3,
};
/** d. Learners' spreads differ, so their own readings soon outweigh the usual one. */
const PRIOR_TEXTS = 4;
const ROUNDING_VARIANCE = 1 / 12;

export class ScoreTotals {
  readonly #readingsByText = new Map<string, number>();
  readonly #sums = SUMMARY_SCORES.map((name) => ({ name, scores: 0, squares: 0 }));

  get texts(): number {
    return this.#readingsByText.size;
  }

  add(textKey: string, scores: Record<SummaryScore, number>): void {
    this.#readingsByText.set(textKey, (this.#readingsByText.get(textKey) ?? 0) + 1);
    for (const sums of this.#sums) {
      sums.scores += scores[sums.name];
      sums.squares += scores[sums.name] ** 2;
    }
  }

  estimates(): SubjectSummary['scores'] {
    const counts = [...this.#readingsByText.values()];
    const readings = sum(counts);
    if (readings === 0) return null;
    const texts = readings ** 2 / sum(counts.map((count) => count ** 2));
    const estimates = this.#sums.map(({ name, scores, squares }): [SummaryScore, Estimate] => {
      const mean = scores / readings;
      const deviation = squares / readings - mean ** 2;
      const own = (readings * deviation) / Math.max(readings - 1, 1);
      const moderated = (PRIOR_TEXTS * USUAL_SPREAD[name] ** 2 + texts * deviation) / (PRIOR_TEXTS + texts - 1);
      const variance = Math.max(own, moderated);
      return [name, { value: round(mean), standardError: round(Math.sqrt(variance / texts + ROUNDING_VARIANCE), 1) }];
    });
    return Object.fromEntries(estimates) as Record<SummaryScore, Estimate>;
  }
}
