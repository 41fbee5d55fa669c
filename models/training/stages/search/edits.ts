// Edits of what was heard and of prompts. Frames are cut and joined after the acoustic model, so a trial costs no hearing.

import { RATING_WIDTH } from '../../../../engine/acoustic/encoder.ts';
import type { PromptPart } from '../../../../engine/artifacts.ts';
import { sum } from '../../../../engine/numbers.ts';
import type { MatchInput } from '../../../../engine/search/match.ts';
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

/** The values in each frame. */
const WIDTHS = { posteriors: CLASSES, sounds: CLASSES, ratings: RATING_WIDTH, pitchHertz: 1 };
type Name = keyof typeof WIDTHS;

function framesOf(frames: number, make: (name: Name, width: number) => Float32Array): MatchInput {
  const arrays = Object.entries(WIDTHS).map(([name, width]) => [name, make(name as Name, width)]);
  return { frames, ...Object.fromEntries(arrays) };
}

export function cut(heard: MatchInput, start: number, end = heard.frames): MatchInput {
  const [first, last] = [Math.max(start, 0), Math.min(end, heard.frames)];
  return framesOf(last - first, (name, width) => heard[name].subarray(first * width, last * width));
}

export function pause(frames: number): MatchInput {
  const silent = new Float32Array(frames * CLASSES).map((_, at) => (at % CLASSES === SILENCE ? 0 : -10));
  return { ...framesOf(frames, (_, width) => new Float32Array(frames * width)), posteriors: silent, sounds: silent };
}

export function joined(...pieces: MatchInput[]): MatchInput {
  const frames = sum(pieces.map((piece) => piece.frames));
  return framesOf(frames, (name, width) => {
    const whole = new Float32Array(frames * width);
    let start = 0;
    for (const piece of pieces) {
      whole.set(piece[name], start);
      start += piece[name].length;
    }
    return whole;
  });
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
