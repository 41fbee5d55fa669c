// Several channels of floats as one of 16-bit samples.

import { MAX_CHANNELS } from '../../shared/limits.ts';
import { argmax, sum } from '../numbers.ts';

/**
 * Each channel's weight in the mix is its covariance with the loudest channel. So a silent channel adds no noise, and
 * one in opposite phase is turned over instead of cancelling the voice.
 */
export class ChannelMoments {
  readonly #totals = new Float64Array(MAX_CHANNELS);
  readonly #products = new Float64Array(MAX_CHANNELS * MAX_CHANNELS);
  #channels = 0;
  #length = 0;
  #peak = 0;

  /** `block` has its channels interleaved. */
  add(block: Float32Array, channels: number, peak: number): void {
    this.#channels = channels;
    this.#length += block.length / channels;
    this.#peak = Math.max(this.#peak, peak);
    for (let a = 0; a < channels; a++) {
      for (let b = 0; b < channels; b++) {
        let total = 0;
        let product = 0;
        for (let i = 0; i < block.length; i += channels) {
          total += block[i + a]!;
          product += block[i + a]! * block[i + b]!;
        }
        this.#products[a * MAX_CHANNELS + b]! += product;
        if (a === b) this.#totals[a]! += total;
      }
    }
  }

  /** They also scale the floats to 16 bits. */
  weights(): Float64Array {
    const covariance = (a: number, b: number): number =>
      this.#products[a * MAX_CHANNELS + b]! - (this.#totals[a]! * this.#totals[b]!) / this.#length;
    const channels = Array.from({ length: this.#channels }, (_, channel) => channel);
    const loudest = argmax(channels.map((channel) => covariance(channel, channel)));
    const shares = channels.map((channel) => covariance(loudest, channel));
    // Lossy codecs overshoot full scale a little. A float file far above it was written on another scale.
    const scale = 32_768 / (this.#peak > 2 ? this.#peak : 1) / sum(shares.map(Math.abs));
    return Float64Array.from(shares, (share) => share * scale || 0);
  }
}

export function mix(block: Float32Array, weights: Float64Array, into: Int16Array): void {
  const channels = weights.length;
  for (let i = 0, at = 0; i < block.length; at++) {
    // Counted from the lowest sample, so that dropping the fraction rounds it.
    let mixed = 32_768.5;
    for (let channel = 0; channel < channels; channel++) mixed += weights[channel]! * block[i++]!;
    into[at] = (mixed > 65_535 ? 65_535 : mixed < 0 ? 0 : mixed | 0) - 32_768;
  }
}
