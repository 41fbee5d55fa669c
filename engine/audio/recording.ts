// Any recording as 16 kHz mono. Its format comes from its bytes alone.

import { MAX_AUDIO_SECONDS, SAMPLE_RATE } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import { argmax, sum } from '../numbers.ts';
import type { Chunks } from './chunks.ts';
import { Decoder } from './ffmpeg/decoder.ts';

/** Encoders pad a recording by a few frames, which must not turn five minutes into too long. */
const MAX_SAMPLES = (MAX_AUDIO_SECONDS + 0.2) * SAMPLE_RATE;
/** Float samples beyond this are damage, not loudness. */
const LOUDEST = 2 ** 32;

/** This many decoded values, half a minute of mono, are kept from the first pass. More are decoded again. */
const KEPT_VALUES = 500_000;

export interface Recording {
  samples: Int16Array;
  format: string;
}

interface Survey {
  format: string;
  length: number;
  weights: Float64Array;
  kept: Float32Array[] | null;
}

/** Told the length in seconds before memory is taken for it. It gives a promise only if that must wait. */
export type Admit = (seconds: number) => Promise<void> | undefined;

/** Some clients put a WAV header of their own in front of a whole WAV file. */
function startOfRecording(file: Chunks): number {
  const head = new Uint8Array(128);
  file.read(head, 0);
  return /^(RIFF.{4}WAVE.*?data.{4})RIFF.{4}WAVE/s.exec(String.fromCharCode(...head))?.[1]?.length ?? 0;
}

/** Silences what is no number, and returns the peak of the rest. */
function clean(block: Float32Array): number {
  let peak = 0;
  for (let i = 0; i < block.length; i++) {
    const size = Math.abs(block[i]!);
    if (size <= peak) continue;
    if (size < LOUDEST) peak = size;
    else block[i] = 0;
  }
  return peak;
}

function* blocks(decoder: Decoder): Generator<Float32Array> {
  let samples = 0;
  for (let block = decoder.next(); block; block = decoder.next()) {
    samples += block.length / decoder.channels;
    if (samples > MAX_SAMPLES) {
      throw new Problem('audio_too_long', `The recording is longer than ${MAX_AUDIO_SECONDS / 60} minutes.`);
    }
    yield block;
  }
}

/** Adds each channel's values to its total, and their products with each other channel's. */
function addMoments(block: Float32Array, channels: number, totals: Float64Array, products: Float64Array): void {
  for (let a = 0; a < channels; a++) {
    for (let b = 0; b < channels; b++) {
      let total = 0;
      let product = 0;
      for (let i = 0; i < block.length; i += channels) {
        total += block[i + a]!;
        product += block[i + a]! * block[i + b]!;
      }
      products[a * 8 + b]! += product;
      if (a === b) totals[a]! += total;
    }
  }
}

function mix(block: Float32Array, weights: Float64Array, into: Int16Array): void {
  const channels = weights.length;
  for (let i = 0, at = 0; i < block.length; at++) {
    // Counted from the lowest sample, so that dropping the fraction rounds it.
    let mixed = 32_768.5;
    for (let channel = 0; channel < channels; channel++) mixed += weights[channel]! * block[i++]!;
    into[at] = (mixed > 65_535 ? 65_535 : mixed < 0 ? 0 : mixed | 0) - 32_768;
  }
}

/**
 * A first pass, for the length and for each channel's weight in the mix: its covariance with the loudest channel.
 * So a silent channel adds no noise, and one in opposite phase is turned over instead of cancelling the voice.
 */
function survey(module: WebAssembly.Module, file: Chunks, offset: number): Survey {
  const decoder = new Decoder(module, file, offset);
  const totals = new Float64Array(8);
  const products = new Float64Array(64);
  let [length, peak] = [0, 0];
  let kept: Survey['kept'] = [];
  for (const block of blocks(decoder)) {
    const { channels } = decoder;
    peak = Math.max(peak, clean(block));
    if (length * channels > KEPT_VALUES) kept = null;
    kept?.push(block.slice());
    addMoments(block, channels, totals, products);
    length += block.length / channels;
  }
  const covariance = (a: number, b: number): number => products[a * 8 + b]! - (totals[a]! * totals[b]!) / length;
  const channels = Array.from({ length: decoder.channels }, (_, channel) => channel);
  const loudest = argmax(channels.map((channel) => covariance(channel, channel)));
  const shares = channels.map((channel) => covariance(loudest, channel));
  // Lossy codecs overshoot full scale a little. A float file far above it was written on another scale.
  const scale = 32_768 / (peak > 2 ? peak : 1) / sum(shares.map(Math.abs));
  return { format: decoder.format, length, weights: Float64Array.from(shares, (share) => share * scale || 0), kept };
}

export async function decodeRecording(module: WebAssembly.Module, file: Chunks, admit?: Admit): Promise<Recording> {
  if (file.size === 0) throw new Problem('audio_empty', 'The audio file is empty.');
  const offset = startOfRecording(file);
  const surveyed = survey(module, file, offset);
  const { format, length, weights } = surveyed;
  if (length === 0) throw new Problem('audio_empty', 'The file has a header, but no audio that could be decoded.');
  const waiting = admit?.(length / SAMPLE_RATE);
  // A whole exam hall may be waiting, so none holds a decoder or its output meanwhile.
  if (waiting) surveyed.kept = null;
  await waiting;

  const samples = new Int16Array(length);
  let at = 0;
  for (const block of surveyed.kept ?? blocks(new Decoder(module, file, offset))) {
    if (!surveyed.kept) clean(block);
    mix(block, weights, samples.subarray(at));
    at += block.length / weights.length;
  }
  return { samples, format };
}
