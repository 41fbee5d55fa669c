// Recordings made from others, as 16 kHz samples.

import { sum } from '../../engine/numbers.ts';
import { SAMPLE_RATE } from '../../shared/limits.ts';
import type { Random } from './random.ts';

const GRAIN = 512;
const QUIET_SHARE = 0.05;
const FADE = SAMPLE_RATE / 100;
/** A word that is cut out of a sentence keeps this much on each side, and gets this much background. */
const CUT_MARGIN_SECONDS = 0.02;
const CUT_PADDING_SECONDS = 0.3;

const toSamples = (seconds: number): number => Math.round(seconds * SAMPLE_RATE);

export function joined(pieces: readonly Int16Array[]): Int16Array {
  const whole = new Int16Array(sum(pieces.map(({ length }) => length)));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

export function digitalSilence(seconds: number): Int16Array {
  return new Int16Array(toSamples(seconds));
}

/** The recording's own background: 32 ms grains from its quietest twentieth, overlapped at equal power. */
export function roomNoise(samples: Int16Array, seconds: number, random: Random): Int16Array {
  const grains = Array.from({ length: Math.floor(samples.length / GRAIN) }, (_, index) => {
    const grain = samples.subarray(index * GRAIN, (index + 1) * GRAIN);
    return { grain, energy: grain.reduce((total, value) => total + value * value, 0) };
  })
    .filter(({ energy }) => energy > 0)
    .sort((a, b) => a.energy - b.energy);
  const quiet = grains.slice(0, Math.ceil(grains.length * QUIET_SHARE));
  const noise = new Float32Array(toSamples(seconds));
  for (let start = -GRAIN / 2; quiet.length && start < noise.length; start += GRAIN / 2) {
    const { grain } = random.pick(quiet);
    const sign = random.pick([1, -1]);
    for (let i = Math.max(0, -start); i < Math.min(GRAIN, noise.length - start); i++)
      noise[start + i]! += sign * grain[i]! * Math.sin((Math.PI * (i + 0.5)) / GRAIN);
  }
  return Int16Array.from(noise, Math.round);
}

/** A stretch, faded over 10 ms at each end so that the cuts do not click. */
export function excerpt(samples: Int16Array, startSeconds: number, endSeconds: number): Int16Array {
  const stretch = samples.subarray(Math.max(0, toSamples(startSeconds)), toSamples(endSeconds));
  return stretch.map((value, i) => Math.round(value * Math.min(1, (i + 1) / FADE, (stretch.length - i) / FADE)));
}

/** A word out of a sentence, as if it had been said alone in the same room. */
export function cutOutWord(
  samples: Int16Array,
  { start, end }: { start: number; end: number },
  random: Random,
): Int16Array {
  const padding = (): Int16Array => roomNoise(samples, CUT_PADDING_SECONDS, random);
  return joined([padding(), excerpt(samples, start - CUT_MARGIN_SECONDS, end + CUT_MARGIN_SECONDS), padding()]);
}

/** The recording with a pause put in at each of these times, in order. */
export function withPauses(samples: Int16Array, times: readonly number[], pause: () => Int16Array): Int16Array {
  const ends = [...times, samples.length / SAMPLE_RATE];
  return joined(
    ends.flatMap((end, index) => [...(index ? [pause()] : []), excerpt(samples, times[index - 1] ?? 0, end)]),
  );
}
