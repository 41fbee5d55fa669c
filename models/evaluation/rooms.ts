// Rooms and microphones that training never met. Training has noise-like reverberation, smooth equalisation and hard
// clipping; these have discrete echoes, sharp resonances, soft saturation, mains hum and an 8-bit companded line.

import { SAMPLE_RATE } from '../../shared/limits.ts';
import type { Random } from './random.ts';

/** Schroeder's reverberator: four feedback combs beside the direct sound. */
function room(dry: Float32Array, random: Random): Float32Array {
  const decaySeconds = random.between(0.25, 0.7);
  const wetness = random.between(0.12, 0.3);
  const out = dry.slice();
  for (let comb = 0; comb < 4; comb++) {
    const delay = Math.round(random.between(0.008, 0.045) * SAMPLE_RATE);
    const feedback = 10 ** ((-3 * delay) / SAMPLE_RATE / decaySeconds);
    const line = new Float32Array(dry.length);
    for (let i = delay; i < dry.length; i++) {
      line[i] = dry[i - delay]! + feedback * line[i - delay]!;
      out[i]! += wetness * Math.sqrt(1 - feedback ** 2) * line[i]!;
    }
  }
  return out;
}

/** A peaking biquad (Bristow-Johnson's). */
function resonate(input: Float32Array, hertz: number, gainDb: number, q: number): Float32Array {
  const gain = 10 ** (gainDb / 40);
  const angle = (2 * Math.PI * hertz) / SAMPLE_RATE;
  const alpha = Math.sin(angle) / (2 * q);
  const out = new Float32Array(input.length);
  for (let i = 2; i < input.length; i++) {
    const forward = (1 + alpha * gain) * input[i]! + (1 - alpha * gain) * input[i - 2]!;
    out[i] =
      (forward + 2 * Math.cos(angle) * (out[i - 1]! - input[i - 1]!) - (1 - alpha / gain) * out[i - 2]!) /
      (1 + alpha / gain);
  }
  return out;
}

export function inAnotherRoom(samples: Int16Array, random: Random): Int16Array {
  let sound = room(Float32Array.from(samples), random);
  for (let peak = 0; peak < 3; peak++)
    sound = resonate(sound, 300 * 2 ** random.between(0, 4.2), random.between(-12, 12), random.between(1.5, 5));
  const peak = sound.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
  const drive = random.between(1, 3);
  const hum = random.between(0.002, 0.015);
  const mains = random.pick([50, 60]);
  return Int16Array.from(sound, (value, i) => {
    const buzz = hum * (2 * (((i * mains) / SAMPLE_RATE) % 1) - 1);
    const saturated = Math.tanh((drive * value) / peak + buzz);
    const code = Math.round((127 * Math.log1p(255 * Math.abs(saturated))) / Math.log(256));
    return (Math.sign(saturated) * 20_000 * Math.expm1((code / 127) * Math.log(256))) / 255;
  });
}
