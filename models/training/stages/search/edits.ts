// Edits of what was heard and of prompts. Frames are cut and joined after the acoustic model, so a trial costs no hearing.

import type { PromptPart } from '../../../../engine/artifacts.ts';
import { sum } from '../../../../engine/numbers.ts';
import type { SearchInput } from '../../../../engine/search/emissions.ts';
import {
  areNear,
  CLASSES,
  formatSounds,
  isVowel,
  PHONES,
  parseSounds,
  SILENCE,
  type Sound,
} from '../../../../shared/phones.ts';
import type { Random } from '../../../evaluation/random.ts';

export function cut({ frames, posteriors, pitchHertz }: SearchInput, start: number, end = frames): SearchInput {
  const first = Math.max(start, 0);
  const last = Math.min(end, frames);
  return {
    frames: last - first,
    posteriors: posteriors.subarray(first * CLASSES, last * CLASSES),
    pitchHertz: pitchHertz.subarray(first, last),
  };
}

export function pause(frames: number): SearchInput {
  const posteriors = new Float32Array(frames * CLASSES).map((_, at) => (at % CLASSES === SILENCE ? 0 : -10));
  return { frames, posteriors, pitchHertz: new Float32Array(frames) };
}

export function joined(...pieces: SearchInput[]): SearchInput {
  const frames = sum(pieces.map((piece) => piece.frames));
  const whole = { frames, posteriors: new Float32Array(frames * CLASSES), pitchHertz: new Float32Array(frames) };
  let start = 0;
  for (const piece of pieces) {
    whole.posteriors.set(piece.posteriors, start * CLASSES);
    whole.pitchHertz.set(piece.pitchHertz, start);
    start += piece.frames;
  }
  return whole;
}

/** A part that asks for exactly these phones. */
export function partOf(phones: readonly string[]): PromptPart {
  const word = {
    spoken: phones.join(''),
    pronunciations: [phones.join(' ')],
    transcriptions: { 'en-US': [phones.join(' ')] },
    guessed: false,
  };
  return { text: word.spoken, span: [0, 0], readings: [[word]], optional: false };
}

/** The phones, with the one at `index` changed for one that learners confuse with it, if it has any. */
export function withNearPhone(sounds: readonly Sound[], index: number, random: Random): PromptPart {
  const { phone, stress } = sounds[index]!;
  const near = random.pick(PHONES.filter((other) => areNear(other, phone))) ?? phone;
  return partOf(
    formatSounds(sounds.with(index, { phone: near, stress: isVowel(near) ? (stress ?? 0) : null })).split(' '),
  );
}

/** A minimal pair of the part's first word. */
export function nearWord({ readings }: PromptPart, random: Random): PromptPart {
  const sounds = parseSounds(readings[0]![0]!.pronunciations[0]!);
  return withNearPhone(sounds, random.below(sounds.length), random);
}

export function sharedWords(prompt: readonly PromptPart[], others: readonly PromptPart[]): number {
  const texts = new Set(others.map(({ text }) => text.toLowerCase()));
  return prompt.filter(({ text }) => texts.has(text.toLowerCase())).length;
}
