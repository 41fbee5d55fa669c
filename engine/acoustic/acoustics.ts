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
export const SILENT = new Float32Array(CLASSES).fill(-10).fill(0, SILENCE);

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

/** What is measured window by window. */
export type Measures = Omit<Acoustics, 'speechLevel' | 'clippedShare'>;

export interface HeardWindow {
  features: Float32Array;
  pitchHertz: Float32Array;
  encoding: Encoding;
}

export interface AcousticTools {
  kernels: Kernels;
  encoder: Encoder;
}

function measurePower(acoustics: Measures, features: Float32Array, window: LevelledWindow): void {
  const { start, end, keepStart, keepEnd, level } = window;
  for (let band = 0; band < BANDS; band++) {
    for (let frame = keepStart; frame < keepEnd; frame++) {
      const power = level * melPower(features[2 * (band * (end - start) + frame - start)]!);
      acoustics.spectrum[band]! += power;
      acoustics.power[frame]! += power * SPEECH_BAND_WEIGHTS[band]!;
    }
  }
}

export function hearWindow(
  samples: Int16Array,
  { start, end, keepStart, keepEnd, level }: LevelledWindow,
  { kernels, encoder }: AcousticTools,
): HeardWindow {
  const features = logMel(kernels, samples, start, end, level);
  const pitchHertz = pitchTrack(kernels, samples, keepStart, keepEnd, level);
  return { features, pitchHertz, encoding: encoder.encode(features) };
}

export function keepWindow(acoustics: Measures, window: LevelledWindow, heard: HeardWindow): void {
  const { start, end, keepStart, keepEnd } = window;
  measurePower(acoustics, heard.features, window);
  acoustics.pitchHertz.set(heard.pitchHertz, keepStart);
  for (const [name, rows] of Object.entries(heard.encoding) as [keyof Encoding, Float32Array][]) {
    const width = rows.length / (end - start);
    acoustics[name].set(rows.subarray((keepStart - start) * width, (keepEnd - start) * width), keepStart * width);
  }
}

/** A pause of this length. `keepWindow` fills its phrases in. */
export function silentMeasures(frames: number): Measures {
  const encoding = emptyEncoding(frames);
  for (const rows of [encoding.posteriors, encoding.sounds])
    for (let frame = 0; frame < frames; frame++) rows.set(SILENT, frame * CLASSES);
  return {
    frames,
    ...encoding,
    pitchHertz: new Float32Array(frames),
    power: new Float32Array(frames),
    spectrum: new Float32Array(BANDS),
  };
}

export function* hear(samples: Int16Array, kernels: Kernels, encoder: Encoder): Steps<Acoustics> {
  const levels = stepLevels(kernels, samples);
  const measures = silentMeasures(frameCount(samples));
  for (const window of findWindows(levels)) {
    yield;
    keepWindow(measures, window, hearWindow(samples, window, { kernels, encoder }));
  }
  return { ...measures, speechLevel: speechLevel(levels), clippedShare: clippedShare(samples) };
}

/** The frames in which some phone is likelier than silence. */
export function speechFrames({ frames, posteriors }: Pick<Acoustics, 'frames' | 'posteriors'>): number[] {
  const speech: number[] = [];
  for (let frame = 0; frame < frames; frame++)
    if (posteriors[frame * CLASSES + SILENCE]! < -Math.LN2) speech.push(frame);
  return speech;
}
