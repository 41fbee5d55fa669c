// WAV, AIFF and CAF: named chunks, one of which holds the audio. A recorder writes that chunk's length before it knows
// it, so the length is believed only if the file can end there.

import type { Steps } from '../../steps.ts';
import { containerAt, findHeader, findWav, isBoundary, type Search } from './headers.ts';
import type { Reader } from './reader.ts';

export interface Layout {
  /** Before the first chunk. */
  headerBytes: number;
  lengthBytes: number;
  littleEndian: boolean;
  /** Whether a chunk of odd length is followed by a byte of padding. */
  padded: boolean;
  audioChunk: string;
}

export const LAYOUTS = {
  wav: { headerBytes: 12, lengthBytes: 4, littleEndian: true, padded: true, audioChunk: 'data' },
  aiff: { headerBytes: 12, lengthBytes: 4, littleEndian: false, padded: true, audioChunk: 'SSND' },
  caf: { headerBytes: 8, lengthBytes: 8, littleEndian: false, padded: false, audioChunk: 'data' },
} satisfies Record<string, Layout>;

/** The place of a chunk's contents. */
export interface Chunk {
  name: string;
  start: number;
  end: number;
}

export interface ChunkedFile {
  /** In order. The end of the audio is where it really is. */
  chunks: Chunk[];
  /** Where the next file starts. */
  next: number;
}

/** What editors write after the audio. */
const METADATA = /LIST|id3 |ID3 |cue |bext|iXML|_PMX|smpl|JUNK|FLLR|MARK|ANNO|NAME|COMT|pakt|info|free/g;
const METADATA_SEARCH_BYTES = 4096;
/** No more than this after a stated end is a stray line end or form boundary, not audio. */
const STRAY_BYTES = 128;
const MAX_CHUNKS = 1000;
const FRAMED_WAV_CODECS = [0x55, 0xff, 0x1600];

/** Reads the chunks of one file. */
class ChunkReader {
  readonly #reader: Reader;
  readonly #layout: Layout;

  constructor(reader: Reader, layout: Layout) {
    this.#reader = reader;
    this.#layout = layout;
  }

  at(position: number): Chunk | undefined {
    const { lengthBytes, littleEndian } = this.#layout;
    const name = this.#reader.text(position, 4);
    const start = position + 4 + lengthBytes;
    if (start > this.#reader.size || !/^[ -~]{4}$/.test(name)) return undefined;
    return { name, start, end: start + this.#reader.integer(position + 4, lengthBytes, littleEndian) };
  }

  /** Some writers leave the padding out. */
  after({ start, end }: Chunk): number {
    if (!this.#layout.padded || (end - start) % 2 === 0 || end >= this.#reader.size) return end;
    return this.#reader.integer(end, 1) === 0 && !containerAt(this.#reader, end) ? end + 1 : end;
  }

  /** The chunks of the file that begins at `start`, up to its audio; undefined if they lead to none. */
  *opening(start: number): Steps<{ before: Chunk[]; audio: Chunk } | undefined> {
    const before: Chunk[] = [];
    for (let chunk = this.at(start + this.#layout.headerBytes); chunk; chunk = this.at(this.after(chunk))) {
      if (chunk.name === this.#layout.audioChunk) return { before, audio: chunk };
      if (before.push(chunk) > MAX_CHUNKS) break;
      yield;
    }
    return undefined;
  }

  /** The chunks from `start` on, if they lead to a place where the file can end. */
  toBoundary(start: number): ChunkedFile | undefined {
    const chunks: Chunk[] = [];
    let position = start;
    while (position <= this.#reader.size && chunks.length <= MAX_CHUNKS) {
      if (isBoundary(this.#reader, position)) return { chunks, next: position };
      const chunk = this.at(position);
      if (!chunk) break;
      chunks.push(chunk);
      position = this.after(chunk);
    }
    return undefined;
  }

  /** The metadata that ends at `end`, after audio whose length is not known. */
  closing(audioStart: number, end: number): ChunkedFile & { start: number } {
    const from = Math.max(audioStart, end - METADATA_SEARCH_BYTES);
    for (const { index } of this.#reader.text(from, end - from).matchAll(METADATA)) {
      const found = this.toBoundary(from + index);
      if (found?.next === end) return { ...found, start: from + index };
    }
    return { chunks: [], next: end, start: end };
  }
}

/** As `findHeader`, but samples that only spell the start of a WAV's header are passed over. */
function* findFile(reader: Reader, start: number, search: Required<Search>): Steps<number> {
  const wav = new ChunkReader(reader, LAYOUTS.wav);
  for (let from = start; ; ) {
    const found = yield* findHeader(reader, from, search);
    if (found >= search.end || containerAt(reader, found) !== 'wav' || (yield* wav.opening(found))) return found;
    from = found + 1;
  }
}

/** Where the first WAV from `start` on begins, if it is before `end` and its own length is right. */
function* findWholeWav(reader: Reader, start: number, end: number): Steps<number | undefined> {
  const wav = new ChunkReader(reader, LAYOUTS.wav);
  for (let found = yield* findWav(reader, start, end); found < end; found = yield* findWav(reader, found + 1, end)) {
    const opening = yield* wav.opening(found);
    if (opening) return wav.toBoundary(wav.after(opening.audio)) && found;
  }
  return undefined;
}

/** MP3 or AAC in a WAV or a CAF. */
function holdsFrames(reader: Reader, before: Chunk[]): boolean {
  const format = before.find(({ name }) => name === 'fmt ' || name === 'desc');
  if (format?.name === 'desc') return reader.text(format.start + 8, 4) === '.mp3';
  return !!format && FRAMED_WAV_CODECS.includes(reader.integer(format.start, 2, true));
}

/** Undefined if the chunks do not lead to audio. */
export function* readChunked(reader: Reader, start: number, layout: Layout): Steps<ChunkedFile | undefined> {
  const file = new ChunkReader(reader, layout);
  const opening = yield* file.opening(start);
  if (!opening) return undefined;
  const { before, audio } = opening;
  const ending = (end: number, rest: ChunkedFile): ChunkedFile => ({
    chunks: [...before, { ...audio, end }, ...rest.chunks],
    next: rest.next,
  });
  const frames = !holdsFrames(reader, before);

  // Some clients put a header of their own in front of a whole file.
  if ((yield* findFile(reader, audio.start, { frames, end: audio.start + 1 })) === audio.start)
    return ending(audio.start, { chunks: [], next: audio.start });

  const stated = file.toBoundary(file.after(audio));
  // Zeros after a length of 0 are silence, not padding.
  if (stated && (audio.end > audio.start || stated.chunks.length > 0)) {
    // A tool may have made the first slice's length cover the later slices.
    const inner = yield* findWholeWav(reader, audio.start, audio.end);
    return inner ? ending(inner, { chunks: [], next: inner }) : ending(audio.end, stated);
  }

  const next = yield* findFile(reader, audio.start, { frames, end: reader.size });
  const closing = file.closing(audio.start, next);
  const surplus = closing.start - audio.end;
  const isStray = audio.end > audio.start && surplus >= 0 && surplus <= STRAY_BYTES && next === reader.size;
  const isCutMetadata = surplus > 0 && reader.text(file.after(audio), 4).search(METADATA) === 0;
  return ending(isStray || isCutMetadata ? audio.end : closing.start, closing);
}
