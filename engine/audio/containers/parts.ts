// An upload may be several files joined end to end: slices of WAV that each have a header, or whole takes in any
// format. FFmpeg would read the first and stop, so they are told apart here, and decoded one after another.

import { MAX_AUDIO_PARTS, MAX_AUDIO_PIECES } from '../../../shared/limits.ts';
import { Problem } from '../../../shared/problem.ts';
import { sum } from '../../numbers.ts';
import type { Steps } from '../../steps.ts';
import { Chunks } from '../chunks.ts';
import { type ChunkedFile, LAYOUTS, type Layout, readChunked } from './chunked.ts';
import { framesExtent, mp4Extent, oggExtent, searchedExtent, webmExtent } from './extent.ts';
import { frameAt, opensFile } from './frames.ts';
import { containerAt, skipTags } from './headers.ts';
import { Reader } from './reader.ts';

/** One of the joined files, or a stretch of one. */
interface Piece {
  bytes: Uint8Array[];
  /** Pieces with the same stream are decoded as one, so that their joins cannot be heard. */
  stream?: string;
  /** It is never decoded as one with the pieces before it. */
  opens?: boolean;
  /** Of WAV, whose `bytes` are the audio alone. */
  wavFormat?: Uint8Array;
}

const EXTENTS = { mp4: mp4Extent, ogg: oggExtent, webm: webmExtent, frames: framesExtent };
/** Up to this much after a file, in no known format, is a maker's trailer. More must be audio, or the upload is refused. */
const TRAILER_BYTES = 4096;
const MAX_WAV_FORMAT_BYTES = 256;
/** About 10 ms of reading. */
const READS_PER_STEP = 10_000;

const sizeOf = ({ bytes }: Piece): number => sum(bytes.map((view) => view.length));

function encodeInteger(value: number, { lengthBytes, littleEndian }: Layout): Uint8Array {
  const bytes = Uint8Array.from({ length: lengthBytes }, (_, i) => Math.floor(value / 256 ** i) % 256);
  return littleEndian ? bytes : bytes.reverse();
}

function wavHeader(format: Uint8Array, audioBytes: number): Uint8Array[] {
  const ascii = (text: string): Uint8Array => new TextEncoder().encode(text);
  const length = (value: number): Uint8Array => encodeInteger(value, LAYOUTS.wav);
  const padding = new Uint8Array(format.length % 2);
  const riffBytes = 20 + format.length + padding.length + audioBytes;
  const riff = [ascii('RIFF'), length(riffBytes), ascii('WAVEfmt '), length(format.length), format, padding];
  return [...riff, ascii('data'), length(audioBytes)];
}

function wavPieces(reader: Reader, { chunks }: ChunkedFile): Piece[] {
  const format = chunks.find(({ name }) => name === 'fmt ');
  if (!format) throw new Problem('audio_unreadable', "The WAV's header is damaged: it does not state a format.");
  const wavFormat = reader.bytes(format.start, Math.min(format.end - format.start, MAX_WAV_FORMAT_BYTES));
  const stream = `wav ${wavFormat.join()}`;
  return chunks
    .filter(({ name, start, end }) => name === 'data' && end > start)
    .map(({ start, end }) => ({ bytes: reader.file.slice(start, end), stream, wavFormat }));
}

/** An AIFF or CAF as it is, but with the true length of its audio. */
function withTrueLength(reader: Reader, start: number, { chunks, next }: ChunkedFile, layout: Layout): Piece {
  const audio = chunks.find(({ name }) => name === layout.audioChunk)!;
  const length = encodeInteger(audio.end - audio.start, layout);
  // AIFF states the whole file's length too.
  const form = layout === LAYOUTS.aiff ? [reader.bytes(start, 4), encodeInteger(next - start - 8, layout)] : [];
  const header = reader.file.slice(form.length ? start + 8 : start, audio.start - layout.lengthBytes);
  return { bytes: [...form, ...header, length, ...reader.file.slice(audio.start, next)] };
}

