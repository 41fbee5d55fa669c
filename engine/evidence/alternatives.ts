// A free phone decode around each phone of the forced one. With the neighbours a and b held fixed and the
// boundaries free, it compares three accounts of the same frames by their best log likelihood:
//
//   a p b   as asked        a q b   another phone, for each q        a b   nothing
//
// These ratios do not depend on where the forced alignment put the boundaries.
// They are worked out for every phone, so the arrays are plain: a typed one takes longer to make than to fill.

import { CLASSES, SILENCE } from '../../shared/phones.ts';
import type { Frames } from '../artifacts.ts';

/** A stretch of frames with one class: a phone, or the silence beside one. */
export interface Unit extends Frames {
  id: number;
}

/** The sums of one class's first 0, 1, 2 and so on frames, from `startFrame`. */
function runningTotals(sounds: Float32Array, id: number, { startFrame, endFrame }: Frames, totals: number[]): number[] {
  totals[0] = 0;
  for (let t = 0; t < endFrame - startFrame; t++) totals[t + 1] = totals[t]! + sounds[(startFrame + t) * CLASSES + id]!;
  return totals;
}

/** head[t]: the score when a takes the first t frames. tail[t]: when b takes all from t on. */
export function ends(sounds: Float32Array, a: Unit, b: Unit): { head: number[]; tail: number[] } {
  const frames = { startFrame: a.startFrame, endFrame: b.endFrame };
  const head = runningTotals(sounds, a.id, frames, []);
  const tail = runningTotals(sounds, b.id, frames, []);
  const last = tail.length - 1;
  for (let t = 0; t <= last; t++) tail[t] = tail[last]! - tail[t]!;
  // A neighbour that is silence may shrink to nothing; a phone keeps one frame.
  if (a.id !== SILENCE) head[0] = -Infinity;
  if (b.id !== SILENCE) tail[last] = -Infinity;
  return { head, tail };
}

export function bestJoin({ head, tail }: ReturnType<typeof ends>): number {
  return head.reduce((best, score, t) => Math.max(best, score + tail[t]!), -Infinity);
}

/** a b, from the start of a to the end of b. */
export function withoutMiddle(sounds: Float32Array, a: Unit, b: Unit): number {
  return bestJoin(ends(sounds, a, b));
}

export interface Accounts {
  /** [CLASSES]: of a q b for each phone q, and then of a b. */
  scores: number[];
  /** [CLASSES]: q's mean over the frames that it takes; 0 for a b. */
  fits: number[];
}

/** q takes at least `leastFrames`. One that cannot has -Infinity for its score. */
export function accounts(sounds: Float32Array, a: Unit, b: Unit, leastFrames: number): Accounts {
  const { head, tail } = ends(sounds, a, b);
  const frames = { startFrame: a.startFrame, endFrame: b.endFrame };
  const scores: number[] = [];
  const fits: number[] = [];
  const running: number[] = [];
  for (let q = 0; q < SILENCE; q++) {
    runningTotals(sounds, q, frames, running);
    let bestStart = -Infinity;
    let first = 0;
    let best = -Infinity;
    let fit = 0;
    for (let t = leastFrames; t < head.length; t++) {
      const start = head[t - leastFrames]! - running[t - leastFrames]!;
      if (start > bestStart) {
        bestStart = start;
        first = t - leastFrames;
      }
      const score = bestStart + running[t]! + tail[t]!;
      if (score > best) {
        best = score;
        fit = (running[t]! - running[first]!) / (t - first);
      }
    }
    scores.push(best);
    fits.push(fit);
  }
  scores.push(bestJoin({ head, tail }));
  fits.push(0);
  return { scores, fits };
}
