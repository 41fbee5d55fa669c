// MP3 and ADTS have no file header: they are frames, one after another, and each frame's header gives its length.

import type { Reader } from './reader.ts';

export interface Frame {
  length: number;
  /** The same for frames of one codec, sample rate and number of channels. */
  format: string;
}

/** MPEG audio layer III, by ISO/IEC 11172-3 and 13818-3. */
const MPEG1_KBPS = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG2_KBPS = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const MPEG1_RATES = [44_100, 48_000, 32_000];
/** By the header's version bits: MPEG 2.5, none, MPEG 2 and MPEG 1. */
const RATE_DIVISORS = [4, 0, 2, 1];
const ADTS_HEADER_BYTES = 7;
/** Two bytes of any audio may look like a frame's first two. This many frames in a row are no accident. */
const CONVINCING_FRAMES = 8;

function mp3Frame(header: Uint8Array): Frame | undefined {
  const divisor = RATE_DIVISORS[(header[1]! >> 3) & 3];
  const kbps = (divisor === 1 ? MPEG1_KBPS : MPEG2_KBPS)[header[2]! >> 4];
  const fullRate = MPEG1_RATES[(header[2]! >> 2) & 3];
  if (!divisor || !kbps || !fullRate) return undefined;
  const rate = fullRate / divisor;
  const padding = (header[2]! >> 1) & 1;
  const mono = header[3]! >> 6 === 3;
  return {
    length: Math.floor(((divisor === 1 ? 144_000 : 72_000) * kbps) / rate) + padding,
    format: `${rate} ${mono}`,
  };
}

function adtsFrame(header: Uint8Array): Frame | undefined {
  const length = ((header[3]! & 3) << 11) | (header[4]! << 3) | (header[5]! >> 5);
  const rateIndex = (header[2]! >> 2) & 15;
  if (length <= ADTS_HEADER_BYTES || rateIndex > 12) return undefined;
  return { length, format: `adts ${header[2]! & 0xfd} ${header[3]! >> 6}` };
}

export function frameAt(reader: Reader, position: number): Frame | undefined {
  const header = reader.bytes(position, ADTS_HEADER_BYTES);
  if (header.length < ADTS_HEADER_BYTES || header[0] !== 0xff) return undefined;
  if ((header[1]! & 0xf6) === 0xf0) return adtsFrame(header);
  return (header[1]! & 0xe6) === 0xe2 ? mp3Frame(header) : undefined;
}

/** Whether an MP3 frame is the silent one with which an encoder opens a file, to state its length and padding. */
export function opensFile(reader: Reader, position: number): boolean {
  return /^.{13,38}(Xing|Info|VBRI)/s.test(reader.text(position, 42));
}

/** Frames that are all alike do not count: a steady tone in PCM can repeat a header's bytes at just the right distance. */
export function framesStartAt(reader: Reader, start: number): boolean {
  const positions: number[] = [];
  let format: string | undefined;
  for (let position = start; positions.length < CONVINCING_FRAMES && position !== reader.size; ) {
    const frame = frameAt(reader, position);
    format ??= frame?.format;
    if (!frame || frame.format !== format) return false;
    positions.push(position);
    position += frame.length;
  }
  const whole = positions.slice(0, -1);
  return positions.length === CONVINCING_FRAMES && new Set(whole.map((at) => reader.text(at, 64))).size > 1;
}
