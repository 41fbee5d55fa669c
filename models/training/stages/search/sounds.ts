// Audio that is made from recordings, or from nothing, for the match model to accept or refuse.

import wavefile from 'wavefile';
import { SAMPLE_RATE } from '../../../../shared/limits.ts';
import type { Random } from '../../../evaluation/random.ts';

/** A WAV file whose header gives `factor` times the true rate. */
export function withWrongRate(samples: Int16Array, factor: number): Uint8Array {
  const file = new wavefile.WaveFile();
  file.fromScratch(1, Math.round(SAMPLE_RATE * factor), '16', samples);
  return file.toBuffer();
}

export function withNoise(samples: Int16Array, noise: Int16Array, snrDb: number): Int16Array {
  const power = (sound: Int16Array): number => sound.reduce((total, value) => total + value * value, 1) / sound.length;
  const gain = Math.sqrt(power(samples) / power(noise) / 10 ** (snrDb / 10));
  return samples.map((value, at) =>
    Math.max(-32_768, Math.min(32_767, (value + gain * noise[at % noise.length]!) / 2)),
  );
}

export function hiss(length: number, random: Random): Int16Array {
  return Int16Array.from({ length }, () => random.between(-8000, 8000));
}

/** Four one-pole filters take away what is above `hertz`, as a mumble or a covered microphone does. */
export function muffled(samples: Int16Array, hertz: number): Int16Array {
  const step = 1 - Math.exp((-2 * Math.PI * hertz) / SAMPLE_RATE);
  const poles = [0, 0, 0, 0];
  return samples.map((value) =>
    poles.reduce((input, held, at) => {
      poles[at] = held + step * (input - held);
      return poles[at];
    }, value),
  );
}

/** Up to four seconds of notes or chords, on an instrument of random timbre, vibrato and decay. */
export function tune(random: Random): Int16Array {
  const samples = new Int16Array(Math.round(random.between(1, 4) * SAMPLE_RATE));
  const slope = random.between(0.5, 2);
  const harmonics = Array.from(
    { length: 2 + random.below(12) },
    (_, index) => random.between(0.2, 1) / (index + 1) ** slope,
  );
  const chord = random.pick([[1], [1], [1, 1.26, 1.5]]);
  const keynote = random.between(100, 330);
  const vibrato = random.pick([0, 0.5, 1.5]);
  const decay = random.pick([0, 3, 8]);
  const rest = random.pick([0, 0, 0.1, 0.2]) * SAMPLE_RATE;
  for (let start = 0; start < samples.length; ) {
    const length = Math.round(random.between(0.12, 0.5) * SAMPLE_RATE);
    const hertz = keynote * 2 ** (random.pick([0, 2, 4, 5, 7, 9, 12]) / 12);
    for (let at = 0; at < length && start + at < samples.length; at++) {
      const seconds = at / SAMPLE_RATE;
      const phase = 2 * Math.PI * hertz * seconds + vibrato * Math.sin(2 * Math.PI * 5.5 * seconds);
      let value = 0;
      for (const ratio of chord)
        for (let index = 0; index < harmonics.length; index++)
          value += harmonics[index]! * Math.sin((index + 1) * ratio * phase);
      samples[start + at] = (5000 / chord.length) * Math.exp(-decay * seconds) * value;
    }
    start += length + rest;
  }
  return samples;
}
