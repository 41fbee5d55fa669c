// The words of every accent as a binary table that is searched in place: only its short heading is parsed.
//
//   "PMLX", the version (1 byte), the heading's length (4), the heading (JSON), each block's offset (4), the blocks.
//
// A block is 32 records, sorted by word. A record is the word, then its transcriptions. Each of these is a byte, with
// how much it shares with the one before it in the high four bits, and then the rest, with bit 7 set on the last byte.
// The low four bits count a word's transcriptions, and name a transcription's accents.

import type { Transcriptions } from './accents.ts';

const MAGIC = [...new TextEncoder().encode('PMLX'), 2];
const BLOCK_RECORDS = 32;
const NIBBLE = 15;
const LAST = 128;

interface Heading {
  accents: string[];
  symbols: string[];
  blocks: number;
}

/** Lists once what several accents share, and keeps each accent's order. */
function interleave(byAccent: readonly (readonly string[])[]): { transcription: string; mask: number }[] {
  const listed: { transcription: string; mask: number }[] = [];
  byAccent.forEach((transcriptions, bit) => {
    let from = 0;
    for (const transcription of transcriptions) {
      const shared = listed.findIndex((one, at) => at >= from && one.transcription === transcription);
      if (shared < 0) listed.splice(from, 0, { transcription, mask: 0 });
      from = Math.max(shared, from) + 1;
      listed[from - 1]!.mask |= 1 << bit;
    }
  });
  return listed;
}

function frontCoded(codes: number[], previous: number[], low: number): number[] {
  if (low > NIBBLE) throw new Error('A lexicon holds 4 accents, and 15 transcriptions of a word.');
  let shared = 0;
  while (shared < Math.min(NIBBLE, codes.length - 1) && codes[shared] === previous[shared]) shared++;
  return [(shared << 4) | low, ...codes.slice(shared, -1), codes.at(-1)! | LAST];
}

export function encodeLexicon(words: ReadonlyMap<string, Transcriptions>): Uint8Array {
  const accents = [...new Set([...words.values()].flatMap(Object.keys))] as (keyof Transcriptions)[];
  const symbols: string[] = [];
  const codeOf = (symbol: string): number =>
    symbols.includes(symbol) ? symbols.indexOf(symbol) : symbols.push(symbol) - 1;
  const offsets: number[] = [];
  const body: number[] = [];
  let letters: number[] = [];
  let sounds: number[] = [];
  [...words.keys()].sort().forEach((word, index) => {
    if (index % BLOCK_RECORDS === 0) {
      offsets.push(body.length);
      letters = sounds = [];
    }
    const listed = interleave(accents.map((accent) => words.get(word)![accent] ?? []));
    const spelling = [...word].map((letter) => letter.charCodeAt(0));
    body.push(...frontCoded(spelling, letters, listed.length));
    letters = spelling;
    for (const { transcription, mask } of listed) {
      const codes = transcription.split(' ').map(codeOf);
      body.push(...frontCoded(codes, sounds, mask));
      sounds = codes;
    }
  });
  const heading = new TextEncoder().encode(JSON.stringify({ accents, symbols, blocks: offsets.length }));
  const numbers = (values: number[]): Uint8Array => new Uint8Array(Uint32Array.from(values).buffer);
  return Uint8Array.from([...MAGIC, ...numbers([heading.length]), ...heading, ...numbers(offsets), ...body]);
}

/** Reads the front-coded records of one block. */
class Cursor {
  readonly letters: number[] = [];
  readonly sounds: number[] = [];
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get done(): boolean {
    return this.#at >= this.#bytes.length;
  }

  /** Replaces `codes` with the next word or transcription, and gives its low four bits. */
  read(codes: number[]): number {
    const head = this.#bytes[this.#at++]!;
    codes.length = head >> 4;
    for (let byte = 0; byte < LAST; ) {
      byte = this.#bytes[this.#at++]!;
      codes.push(byte & ~LAST);
    }
    return head & NIBBLE;
  }

  /** Positive if `word` sorts after the word that was last read. */
  compare(word: string): number {
    for (let i = 0; i < word.length && i < this.letters.length; i++) {
      const order = word.charCodeAt(i) - this.letters[i]!;
      if (order) return order;
    }
    return word.length - this.letters.length;
  }
}

export class Lexicon {
  readonly #heading: Heading;
  readonly #offsets: DataView;
  readonly #body: Uint8Array;

  constructor(bytes: Uint8Array) {
    if (MAGIC.some((byte, i) => bytes[i] !== byte)) throw new Error('This is not a lexicon of version 2.');
    const start = MAGIC.length + 4;
    const end = start + new DataView(bytes.buffer, bytes.byteOffset).getUint32(MAGIC.length, true);
    this.#heading = JSON.parse(new TextDecoder().decode(bytes.subarray(start, end)));
    this.#offsets = new DataView(bytes.buffer, bytes.byteOffset + end);
    this.#body = bytes.subarray(end + 4 * this.#heading.blocks);
  }

  #block(index: number): Cursor {
    const end = index + 1 < this.#heading.blocks ? this.#offsets.getUint32(4 * index + 4, true) : undefined;
    return new Cursor(this.#body.subarray(this.#offsets.getUint32(4 * index, true), end));
  }

  /**
   * A word's transcriptions in one accent, or in all, the most usual first; none if it is not listed. Words are in
   * lower case, but a name that sounds unlike its common word has a capital, and "b." is a letter's name.
   */
  lookUp(word: string, accent?: string): string[] {
    const { accents, symbols, blocks } = this.#heading;
    if (blocks === 0 || (accent && !accents.includes(accent))) return [];
    let low = 0;
    for (let high = blocks; high - low > 1; ) {
      const middle = (low + high) >> 1;
      const cursor = this.#block(middle);
      cursor.read(cursor.letters);
      if (cursor.compare(word) < 0) high = middle;
      else low = middle;
    }
    const wanted = accent ? 1 << accents.indexOf(accent) : NIBBLE;
    const found: string[] = [];
    const cursor = this.#block(low);
    for (let order = 1; order > 0 && !cursor.done; ) {
      const count = cursor.read(cursor.letters);
      order = cursor.compare(word);
      for (let i = 0; i < count; i++) {
        const mask = cursor.read(cursor.sounds);
        if (order === 0 && mask & wanted) found.push(cursor.sounds.map((code) => symbols[code]).join(' '));
      }
    }
    return found;
  }
}
