// The sounds of a bare spelling, such as "th". In a reading they are written "/th/", or with an example "/th/thin".

import { toPhones, withoutStress } from './accents.ts';
import data from './spellings.json' with { type: 'json' };

const sounds = new Map(Object.entries(data.sounds));
const ambiguous = new Set(data.ambiguous.split(' '));
/** These are hard to say alone, so a short vowel often follows: "buh", "bluh". */
const RELEASED = /^[^AEIOU]*\b(B|CH|D|G|HH|JH|K|L|P|R|T|W|Y)$/;

/** The longest first. */
export const SPELLINGS = [...sounds.keys()].sort((a, b) => b.length - a.length);

export function isAmbiguous(spelling: string): boolean {
  return ambiguous.has(spelling);
}

export function asSound(spelling: string, example = ''): string {
  return `/${spelling}/${example}`;
}

export function parseSound(word: string): { spelling: string; example: string } | undefined {
  if (!word.startsWith('/')) return undefined;
  const [, spelling = '', example = ''] = word.split('/');
  return { spelling, example };
}

/** Given an example's pronunciations, only the sounds that are in it: the "th" of "thin" is not that of "this". */
export function soundsOfSpelling(spelling: string, example: readonly string[]): string[] {
  const [usual = [], rare = []] = sounds
    .get(spelling)!
    .split(';')
    .map((list) => list.split('|'));
  const padded = (phones: string): string => ` ${withoutStress(toPhones(phones))} `;
  const shown = [...usual, ...rare].filter((sound) => example.some((word) => padded(word).includes(padded(sound))));
  return (shown.length ? shown : usual).flatMap((sound) => (RELEASED.test(sound) ? [sound, `${sound} AH0`] : [sound]));
}
