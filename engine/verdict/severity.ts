// How bad an error is, on the scale of a word's score. The scale has a band for each strictness, and a word is flagged
// when it falls below its strictness's pass mark. So at any strictness a flagged word scores less than a correct one,
// and the strictness moves no score.

import type { Strictness } from '../../shared/assessment.ts';
import type { Thresholds } from '../manifest.ts';
import { logit, sigmoid } from '../numbers.ts';
import shortOfMark from './short-of-mark.json' with { type: 'json' };

export const PASS_MARKS: Record<Strictness, number> = { lenient: 50, standard: 60, strict: 70 };
const STRICTEST_FIRST = ['strict', 'standard', 'lenient'] as const;

/** How far short of an examiner's mark a phone is flagged, in log odds. The recipe's thresholds allow for it. */
const SHORT_OF_MARK: Record<Strictness, number> = shortOfMark;

/** From `value` on, the score is `below` or less. Just before it, the score is `above`. */
type Step = [value: number, above: number, below: number];

/** The score on the falling line through these steps. It is level before the first and after the last. */
function along(steps: readonly Step[], value: number): number {
  const next = steps.findIndex(([from]) => value < from);
  if (next <= 0) return next === 0 ? steps[0]![1] : steps.at(-1)![2];
  const [[from, , top], [to, bottom]] = [steps[next - 1]!, steps[next]!];
  return top + ((bottom - top) * (value - from)) / (to - from);
}

function failing(strictness: Strictness, value: number): Step {
  return [value, PASS_MARKS[strictness], PASS_MARKS[strictness] - 1];
}

/** The most that a word can score, by the probability that an examiner would mark one of its phones. */
export function ceilingIfMarked(probability: number, { errorProbability }: Thresholds): number {
  const steps = STRICTEST_FIRST.map((name) => failing(name, sigmoid(logit(errorProbability) - SHORT_OF_MARK[name])));
  return along([[0, 100, 100], ...steps, [1, 10, 10]], probability);
}

/** The same, by the probability that one was another phone, or missing. That alone never fails `lenient`. */
export function ceilingIfWrong(probability: number, { plainlyWrong }: Thresholds): number {
  const [doubtless, plain] = [-4, logit(plainlyWrong)];
  const steps = [failing('strict', 0), failing('standard', plain)];
  return along(
    [[doubtless, 100, 100], ...steps, [plain + 3, PASS_MARKS.lenient, PASS_MARKS.lenient]],
    logit(probability),
  );
}

/** The same, by the gain of a phone that was added. */
export function ceilingIfAdded(gain: number, { extraPhoneGain }: Thresholds): number {
  const steps = STRICTEST_FIRST.map((name) => failing(name, extraPhoneGain[name]));
  return along([[extraPhoneGain.strict / 2, 100, 100], ...steps], gain);
}

/** The examiner's rating lowers a word's score, but only within the band of its worst error. */
export function wordScore(ceiling: number, rating: number): number {
  const floor = Math.max(0, ...Object.values(PASS_MARKS).filter((mark) => mark <= ceiling));
  return Math.round(Math.max(floor, Math.min(ceiling, 100 * rating)));
}
