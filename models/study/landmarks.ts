// Yoon et al. (2010) describe a phone by a few 10 ms steps, its landmarks: the middle three of a vowel, and three each
// at the start, middle and end of a consonant. A step has 41 values: 12 PLP cepstra and the log energy, their deltas
//
//   d_t = sum over k = 1, 2 of k (x_(t+k) - x_(t-k)) / 10
//
// and the deltas of those, then F1 and F2 in kilohertz. The steps of a short phone overlap, and reach its neighbours.

import type { AlignedPhone } from '../../engine/artifacts.ts';
import { formantsAt, plpTrack } from '../../engine/audio/features.ts';
import { type Kernels, PLP_VALUES } from '../../engine/kernels/kernels.ts';
import { isVowel } from '../../shared/phones.ts';

const STEP_VALUES = 3 * PLP_VALUES + 2;
/** A vowel fills the first third, and leaves zeros. */
export const LANDMARK_VALUES = 9 * STEP_VALUES;

type Track = (step: number) => number;

function delta(track: Track): Track {
  return (step) => (track(step + 1) - track(step - 1) + 2 * (track(step + 2) - track(step - 2))) / 10;
}

export class Landmarks {
  readonly #tracks: Track[];
  readonly #formants: (step: number) => Float32Array;

  /** The mean over the `speech` frames is taken off, and with it the microphone and the level. */
  constructor(kernels: Kernels, samples: Int16Array, speech: readonly number[]) {
    const plp = plpTrack(kernels, samples);
    const within = (step: number): number => Math.min(Math.max(step, 0), plp.length / PLP_VALUES - 1);
    const plain = Array.from({ length: PLP_VALUES }, (_, column): Track => {
      const usual = speech.reduce((total, frame) => total + plp[2 * frame * PLP_VALUES + column]!, 0) / speech.length;
      return (step) => plp[within(step) * PLP_VALUES + column]! - usual;
    });
    this.#tracks = [...plain, ...plain.map(delta), ...plain.map(delta).map(delta)];
    this.#formants = (step) => formantsAt(kernels, samples, within(step));
  }

  of({ phone, startFrame, endFrame }: AlignedPhone): Float32Array {
    const middle = startFrame + endFrame;
    const steps = (isVowel(phone) ? [middle] : [2 * startFrame, middle, 2 * endFrame - 1]).flatMap((step) => [
      step - 1,
      step,
      step + 1,
    ]);
    const values = new Float32Array(LANDMARK_VALUES);
    values.set(
      steps.flatMap((step) => [
        ...this.#tracks.map((track) => track(step)),
        ...this.#formants(step).map((hertz) => hertz / 1000),
      ]),
    );
    return values;
  }
}
