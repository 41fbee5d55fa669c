// Scores a w b, where w is any run of phones in one word's place. As in alternatives.ts, the neighbours a and b are held
// fixed and the boundaries are free.

import { CLASSES, SILENCE } from '../../shared/phones.ts';
import { argmax } from '../numbers.ts';
import { bestJoin, ends, type Unit } from './alternatives.ts';

function greater(a: readonly number[], b: readonly number[]): number[] {
  return a.map((score, t) => Math.max(score, b[t]!));
}

export class WordScorer {
  readonly #sounds: Float32Array;
  readonly #firstRow: number;
  readonly #head: number[];
  readonly #tail: number[];

  /** Each neighbour counts as the phone that was asked for or as the one that was heard, whichever fits better. */
  constructor(sounds: Float32Array, asked: [Unit, Unit], heard: [Unit, Unit]) {
    const asAsked = ends(sounds, ...asked);
    const asHeard = ends(sounds, ...heard);
    this.#sounds = sounds;
    this.#firstRow = asked[0].startFrame * CLASSES;
    this.#head = greater(asAsked.head, asHeard.head);
    this.#tail = greater(asAsked.tail, asHeard.tail);
  }

  /** Each slot has the phones that may fill it, for a frame or more, and SILENCE if it may stay empty. */
  score(slots: readonly number[][]): number {
    // head[t]: the score of the first t frames, through the slots so far.
    const head = this.#head.slice();
    for (const ids of slots) {
      const mayBeEmpty = ids.includes(SILENCE);
      let filled = -Infinity;
      for (let t = 0, row = this.#firstRow; t < head.length; t++, row += CLASSES) {
        const best = Math.max(head[t]!, filled);
        head[t] = mayBeEmpty ? best : filled;
        if (t === head.length - 1) break;
        let likeliest = -Infinity;
        for (const id of ids) if (id !== SILENCE) likeliest = Math.max(likeliest, this.#sounds[row + id]!);
        filled = best + likeliest;
      }
    }
    return bestJoin({ head, tail: this.#tail });
  }

  /** The score of each frame's likeliest class, which no run of phones can beat. */
  perfect(): number {
    let total = 0;
    for (let t = 1, row = this.#firstRow; t < this.#head.length; t++, row += CLASSES)
      total += this.#sounds[row + argmax(this.#sounds, row, row + CLASSES)]!;
    return total;
  }
}
