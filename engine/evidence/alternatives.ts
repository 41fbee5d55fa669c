// A free phone decode around each phone of the forced one. With the neighbours a and b held fixed and the
// boundaries free, it compares three accounts of the same frames by their best log likelihood:
//
//   a p b   as asked        a q b   another phone, for each q        a b   nothing
//
// These ratios do not depend on where the forced alignment put the boundaries.

import { CLASSES, SILENCE } from '../../shared/phones.ts';
import type { Frames } from '../artifacts.ts';

/** A stretch of frames with one class: a phone, or the silence beside one. */
export interface Unit extends Frames {
  id: number;
}

/** A neighbour that is silence may shrink to nothing; a phone keeps one frame. */
function least(unit: Unit): number {
  return unit.id === SILENCE ? 0 : 1;
}

/** head[t]: the score when a takes the first t frames. tail[t]: when b takes all from t on. */
function ends(sounds: Float32Array, a: Unit, b: Unit): { head: Float64Array; tail: Float64Array } {
  const frames = b.endFrame - a.startFrame;
  const head = new Float64Array(frames + 1);
  const tail = new Float64Array(frames + 1);
  for (let t = 0; t < frames; t++) head[t + 1] = head[t]! + sounds[(a.startFrame + t) * CLASSES + a.id]!;
  for (let t = frames - 1; t >= 0; t--) tail[t] = tail[t + 1]! + sounds[(a.startFrame + t) * CLASSES + b.id]!;
  return { head: head.fill(-Infinity, 0, least(a)), tail: tail.fill(-Infinity, frames + 1 - least(b)) };
}

/** a b, from the start of a to the end of b. */
export function withoutMiddle(sounds: Float32Array, a: Unit, b: Unit): number {
  const { head, tail } = ends(sounds, a, b);
  return head.reduce((best, score, t) => Math.max(best, score + tail[t]!), -Infinity);
}

export interface Accounts {
  /** [CLASSES]: of a q b for each phone q, and then of a b. */
  scores: Float64Array;
  /** [CLASSES]: q's mean over the frames that it takes; 0 for a b. */
  fits: Float32Array;
}

/** q takes at least `leastFrames`. One that cannot has -Infinity for its score. */
export function accounts(sounds: Float32Array, a: Unit, b: Unit, leastFrames: number): Accounts {
  const { head, tail } = ends(sounds, a, b);
  const scores = new Float64Array(CLASSES);
  const fits = new Float32Array(CLASSES);
  const running = new Float64Array(head.length);
  const before = (a.startFrame - 1) * CLASSES;
  for (let q = 0; q < SILENCE; q++) {
    let bestStart = -Infinity;
    let first = 0;
    let best = -Infinity;
    for (let t = 1; t < head.length; t++) {
      running[t] = running[t - 1]! + sounds[before + t * CLASSES + q]!;
      if (t < leastFrames) continue;
      const start = head[t - leastFrames]! - running[t - leastFrames]!;
      if (start > bestStart) {
        bestStart = start;
        first = t - leastFrames;
      }
      const score = bestStart + running[t]! + tail[t]!;
      if (score > best) {
        best = score;
        fits[q] = (running[t]! - running[first]!) / (t - first);
      }
    }
    scores[q] = best;
  }
  scores[SILENCE] = withoutMiddle(sounds, a, b);
  return { scores, fits };
}
