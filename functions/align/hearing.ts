// Everything that is measured for each 20 ms frame, before the prompt comes into it.

import { type RunModel, windows } from '../../shared/inference.ts';
import { CLASSES, SILENCE } from '../../shared/phones.ts';
import { BANDS, bandCentreHertz, frameCount, logMel, melPower, pitchTrack, speechLevel } from './features.ts';
import type { Kernels } from './kernels.ts';

export const EMBEDDING = 96;
/** 6.4 s at most, so that the model's memory does not grow with the recording, with 0.6 s of context at each cut. */
const WINDOW_FRAMES = 320;
const CONTEXT_FRAMES = 30;

/** Each band's share of the power from 300 to 4,000 Hz, where speech is: rumble and hiss do not count as noise. */
const SPEECH_BAND_WEIGHTS = Array.from({ length: BANDS }, (_, band) => {
  const hertz = bandCentreHertz(band);
  return hertz > 300 && hertz < 4000 ? hertz - bandCentreHertz(band - 1) : 0;
});

export interface Hearing {
  frames: number;
  /** [frames][CLASSES], natural logs. */
  posteriors: Float32Array;
  /** The log odds that the frame lies in a stressed vowel. */
  stress: Float32Array;
  /** [frames][EMBEDDING]. */
  embeddings: Float32Array;
  pitchHertz: Float32Array;
  /** In the speech band, on a scale of the recording's own. */
  power: Float32Array;
  /** [BANDS]: power summed over the recording. */
  spectrum: Float32Array;
  speechLevel: number;
}

export async function hear(samples: Int16Array, kernels: Kernels, acoustic: RunModel): Promise<Hearing> {
  const frames = frameCount(samples);
  const hearing: Hearing = {
    frames,
    posteriors: new Float32Array(frames * CLASSES),
    stress: new Float32Array(frames),
    embeddings: new Float32Array(frames * EMBEDDING),
    pitchHertz: new Float32Array(frames),
    power: new Float32Array(frames),
    spectrum: new Float32Array(BANDS),
    speechLevel: speechLevel(kernels, samples),
  };
  for (const { start, end, keepStart, keepEnd } of windows(frames, WINDOW_FRAMES, CONTEXT_FRAMES)) {
    const steps = 2 * (end - start);
    const features = logMel(kernels, samples, start, end, hearing.speechLevel);
    for (let band = 0; band < BANDS; band++) {
      for (let frame = keepStart; frame < keepEnd; frame++) {
        const power = melPower(features[band * steps + 2 * (frame - start)]!);
        hearing.spectrum[band]! += power;
        hearing.power[frame]! += power * SPEECH_BAND_WEIGHTS[band]!;
      }
    }
    hearing.pitchHertz.set(pitchTrack(kernels, samples, keepStart, keepEnd, hearing.speechLevel), keepStart);
    const outputs = await acoustic({ features: { data: features, dims: [1, BANDS, steps] } });
    for (const [name, width] of [
      ['posteriors', CLASSES],
      ['stress', 1],
      ['embeddings', EMBEDDING],
    ] as const) {
      hearing[name].set(
        outputs[name]!.subarray((keepStart - start) * width, (keepEnd - start) * width),
        keepStart * width,
      );
    }
  }
  return hearing;
}

/** The frames in which some phone is likelier than silence. */
export function speechFrames({ frames, posteriors }: Hearing): number[] {
  return Array.from({ length: frames }, (_, frame) => frame).filter(
    (frame) => posteriors[frame * CLASSES + SILENCE]! < -Math.LN2,
  );
}
