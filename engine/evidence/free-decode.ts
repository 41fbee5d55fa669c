// What the free decode hears at each phone of an alignment, and between each two: another phone, none, or one more.

import { areNear, CLASSES, isVowel, PHONE_ID, PHONES, type Phone, SILENCE } from '../../shared/phones.ts';
import type { ExtraPhone, Frames } from '../artifacts.ts';
import { argmax } from '../numbers.ts';
import type { Finding } from '../search/miscues.ts';
import { PHONE_FRAMES } from '../search/word-graph.ts';
import { accounts, type Unit, withoutMiddle } from './alternatives.ts';
import { WordScorer } from './word-scorer.ts';

/** How far into a pause a neighbouring sound is looked for. */
const PAUSE_FRAMES = 10;
const EXTRA_PHONE_FRAMES = 3;
/** A sound that is unlike its neighbours seldom replaces one, so a small gain over that account is enough. */
export const ADDING_OVER_REPLACING = 3;
/** The gain of whatever is right, or cannot fit: it is no evidence of an error. */
export const NO_GAIN = -100;
const GLIDES = ['W', 'Y', 'R', 'L', 'HH'];

/**
 * [neighbour][phone]. A phone like its neighbour, or a vowel or glide beside a vowel, is part of that neighbour and
 * no sound of its own.
 */
const ABSORBS = PHONES.map((neighbour) =>
  PHONES.map(
    (phone) =>
      phone === neighbour ||
      areNear(phone, neighbour) ||
      (isVowel(neighbour) && (isVowel(phone) || GLIDES.includes(phone))),
  ),
);

/** One row of `Evidence.gains` and of `Evidence.fits`. */
export interface Comparison {
  gains: number[];
  fits: number[];
  /** The fit of the right phone that fits best. */
  fit: number;
}

/** Each frame's unit, so that a phone can find its neighbours; none in a pause. */
function unitsByFrame(findings: readonly Finding[], frames: number): (Unit | undefined)[] {
  const units = new Array<Unit | undefined>(frames);
  for (const finding of findings) {
    if (finding.kind === 'omitted') continue;
    const spoken = finding.kind === 'read' ? finding : finding.repeat;
    // Other speech and guessed words have no phones to compare with: -1 stands for them.
    const phones = spoken && !spoken.word.guessed ? spoken.phones : [{ ...finding, alignedAs: undefined }];
    for (const { alignedAs, startFrame, endFrame } of phones)
      units.fill({ id: alignedAs ? PHONE_ID[alignedAs] : -1, startFrame, endFrame }, startFrame, endFrame);
  }
  return units;
}

export class FreeDecode {
  readonly #sounds: Float32Array;
  readonly #units: (Unit | undefined)[];

  constructor(sounds: Float32Array, findings: readonly Finding[]) {
    this.#sounds = sounds;
    this.#units = unitsByFrame(findings, sounds.length / CLASSES);
  }

  /** A unit as the phone that its frames sound most like, so that one wrong phone is not blamed on the next. */
  #asHeard(unit: Unit): Unit {
    if (unit.id === SILENCE) return unit;
    const totals = PHONES.map((_, id) => {
      let total = 0;
      for (let frame = unit.startFrame; frame < unit.endFrame; frame++) total += this.#sounds[frame * CLASSES + id]!;
      return total;
    });
    // Frames that sound like a neighbour's say only that the boundary is elsewhere.
    for (const neighbour of [this.#units[unit.startFrame - 1], this.#units[unit.endFrame]])
      if (neighbour && neighbour.id >= 0 && neighbour.id !== unit.id) totals[neighbour.id] = -Infinity;
    return { ...unit, id: argmax(totals) };
  }

  /** The unit that ends at `frame` (direction -1) or starts there (+1). */
  #beside(frame: number, direction: -1 | 1): Unit {
    const at = (distance: number): number => frame + direction * distance - (direction < 0 ? 1 : 0);
    const unit = this.#units[at(0)];
    if (unit && unit.id >= 0) return unit;
    let length = 0;
    while (length < PAUSE_FRAMES && at(length) >= 0 && at(length) < this.#units.length && !this.#units[at(length)])
      length++;
    const far = frame + direction * length;
    return { id: SILENCE, startFrame: Math.min(frame, far), endFrame: Math.max(frame, far) };
  }

  /** By more than the word before it looks into. */
  followsPause(frame: number): boolean {
    return !this.#units.slice(Math.max(frame - PAUSE_FRAMES, 0), frame).some((unit) => unit && unit.id >= 0);
  }

  /** The phone that would best be added at this frame boundary: both neighbours must still be needed beside it. */
  extraAt(frame: number, only?: Phone): Omit<ExtraPhone, 'before'> {
    const a = this.#beside(frame, -1);
    const b = this.#beside(frame, 1);
    const { scores } = accounts(this.#sounds, a, b, EXTRA_PHONE_FRAMES);
    const added = PHONES.map((_, id) => (ABSORBS[a.id]?.[id] || ABSORBS[b.id]?.[id] ? -Infinity : scores[id]!));
    const id = only ? PHONE_ID[only] : argmax(added);
    const insteadOf = (unit: Unit): number =>
      unit.id === SILENCE
        ? -Infinity
        : withoutMiddle(this.#sounds, unit === a ? { ...a, id } : a, unit === b ? { ...b, id } : b);
    const overReplacing = added[id]! - Math.max(insteadOf(a), insteadOf(b));
    const gain = Math.min(added[id]! - scores[SILENCE]!, ADDING_OVER_REPLACING * overReplacing);
    return { phone: PHONES[id]!, gain: Math.max(gain, 0) || 0 };
  }

  wordScorer({ startFrame, endFrame }: Frames): WordScorer {
    const a = this.#beside(startFrame, -1);
    const b = this.#beside(endFrame, 1);
    return new WordScorer(this.#sounds, [a, b], [this.#asHeard(a), this.#asHeard(b)]);
  }

  /** `right` has the id of each phone that is right in this place, and SILENCE if nothing is right too. */
  compare({ startFrame, endFrame }: Frames, right: readonly number[]): Comparison {
    const [a, b] = [this.#beside(startFrame, -1), this.#beside(endFrame, 1)];
    const { scores, fits } = accounts(this.#sounds, this.#asHeard(a), this.#asHeard(b), PHONE_FRAMES);
    const best = right[argmax(right.map((id) => scores[id]!))]!;
    // More of a neighbour's sound in this place is no other phone: it is nothing.
    const isNeighbour = (id: number): boolean => id !== SILENCE && (id === a.id || id === b.id);
    const gains = scores.map((score, id) =>
      right.includes(id) || isNeighbour(id) || score === -Infinity
        ? NO_GAIN
        : Math.max(NO_GAIN, Math.min(score - scores[best]!, -NO_GAIN)),
    );
    return { gains, fits, fit: fits[best]! };
  }
}
