// From the decoded steps to the artifact's words, with what the free decode says of each phone.

import type { AlignedPhone, AlignedWord, ExtraPhone, Frames, PromptPart } from '../../shared/artifacts.ts';
import { argmax } from '../../shared/numbers.ts';
import { areNear, CLASSES, isVowel, PHONE_ID, PHONES, parseSounds, SILENCE } from '../../shared/phones.ts';
import { type Unit, withMiddle, withoutMiddle } from './alternatives.ts';
import type { SpokenWord } from './decode.ts';
import type { Hearing } from './hearing.ts';
import type { Step } from './miscues.ts';

/** How far into a pause a neighbouring sound is looked for. */
const PAUSE_FRAMES = 10;
const PHONE_FRAMES = 2;
const EXTRA_PHONE_FRAMES = 3;
const LONGEST_ADDED_SOUND_FRAMES = 20;
const GLIDES = ['W', 'Y', 'R', 'L', 'HH'];
/** Experts pass most of the small vowels and releases that learners add, but not an ending that changes the word. */
const ENDINGS = ['S', 'Z'];
const ENDING_WEIGHT = 2;

/** A phone's part in the evidence. Gains are log likelihood ratios against the phone as it was asked for. */
export interface Comparison {
  /** What it is judged as: the phone itself, or the one that a rule accepted. */
  id: number;
  substitutionGain: number;
  deletionGain: number;
  gainBefore: number;
  gainAfter: number;
}

export interface Words {
  words: AlignedWord[];
  comparisons: Map<AlignedPhone, Comparison>;
}

/** Each frame's unit, so that a phone can find its neighbours; none in a pause. */
function unitsByFrame(steps: readonly Step[], frames: number): (Unit | undefined)[] {
  const units = new Array<Unit | undefined>(frames);
  for (const step of steps) {
    if (step.kind === 'omitted') continue;
    // Other speech has no phones to compare with: -1 stands for it.
    if (step.visit.part === null) units.fill({ ...step.visit, id: -1 }, step.visit.startFrame, step.visit.endFrame);
    for (const { variant, phone, startFrame, endFrame } of step.visit.words.flatMap((word) => word.segments)) {
      units.fill({ id: variant.word.guessed ? -1 : PHONE_ID[phone], startFrame, endFrame }, startFrame, endFrame);
    }
  }
  return units;
}

class Listener {
  readonly #posteriors: Float32Array;
  readonly #units: (Unit | undefined)[];

