// What the free decode hears at each phone of an alignment, and between each two: another phone, none, or one more.

import { areNear, CLASSES, isVowel, PHONE_ID, PHONES, SILENCE } from '../../shared/phones.ts';
import type { ExtraPhone, Frames } from '../artifacts.ts';
import type { Finding } from '../search/miscues.ts';
import { type Unit, withMiddle, withoutMiddle } from './alternatives.ts';

/** How far into a pause a neighbouring sound is looked for. */
const PAUSE_FRAMES = 10;
export const PHONE_FRAMES = 2;
const EXTRA_PHONE_FRAMES = 3;
const GLIDES = ['W', 'Y', 'R', 'L', 'HH'];

/**
 * [neighbour][phone]. A phone like its neighbour, or a vowel or glide beside a vowel, is that neighbour's colour and no
 * sound of its own.
 */
const COLOURS = PHONES.map((neighbour) =>
  PHONES.map(
    (phone) =>
      phone === neighbour ||
      areNear(phone, neighbour) ||
      (isVowel(neighbour) && (isVowel(phone) || GLIDES.includes(phone))),
  ),
);

/** A phone's part in the evidence. Gains are log likelihood ratios against the phone as it was asked for. */
export interface Comparison {
  /** What it is judged as: the phone itself, or the one that a rule accepted. */
  id: number;
  substitutionGain: number;
  deletionGain: number;
  gainBefore: number;
  gainAfter: number;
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

export class Listener {
  readonly #posteriors: Float32Array;
  readonly #units: (Unit | undefined)[];

  constructor(posteriors: Float32Array, findings: readonly Finding[]) {
    this.#posteriors = posteriors;
    this.#units = unitsByFrame(findings, posteriors.length / CLASSES);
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

  followsPause(frame: number): boolean {
    return !this.#units[frame - 1];
  }

  /** The phone that would best be added at this frame boundary: both neighbours must still be needed beside it. */
  extraAt(frame: number): Omit<ExtraPhone, 'before'> {
    const [a, b] = [this.#beside(frame, -1), this.#beside(frame, 1)];
    const between = withMiddle(this.#posteriors, a, b, EXTRA_PHONE_FRAMES);
    const id = bestExcept(between, (other) => COLOURS[a.id]?.[other] || COLOURS[b.id]?.[other]);
    const insteadOf = (unit: Unit): number =>
      unit.id === SILENCE
        ? -Infinity
        : withoutMiddle(this.#posteriors, unit === a ? { ...a, id } : a, unit === b ? { ...b, id } : b);
    return {
      phone: PHONES[id]!,
      gain:
        Math.max(between[id]! - Math.max(withoutMiddle(this.#posteriors, a, b), insteadOf(a), insteadOf(b)), 0) || 0,
    };
  }

  compare(
    id: number,
    { startFrame, endFrame }: Frames,
  ): Omit<Comparison, 'gainBefore' | 'gainAfter'> & { rival: number } {
    const [a, b] = [this.#beside(startFrame, -1), this.#beside(endFrame, 1)];
    const between = withMiddle(this.#posteriors, a, b, PHONE_FRAMES);
    const rival = bestExcept(between, (other) => other === id || other === a.id || other === b.id);
    const gain = (score: number): number => Math.max(-100, Math.min(100, score - between[id]!)) || 0;
    return {
      id,
      rival,
      substitutionGain: gain(between[rival]!),
      deletionGain: gain(withoutMiddle(this.#posteriors, a, b)),
    };
  }
}

function bestExcept(scores: Float64Array, excluded: (id: number) => boolean | undefined): number {
  let best = -1;
  for (let id = 0; id < scores.length; id++) if ((best < 0 || scores[id]! > scores[best]!) && !excluded(id)) best = id;
  return best;
}
