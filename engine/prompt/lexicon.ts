// CMUdict as a binary table that is searched in place: nothing is parsed when it loads.
//
//   "PMLX", version (1 byte), then one record a word, sorted by byte value:
//   "\n", the word in ASCII, and for each pronunciation a space and its sounds, each as 128 + soundCode.

import { formatSounds, parseSounds, soundCode, soundOfCode } from '../../shared/phones.ts';

const HEADER = [...new TextEncoder().encode('PMLX'), 1];
const NEWLINE = 10;
const SPACE = 32;
const FIRST_SOUND = 128;

export function encodeLexicon(words: ReadonlyMap<string, readonly string[]>): Uint8Array {
  const bytes = [...HEADER];
  for (const word of [...words.keys()].sort()) {
    bytes.push(NEWLINE, ...new TextEncoder().encode(word));
    for (const pronunciation of words.get(word)!) {
      bytes.push(SPACE, ...parseSounds(pronunciation).map((sound) => FIRST_SOUND + soundCode(sound)));
    }
  }
  return Uint8Array.from(bytes);
}

export class Lexicon {
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    if (HEADER.some((byte, i) => bytes[i] !== byte)) throw new Error('This is not a lexicon of version 1.');
    this.#bytes = bytes;
  }

  /** The pronunciations of a word in lower case; none if it is not listed. */
  lookUp(word: string): string[] {
    const bytes = this.#bytes;
    const key = `${word} `;
    let low = HEADER.length;
    let high = bytes.length;
    while (low < high) {
      const start = bytes.lastIndexOf(NEWLINE, (low + high) >> 1) + 1;
      const next = bytes.indexOf(NEWLINE, start);
      const end = next < 0 ? bytes.length : next;
      let order = 0;
      for (let i = 0; order === 0 && i < key.length; i++) order = key.charCodeAt(i) - (bytes[start + i] ?? 0);
      if (order === 0) return decode(bytes.subarray(start + key.length, end));
      if (order < 0) high = start - 1;
      else low = end;
    }
    return [];
  }
}

function decode(record: Uint8Array): string[] {
  const pronunciations: number[][] = [[]];
  for (const byte of record) {
    if (byte === SPACE) pronunciations.push([]);
    else pronunciations.at(-1)!.push(byte - FIRST_SOUND);
  }
  return pronunciations.map((codes) => formatSounds(codes.map(soundOfCode)));
}
