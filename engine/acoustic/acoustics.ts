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
import { findWindows, type LevelledWindow } from '../audio/windows.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { Steps } from '../steps.ts';
import { type Encoder, type Encoding, emptyEncoding } from './encoder.ts';

/** The log posteriors of a frame in a pause, which the acoustic model does not read. */
const SILENT = new Float32Array(CLASSES).fill(-10).fill(0, SILENCE);

/** Each band's share of the power from 300 to 4,000 Hz, where speech is: rumble and hiss do not count as noise. */
const SPEECH_BAND_WEIGHTS = Array.from({ length: BANDS }, (_, band) => {
  const hertz = bandCentreHertz(band);
  return hertz > 300 && hertz < 4000 ? hertz - bandCentreHertz(band - 1) : 0;
});

export interface Acoustics extends Encoding {
  frames: number;
  pitchHertz: Float32Array;
  /** In the speech band, on one scale for the whole recording; 0 in a pause. */
  power: Float32Array;
  /** [BANDS]: power summed over the recording. */
  spectrum: Float32Array;
  /** For the report on quality alone. */
  speechLevel: number;
  clippedShare: number;
}

function measurePower(acoustics: Acoustics, features: Float32Array, window: LevelledWindow): void {
  const { start, end, keepStart, keepEnd, level } = window;
  for (let band = 0; band < BANDS; band++) {
    for (let frame = keepStart; frame < keepEnd; frame++) {
      const power = level * melPower(features[2 * (band * (end - start) + frame - start)]!);
      acoustics.spectrum[band]! += power;
      acoustics.power[frame]! += power * SPEECH_BAND_WEIGHTS[band]!;
    }
  }
}

function keep(acoustics: Acoustics, encoding: Encoding, { start, end, keepStart, keepEnd }: LevelledWindow): void {
  for (const [name, rows] of Object.entries(encoding) as [keyof Encoding, Float32Array][]) {
    const width = rows.length / (end - start);
    acoustics[name].set(rows.subarray((keepStart - start) * width, (keepEnd - start) * width), keepStart * width);
  }
}

export function* hear(samples: Int16Array, kernels: Kernels, encoder: Encoder): Steps<Acoustics> {
  const frames = frameCount(samples);
  const levels = stepLevels(kernels, samples);
  const acoustics: Acoustics = {
    frames,
    ...emptyEncoding(frames),
    pitchHertz: new Float32Array(frames),
    power: new Float32Array(frames),
    spectrum: new Float32Array(BANDS),
    speechLevel: speechLevel(levels),
    clippedShare: clippedShare(samples),
  };
  for (const rows of [acoustics.posteriors, acoustics.sounds])
    for (let frame = 0; frame < frames; frame++) rows.set(SILENT, frame * CLASSES);
  for (const window of findWindows(levels)) {
    const { start, end, keepStart, keepEnd, level } = window;
    yield;
    const features = logMel(kernels, samples, start, end, level);
    measurePower(acoustics, features, window);
    acoustics.pitchHertz.set(pitchTrack(kernels, samples, keepStart, keepEnd, level), keepStart);
    keep(acoustics, encoder.encode(features), window);
  }
  return acoustics;
}

/** The frames in which some phone is likelier than silence. */
export function speechFrames({ frames, posteriors }: Pick<Acoustics, 'frames' | 'posteriors'>): number[] {
  return Array.from({ length: frames }, (_, frame) => frame).filter(
    (frame) => posteriors[frame * CLASSES + SILENCE]! < -Math.LN2,
  );
}
