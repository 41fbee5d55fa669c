// Recordings built byte by byte, because the odd ones are what no library would write.

import { Random } from '../../models/evaluation/random.ts';

export function join(...pieces) {
  const whole = new pieces[0].constructor(pieces.reduce((length, piece) => length + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
const ascii = (text) => new TextEncoder().encode(text);

export function chunk(name, body, length = body.length) {
  return join(ascii(name), bytesOf(Uint32Array.of(length)), body, new Uint8Array(body.length % 2));
}

/** `length` overrides both the RIFF and the data length; `extension` follows the 16 bytes of `fmt`. */
export function wav(samples, { rate = 16_000, channels = 1, code = 1, bits, length, extension, before = [] } = {}) {
  const width = bits ? bits / 8 : samples.BYTES_PER_ELEMENT;
  const format = join(
    bytesOf(Uint16Array.of(code, channels)),
    bytesOf(Uint32Array.of(rate, rate * channels * width)),
    bytesOf(Uint16Array.of(channels * width, width * 8)),
    extension ?? new Uint8Array(),
  );
  const body = join(ascii('WAVE'), chunk('fmt ', format), ...before, chunk('data', bytesOf(samples), length));
  return chunk('RIFF', body, length);
}

export function silence(seconds) {
  return new Int16Array(Math.round(seconds * 16_000));
}

export function noise(seconds, peak) {
  const random = new Random(1);
  return silence(seconds).map(() => random.between(-peak, peak));
}

export function cut(samples, start, end = Infinity) {
  return samples.slice(Math.round(start * 16_000), Math.min(Math.round(end * 16_000), samples.length));
}

export function stereo(left, right) {
  return Int16Array.from({ length: 2 * left.length }, (_, i) => (i % 2 ? right : left)[i >> 1]);
}

/** By a windowed sinc, to a higher rate. */
export function upsample(samples, rate) {
  return Int16Array.from({ length: Math.floor((samples.length * rate) / 16_000) }, (_, i) => {
    const at = (i * 16_000) / rate;
    let value = 0;
    for (let k = Math.ceil(at - 12); k < at + 12; k++) {
      const x = Math.PI * (k - at);
      value += (samples[k] ?? 0) * (x ? Math.sin(x) / x : 1) * Math.cos(x / 24) ** 2;
    }
    return value;
  });
}
