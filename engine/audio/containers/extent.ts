// Where a compressed file ends. MP4, Ogg and WebM may hold what looks like another file (FLAC's header, MP3's frames),
// so their outermost structure is followed as far as it is intact. Only past that is the next header searched for.

import { Problem } from '../../../shared/problem.ts';
import type { Steps } from '../../steps.ts';
import { frameAt, opensFile } from './frames.ts';
import { findHeader, isBoundary, type Search } from './headers.ts';
import type { Reader } from './reader.ts';

export interface Extent {
  /** The end of what the decoder will read as this file. */
  end: number;
  /** Where the next file starts. What lies between the two belongs to neither. */
  next: number;
}

/** The length of the element (a box, page or frame) at a place; 0 if none of this file's is there. */
type Measure = (position: number) => number;

const EBML_SEGMENT = 0x18538067;
const EBML_CLUSTER = 0x1f43b675;

const headerless = (container: string): Problem =>
  new Problem('audio_unreadable', `The ${container} holds a second recording that lacks its header.`);

/** Follows elements from `start`. `last` is where the final one begins, and `end` where it claims to end. */
function* walk(reader: Reader, start: number, measure: Measure): Steps<{ last: number; end: number }> {
  let last = start;
  let end = start;
  while (end < reader.size) {
    const length = measure(end);
    if (!length) break;
    last = end;
    end += length;
    yield;
  }
  return { last, end };
}

/** If nothing known follows the last element, it may have been cut short, and the next file may begin inside it. */
function* follow(reader: Reader, start: number, measure: Measure, search: Search): Steps<Extent> {
  const { last, end } = yield* walk(reader, start, measure);
  const next = end <= reader.size && isBoundary(reader, end) ? end : yield* findHeader(reader, last + 1, search);
  return { end: Math.min(end, next), next };
}

/** The track of an MP4's fragment (moof), and the time at which it starts. Undefined if it states none. */
function fragmentTime(reader: Reader, position: number): string | undefined {
  const head = reader.text(position, 128);
  const track = /tfhd.{4}(.{4})/s.exec(head);
  const time = /tfdt(?:\0.{7}|[^\0].{11})/s.exec(head);
  return track && time ? track[1] + time[0] : undefined;
}

export function* mp4Extent(reader: Reader, start: number): Steps<Extent> {
  let movies = 0;
  let firstTime: string | undefined;
  const measure: Measure = (position) => {
    const type = reader.text(position + 4, 4);
    if (!/^[ -~]{4}$/.test(type) || (position > start && isBoundary(reader, position))) return 0;
    const short = reader.integer(position, 4);
    const length = short === 1 ? reader.integer(position + 8, 8) : short;
    const time = type === 'moof' ? fragmentTime(reader, position) : undefined;
    const startsAgain = (type === 'moov' && ++movies > 1) || (time !== undefined && time === firstTime);
    firstTime ??= time;
    if (startsAgain && position + length <= reader.size) throw headerless('MP4');
    // A length of 0 means "to the end of the file". A box that runs past the end is believed only if it holds audio.
    if (type === 'mdat') return length >= 8 ? length : Infinity;
    return length >= 8 && position + length <= reader.size ? length : 0;
  };
  return yield* follow(reader, start, measure, { frames: false });
}

export function* oggExtent(reader: Reader, start: number): Steps<Extent> {
  // A file opens with one first page for each of its streams. A later one begins the next link of a chain.
  let opening = true;
  const streams = new Set<number>();
  const measure: Measure = (position) => {
    const header = reader.text(position, 27);
    if (header.length < 27 || !header.startsWith('OggS')) return 0;
    const isFirst = (header.charCodeAt(5) & 2) !== 0;
    if (isFirst && !opening) return 0;
    opening &&= isFirst;
    const stream = reader.integer(position + 14, 4);
    if (isFirst) streams.add(stream);
    else if (!streams.has(stream)) throw headerless('Ogg file');
    const segments = reader.bytes(position + 27, header.charCodeAt(26));
    return segments.reduce((length, bytes) => length + bytes, 27 + segments.length);
  };
  const { next } = yield* follow(reader, start, measure, { frames: true });
  // The decoder finds the next page after damage.
  return { end: next, next };
}

/** A browser's recorder states no length for the segment or its clusters, so those are searched. */
export function* webmExtent(reader: Reader, start: number): Steps<Extent> {
  const widthAt = (position: number): number => Math.clz32(reader.integer(position, 1)) - 23;
  const measure: Measure = (position) => {
    const idWidth = widthAt(position);
    const id = reader.integer(position, idWidth);
    const width = widthAt(position + idWidth);
    if (idWidth > 4 || width > 8 || id === EBML_CLUSTER || (position > start && isBoundary(reader, position))) return 0;
    const bytes = reader.bytes(position + idWidth, width);
    const length = bytes.reduce((value, byte, i) => value * 256 + (i ? byte : byte & (0xff >> width)), 0);
    const whole = idWidth + width + length;
    // A segment whose length cannot be believed is entered.
    return id === EBML_SEGMENT && !isBoundary(reader, position + whole) ? idWidth + width : whole;
  };
  const { last, end } = yield* walk(reader, start, measure);
  const isIntact = isBoundary(reader, end) || reader.integer(end, 4) === EBML_CLUSTER;
  const next = yield* findHeader(reader, isIntact ? end : last + 1, { frames: true });
  return { end: next, next };
}

/** A run of MP3 or ADTS frames in one format. */
export function* framesExtent(reader: Reader, start: number): Steps<Extent> {
  const format = frameAt(reader, start)?.format;
  const measure: Measure = (position) => {
    const frame = frameAt(reader, position);
    return frame && frame.format === format && (position === start || !opensFile(reader, position)) ? frame.length : 0;
  };
  return yield* follow(reader, start, measure, { frames: true });
}

/** For a file whose structure is not followed: it runs on to the next header. */
export function* searchedExtent(reader: Reader, start: number, search: Search): Steps<Extent> {
  const next = yield* findHeader(reader, start + 1, search);
  return { end: next, next };
}