  constructor(posteriors: Float32Array, steps: readonly Step[]) {
    this.#posteriors = posteriors;
    this.#units = unitsByFrame(steps, posteriors.length / CLASSES);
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
    const id = bestExcept(between, (other) => colours(other, a.id) || colours(other, b.id));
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

/** A phone like its neighbour, or a vowel or glide beside a vowel, is that neighbour's colour and no sound of its own. */
function colours(id: number, neighbourId: number): boolean {
  const [phone, neighbour] = [PHONES[id]!, PHONES[neighbourId]];
  if (!neighbour) return false;
  return (
    phone === neighbour ||
    areNear(phone, neighbour) ||
    (isVowel(neighbour) && (isVowel(phone) || GLIDES.includes(phone)))
  );
}

function bestExcept(scores: Float64Array, excluded: (id: number) => boolean): number {
  let best = -1;
  scores.forEach((score, id) => {
    if (!excluded(id) && (best < 0 || score > scores[best]!)) best = id;
  });
  return best;
}

function listen(
  { variant, segments, startFrame }: SpokenWord,
  listener: Listener,
  comparisons: Words['comparisons'],
): { phones: AlignedPhone[]; extraPhones: ExtraPhone[] } {
  const extraPhones: ExtraPhone[] = [];
  let frame = startFrame;
  let gainBefore = 0;
  const noteExtra = (before: number): number => {
    const extra = listener.extraAt(frame);
    const weight = ENDINGS.includes(extra.phone) && before === variant.sounds.length ? ENDING_WEIGHT : 1;
    if (extra.gain > 0) extraPhones.push({ phone: extra.phone, gain: weight * extra.gain, before });
    return extra.gain;
  };

  const phones = variant.sounds.map((sound, index): AlignedPhone => {
    const segment = segments.find((one) => one.index === index);
    const phone: AlignedPhone = {
      ...sound,
      startFrame: segment?.startFrame ?? frame,
      endFrame: segment?.endFrame ?? frame,
    };
    const rule = segment ? segment.rule : variant.allowed[index]!.find(({ as }) => as === null)?.rule;
    if (rule) phone.acceptedAs = rule;
    if (variant.word.guessed) return phone;

    // A sound between two words that touch belongs to the first.
    if (index === 0) gainBefore = listener.followsPause(frame) ? noteExtra(0) : listener.extraAt(frame).gain;
    frame = phone.endFrame;
    const gainAfter = segment ? noteExtra(index + 1) : gainBefore;
    const { rival, ...comparison } = listener.compare(PHONE_ID[segment?.phone ?? sound.phone], phone);
    if (comparison.substitutionGain > 0 && PHONES[rival] !== sound.phone) phone.heard = PHONES[rival];
    comparisons.set(phone, { ...comparison, gainBefore, gainAfter });
    gainBefore = gainAfter;
    return phone;
  });
  return { phones, extraPhones };
}

/** Brief other speech that runs on from a word and has no vowel is no word, but a sound added to that one. */
function isAddedSound(step: Step, previous: Step | undefined, posteriors: Float32Array): boolean {
  if (step.kind !== 'inserted' || step.visit.part !== null || previous?.kind !== 'read') return false;
  const { startFrame, endFrame } = step.visit;
  if (startFrame !== previous.visit.endFrame || endFrame - startFrame > LONGEST_ADDED_SOUND_FRAMES) return false;
  const rows = Array.from({ length: endFrame - startFrame }, (_, frame) => (startFrame + frame) * CLASSES);
  const likeliest = rows.map((row) => argmax(posteriors, row, row + SILENCE));
  return likeliest.filter((id) => isVowel(PHONES[id]!)).length < PHONE_FRAMES;
}

export function describeWords(found: readonly Step[], parts: readonly PromptPart[], { posteriors }: Hearing): Words {
  const steps = found.filter((step, index) => !isAddedSound(step, found[index - 1], posteriors));
  const listener = new Listener(posteriors, steps);
  const comparisons: Words['comparisons'] = new Map();
  const words = steps.flatMap((step): AlignedWord[] => {
    if (step.kind === 'omitted') {
      const { text, span, readings } = parts[step.part]!;
      return readings[0]!.map(({ spoken, guessed, pronunciations }) => ({
        kind: 'omitted',
        text,
        span,
        spoken,
        guessed,
        phones: parseSounds(pronunciations[0]!),
      }));
    }
    const { part, startFrame, endFrame } = step.visit;
    if (part === null) return [{ kind: 'inserted', spoken: '', startFrame, endFrame }];
    return step.visit.words.map((word) => {
      const { spoken, guessed } = word.variant.word;
      const timed = { spoken, startFrame: word.startFrame, endFrame: word.endFrame };
      if (step.kind === 'inserted') return { kind: 'inserted', ...timed };
      const { text, span } = parts[part]!;
      return { kind: 'read', text, span, guessed, ...timed, ...listen(word, listener, comparisons) };
    });
  });
  // Other speech inside a part of several words was listed after them all.
  words.forEach((word, index) => {
    const isLater = (other?: AlignedWord): boolean =>
      other?.kind === 'read' && word.kind === 'inserted' && other.startFrame > word.startFrame;
    for (let at = index; isLater(words[at - 1]); at--) words.splice(at - 1, 2, word, words[at - 1]!);
  });
  return { words, comparisons };
}
