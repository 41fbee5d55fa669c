// How the start of a file is known, at a given place or by searching.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these patterns match bytes

import type { Steps } from '../../steps.ts';
import { Chunks } from '../chunks.ts';
import { frameAt, framesStartAt } from './frames.ts';
import { Reader } from './reader.ts';

/** Each is long enough that audio does not match it by chance. */
const SIGNATURES = {
  wav: /(?:RIFF|RF64|BW64).{4}WAVE[ -~]{4}/,
  aiff: /FORM.{4}AIF[FC][ -~]{4}/,
  caf: /caff\0\x01\0\0desc/,
  flac: /fLaC.\0\0\x22/,
  ogg: /OggS\0\x02\0{8}/,
  webm: /\x1a\x45\xdf\xa3.{4,48}?(?:webm|matroska)/,
  mp4: /\0\0\0.ftyp[ -~]{4}/,
  amr: /#!AMR\n[\x04\x0c\x14\x1c\x24\x2c\x34\x3c\x44\x7c]|#!AMR-WB\n/,
  // Big-endian WAV, and formats that are not decoded (AVI, WMA, AU, FLV, SILK), so that the upload is refused.
  other:
    /RIFX.{4}WAVE|RIFF.{4}AVI LIST|\x30\x26\xb2\x75.\x66\xcf\x11\xa6\xd9|\.snd\0\0\0.{5}\0\0\0|FLV\x01.\0\0\0\x09|#!SILK_V3/,
};
const LONGEST_SIGNATURE = 64;
const ID3 = /ID3[\x02-\x04]\0.[\0-\x7f]{4}/;
/** The first three bytes of an MP3 frame or of an ADTS frame. */
const FRAME = /\xff(?:[\xe2\xe3\xf2\xf3\xfa\xfb][^\0-\x0f\xf0-\xff]|[\xf0\xf1\xf8\xf9][^\xf0-\xff])/;

export type Container = keyof typeof SIGNATURES | 'frames';

const anyOf = (patterns: RegExp[], flags: string): RegExp =>
  new RegExp(patterns.map((pattern) => pattern.source).join('|'), flags);
const AT_START = Object.entries(SIGNATURES).map(
  ([name, { source }]) => [name as Container, new RegExp(`^(?:${source})`, 's')] as const,
);
const ID3_AT_START = new RegExp(`^${ID3.source}`, 's');
const HEADERS = anyOf(Object.values(SIGNATURES), 'gs');
const HEADERS_AND_FRAMES = anyOf([HEADERS, ID3, FRAME], 'gs');
const WINDOW_BYTES = 4096;
/** "WAVE" stands this far into a WAV. */
const WAVE_OFFSET = 8;
const [W, A] = [0x57, 0x41];

/** The container that starts exactly here. */
export function containerAt(reader: Reader, position: number): Container | undefined {
  const head = reader.text(position, LONGEST_SIGNATURE);
  if (head.startsWith('\xff')) return framesStartAt(reader, position) ? 'frames' : undefined;
  return AT_START.find(([, signature]) => signature.test(head))?.[0];
}

/** Whether a file's first bytes are those of a recording. It may still be one that cannot be decoded. */
export function beginsAsRecording(head: Uint8Array): boolean {
  const reader = new Reader(new Chunks([head]));
  return ID3_AT_START.test(reader.text(0, 10)) || !!frameAt(reader, 0) || containerAt(reader, 0) !== undefined;
}

function tagLength(reader: Reader, position: number): number {
  const head = reader.text(position, 10);
  if (ID3_AT_START.test(head)) {
    const footer = head.charCodeAt(5) & 0x10 ? 10 : 0;
    return 10 + reader.bytes(position + 6, 4).reduce((length, byte) => length * 128 + byte, 0) + footer;
  }
  if (head.startsWith('APETAGEX')) {
    const isHeader = reader.integer(position + 23, 1) & 0x20;
    return 32 + (isHeader ? reader.integer(position + 12, 4, true) : 0);
  }
  if (head.startsWith('TAG')) return head[3] === '+' ? 227 : 128;
  return 0;
}

function zerosAt(reader: Reader, position: number): number {
  const bytes = reader.bytes(position, reader.integer(position, 4) === 0 ? WINDOW_BYTES : 4);
  let count = 0;
  while (bytes[count] === 0) count++;
  // An MP4 begins with three zeros, which must not be passed over, here or across two reads.
  if (count === WINDOW_BYTES) return count - 3;
  return count >= 3 && containerAt(reader, position + count - 3) === 'mp4' ? count - 3 : count;
}

/** The first place from `start` on that is not in an ID3 or APE tag, or in padding of zeros. */
export function skipTags(reader: Reader, start: number): number {
  let position = start;
  while (position < reader.size) {
    const length = reader.integer(position, 1) === 0 ? zerosAt(reader, position) : tagLength(reader, position);
    if (!length || position + length > reader.size) break;
    position += length;
  }
  return position;
}

/** Whether one file can end here: only tags lie between this place and the next file, or the end. */
export function isBoundary(reader: Reader, position: number): boolean {
  const next = skipTags(reader, position);
  return next === reader.size || containerAt(reader, next) !== undefined;
}

export interface Search {
  /** Whether to look for MP3 and ADTS too. Not in a file that may hold such frames as its own audio. */
  frames: boolean;
  /** The end of the file by default. */
  end?: number;
}

/** Where the next file starts, from `start` on, or `end` if none does. */
export function* findHeader(reader: Reader, start: number, { frames, end = reader.size }: Search): Steps<number> {
  const pattern = frames ? HEADERS_AND_FRAMES : HEADERS;
  for (let offset = start; offset < end; offset += WINDOW_BYTES) {
    const width = Math.min(WINDOW_BYTES, end - offset);
    const text = reader.text(offset, width + LONGEST_SIGNATURE);
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match && match.index < width; match = pattern.exec(text)) {
      const position = offset + match.index;
      const isFrame = match[0].startsWith('\xff');
      if (isFrame ? framesStartAt(reader, position) : isBoundary(reader, position)) return position;
      pattern.lastIndex = match.index + 1;
    }
    yield;
  }
  return end;
}

/** The same for a WAV alone. Every WAV's samples are searched for one, so this looks for a single letter, which is quicker. */
export function* findWav(reader: Reader, start: number, end: number): Steps<number> {
  for (let offset = start; offset < end; offset += WINDOW_BYTES) {
    const bytes = reader.bytes(offset + WAVE_OFFSET, Math.min(WINDOW_BYTES, end - offset) + 1);
    for (let at = bytes.indexOf(W); at >= 0; at = bytes.indexOf(W, at + 1))
      if (bytes[at + 1] === A && containerAt(reader, offset + at) === 'wav') return offset + at;
    yield;
  }
  return end;
}
