// Everything that is measured for each 20 ms frame, before the prompt comes into it.

import { CLASSES, SILENCE } from '../../shared/phones.ts';
import {
  BANDS,
  bandCentreHertz,
  clippedShare,
  frameCount,
  logMel,
  melPower,
  pitchTrack,
  speechLevel,
  stepLevels,
} from '../audio/features.ts';
import { soundingFrames } from '../audio/silence.ts';
import { type Window, windows } from '../inference.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { Steps } from '../steps.ts';
import { EMBEDDING, type Encoder, type Encoding, WINDOW_FRAMES } from './encoder.ts';

/** The acoustic model reads 0.6 s on each side of a cut. */
const CONTEXT_FRAMES = 30;
/** The log posteriors of a frame that was too quiet to need the model. */
const SILENT = new Float32Array(CLASSES).fill(-10).fill(0, SILENCE);

/** Each band's share of the power from 300 to 4,000 Hz, where speech is: rumble and hiss do not count as noise. */
const SPEECH_BAND_WEIGHTS = Array.from({ length: BANDS }, (_, band) => {
  const hertz = bandCentreHertz(band);
  return hertz > 300 && hertz < 4000 ? hertz - bandCentreHertz(band - 1) : 0;
});

export interface Hearing extends Encoding {
  frames: number;
  pitchHertz: Float32Array;
  /** In the speech band, on a scale of the recording's own. */
  power: Float32Array;
  /** [BANDS]: power summed over the recording. */
  spectrum: Float32Array;
  speechLevel: number;
  clippedShare: number;
}

function measurePower(hearing: Hearing, features: Float32Array, { start, end, keepStart, keepEnd }: Window): void {
  for (let band = 0; band < BANDS; band++) {
    for (let frame = keepStart; frame < keepEnd; frame++) {
      const power = melPower(features[2 * (band * (end - start) + frame - start)]!);
      hearing.spectrum[band]! += power;
      hearing.power[frame]! += power * SPEECH_BAND_WEIGHTS[band]!;
    }
  }
}

/** The features of some of a window's frames, side by side. */
function select(features: Float32Array, { start, end }: Window, frames: readonly number[]): Float32Array {
  if (frames.length === end - start) return features;
  const selected = new Float32Array(BANDS * 2 * frames.length);
  for (let band = 0, to = 0; band < BANDS; band++) {
    for (const frame of frames) {
      const from = 2 * (band * (end - start) + frame - start);
      selected[to++] = features[from]!;
      selected[to++] = features[from + 1]!;
    }
  }
  return selected;
}

export function* hear(samples: Int16Array, kernels: Kernels, encoder: Encoder): Steps<Hearing> {
  const frames = frameCount(samples);
  const levels = stepLevels(kernels, samples);
  const hearing: Hearing = {
    frames,
    posteriors: new Float32Array(frames * CLASSES),
    stress: new Float32Array(frames),
    embeddings: new Float32Array(frames * EMBEDDING),
    pitchHertz: new Float32Array(frames),
    power: new Float32Array(frames),
    spectrum: new Float32Array(BANDS),
    speechLevel: speechLevel(levels),
    clippedShare: clippedShare(samples),
  };
  const sounding = soundingFrames(levels, hearing.speechLevel);
  for (let frame = 0; frame < frames; frame++) hearing.posteriors.set(SILENT, frame * CLASSES);
  for (const window of windows(frames, WINDOW_FRAMES, CONTEXT_FRAMES)) {
    const { start, end, keepStart, keepEnd } = window;
    yield;
    const features = logMel(kernels, samples, start, end, hearing.speechLevel);
    measurePower(hearing, features, window);
    hearing.pitchHertz.set(pitchTrack(kernels, samples, keepStart, keepEnd, hearing.speechLevel), keepStart);
    const heard = Array.from({ length: end - start }, (_, i) => start + i).filter((frame) => sounding[frame]);
    if (heard.length === 0) continue;
    const { posteriors, stress, embeddings } = encoder.encode(select(features, window, heard));
    heard.forEach((frame, row) => {
      if (frame < keepStart || frame >= keepEnd) return;
      hearing.posteriors.set(posteriors.subarray(row * CLASSES, (row + 1) * CLASSES), frame * CLASSES);
      hearing.stress[frame] = stress[row]!;
      hearing.embeddings.set(embeddings.subarray(row * EMBEDDING, (row + 1) * EMBEDDING), frame * EMBEDDING);
    });
  }
  return hearing;
}

/** The frames in which some phone is likelier than silence. */
export function speechFrames({ frames, posteriors }: Hearing): number[] {
  return Array.from({ length: frames }, (_, frame) => frame).filter(
    (frame) => posteriors[frame * CLASSES + SILENCE]! < -Math.LN2,
  );
}