/** The file that begins at `start`, and where the next one does. */
function* readFile(reader: Reader, start: number): Steps<{ pieces: Piece[]; next: number }> {
  let container = containerAt(reader, start) ?? 'other';
  if (container === 'wav' || container === 'aiff' || container === 'caf') {
    const file = yield* readChunked(reader, start, LAYOUTS[container]);
    if (file) {
      const pieces =
        container === 'wav' ? wavPieces(reader, file) : [withTrueLength(reader, start, file, LAYOUTS[container])];
      return { pieces, next: file.next };
    }
    container = 'other';
  }
  const { end, next } = yield* container === 'flac' || container === 'amr' || container === 'other'
    ? searchedExtent(reader, start, { frames: container !== 'other' })
    : EXTENTS[container](reader, start);
  const hasTrailer = next - end <= TRAILER_BYTES;
  const piece: Piece = { bytes: reader.file.slice(start, hasTrailer && container === 'mp4' ? next : end) };
  if (container === 'frames') {
    piece.stream = frameAt(reader, start)!.format;
    piece.opens = opensFile(reader, start);
  }
  return { pieces: hasTrailer ? [piece] : [piece, { bytes: reader.file.slice(end, next) }], next };
}

function* readPieces(reader: Reader): Steps<Piece[]> {
  const all: Piece[] = [];
  for (let start = skipTags(reader, 0), files = 0; start < reader.size; ) {
    const { pieces, next } = yield* readFile(reader, start);
    files += Math.max(pieces.length, 1);
    if (files > MAX_AUDIO_PIECES)
      throw new Problem('audio_unreadable', `The recording is joined from more than ${MAX_AUDIO_PIECES} pieces.`);
    all.push(...pieces);
    start = skipTags(reader, next);
    yield;
  }
  return all;
}

/** Consecutive pieces in groups. `continues` says whether a piece belongs with the one before it. */
function groups(pieces: Piece[], continues: (piece: Piece, previous: Piece) => boolean): Piece[][] {
  const found: Piece[][] = [];
  for (const [index, piece] of pieces.entries()) {
    if (index > 0 && continues(piece, pieces[index - 1]!)) found.at(-1)!.push(piece);
    else found.push([piece]);
  }
  return found;
}

/**
 * Slices of one stream may be cut in the middle of a sample, and together they are whole. Otherwise a piece that
 * ends in the middle of one was cut short, and would put every later sample out of step.
 */
function splitAtCuts(run: Piece[]): Piece[][] {
  const format = run[0]!.wavFormat;
  const blockBytes = (format && format[12]! + 256 * format[13]!) || 1;
  if (sum(run.map(sizeOf)) % blockBytes === 0) return [run];
  return groups(run, (_, previous) => sizeOf(previous) % blockBytes === 0);
}

function toPart(run: Piece[]): Chunks {
  const format = run[0]!.wavFormat;
  const header = format ? wavHeader(format, sum(run.map(sizeOf))) : [];
  return new Chunks([...header, ...run.flatMap(({ bytes }) => bytes)]);
}

/** The files that the decoder is to read, in order. They are views of `file`. Most uploads give one. */
export function* splitIntoParts(file: Chunks): Steps<Chunks[]> {
  const reader = new Reader(file);
  const reading = readPieces(reader);
  let step = reading.next();
  for (let pausedAt = 0; !step.done; step = reading.next()) {
    if (reader.reads - pausedAt < READS_PER_STEP) continue;
    pausedAt = reader.reads;
    yield;
  }
  // Nothing but tags and zeros is no audio file, and the decoder says so.
  if (skipTags(reader, 0) === file.size) return [file];
  const runs = groups(
    step.value,
    (piece, previous) => !!piece.stream && piece.stream === previous.stream && !piece.opens,
  );
  const parts = runs.flatMap(splitAtCuts);
  if (parts.length > MAX_AUDIO_PARTS)
    throw new Problem('audio_unreadable', `The recording is joined from more than ${MAX_AUDIO_PARTS} takes.`);
  return parts.map(toPart);
}
