// A stream's audio: 16-bit little-endian mono samples. With this header they are the file that an upload would send.

import { MAX_AUDIO_BYTES, MAX_AUDIO_SECONDS } from './limits.ts';

export const PCM_FORMAT = 'wav/pcm_s16le';
export const WAV_HEADER_BYTES = 44;

export function wavHeader(sampleRate: number, audioBytes: number): Uint8Array<ArrayBuffer> {
  const header = Uint8Array.from('RIFF....WAVEfmt ....................data....', (letter) => letter.charCodeAt(0));
  const fields = new DataView(header.buffer);
  fields.setUint32(4, WAV_HEADER_BYTES - 8 + audioBytes, true);
  fields.setUint32(16, 16, true); // the length of the format
  fields.setUint16(20, 1, true); // PCM
  fields.setUint16(22, 1, true); // channels
  fields.setUint32(24, sampleRate, true);
  fields.setUint32(28, 2 * sampleRate, true); // bytes a second
  fields.setUint16(32, 2, true); // bytes a sample
  fields.setUint16(34, 16, true); // bits a sample
  fields.setUint32(40, audioBytes, true);
  return header;
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array<ArrayBuffer> {
  return new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength);
}

/** The most that an upload could hold, by each of its limits. */
export function mostSamples(sampleRate: number): { byLength: number; bySize: number } {
  return { byLength: MAX_AUDIO_SECONDS * sampleRate, bySize: (MAX_AUDIO_BYTES - WAV_HEADER_BYTES) / 2 };
}

/** Floats would be taken for near silence, and bytes for noise, so neither is let through. */
export function requireSamples(samples: Int16Array): void {
  if (Object.prototype.toString.call(samples) !== '[object Int16Array]')
    throw new TypeError('"write" takes an Int16Array of mono samples.');
}

/** A stream is heard in steps of this much audio. Shorter steps would show a word sooner, and cost more. */
export const STEP_SECONDS = 0.7;

export function stepSamples(sampleRate: number): number {
  return Math.round(STEP_SECONDS * sampleRate);
}
