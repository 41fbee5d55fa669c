// Cuts the recording into the frames that the kernels read. Frame f covers samples [320 f, 320 (f + 1)), and has two
// steps of log-mel features, each centred on its own 10 ms. models/training/kernels.py does the same.

import { type Kernels, PLP_VALUES } from '../kernels/kernels.ts';

export const BANDS = 80;
export const FRAME_SAMPLES = 320;
export const MEL_MARGIN = 120;
const PITCH_MARGIN = 170;
/** Half of what the formant kernel reads. */
const FORMANT_REACH = 432;
/** A voiced frame swings by at least this share of the loud frames' standard deviation. */
const QUIETEST_VOICE = 0.25;
const LOUD_STEPS = 10;
const QUIETEST_LEVEL = 1e-8;
const BLOCK_FRAMES = 500;
const CLIPPED = Math.ceil(0.98 * 32_768);

export function frameCount(samples: Int16Array): number {
  return Math.floor(samples.length / FRAME_SAMPLES);
}

export function clippedShare(samples: Int16Array): number {
  let clipped = 0;
  for (let i = 0; i < samples.length; i++) if (samples[i]! >= CLIPPED || samples[i]! <= -CLIPPED) clipped++;
  return clipped / samples.length;
}

/** Those frames' samples with a margin on each side. Past an end of the recording, its last sample repeats. */
function stretch(samples: Int16Array, startFrame: number, endFrame: number, margin: number): Int16Array {
  const start = startFrame * FRAME_SAMPLES - margin;
  const end = endFrame * FRAME_SAMPLES + margin;
  const before = Math.max(-start, 0);
  const padded = new Int16Array(end - start).fill(samples[0]!, 0, before).fill(samples.at(-1)!, before);
  padded.set(samples.subarray(start + before, end), before);
  return padded;
}

/** The kernels take four steps at a time. */
function evenEnd(startFrame: number, endFrame: number): number {
  return endFrame + ((endFrame - startFrame) % 2);
}

/** `width` values for each 10 ms step, from a kernel that is given ten seconds at a time. */
function bySteps(
  samples: Int16Array,
  width: number,
  kernel: (block: Int16Array, steps: number) => Float32Array,
): Float32Array {
  const frames = frameCount(samples);
  const values = new Float32Array(2 * frames * width);
  for (let start = 0; start < frames; start += BLOCK_FRAMES) {
    const end = Math.min(start + BLOCK_FRAMES, frames);
    const even = evenEnd(start, end);
    const block = kernel(stretch(samples, start, even, MEL_MARGIN), 2 * (even - start));
    values.set(block.subarray(0, 2 * (end - start) * width), 2 * start * width);
  }
  return values;
}

/** The variance of each step, as a share of full scale. */
export function stepLevels(kernels: Kernels, samples: Int16Array): Float32Array {
  return bySteps(samples, 1, (block, steps) => kernels.frameLevels(block, steps));
}

/** [steps][PLP_VALUES]. */
export function plpTrack(kernels: Kernels, samples: Int16Array): Float32Array {
  return bySteps(samples, PLP_VALUES, (block, steps) => kernels.plp(block, steps));
}

/** F1 and F2 in hertz, at the centre of a step; 0 where there is none. */
export function formantsAt(kernels: Kernels, samples: Int16Array, step: number): Float32Array {
  const centre = (step + 0.5) / 2;
  return kernels.formants(stretch(samples, centre, centre, FORMANT_REACH));
}

/** That of the loudest 0.1 s, which the shortest word fills. Neither a click nor a long silence moves it. */
export function speechLevel(levels: Float32Array): number {
  return Math.max(levels.toSorted()[Math.max(levels.length - LOUD_STEPS, 0)] ?? 0, QUIETEST_LEVEL);
}

/** [BANDS][2 * frames]. */
export function logMel(
  kernels: Kernels,
  samples: Int16Array,
  startFrame: number,
  endFrame: number,
  level: number,
): Float32Array {
  const even = evenEnd(startFrame, endFrame);
  const steps = 2 * (endFrame - startFrame);
  const computed = 2 * (even - startFrame);
  const features = kernels.logMel(stretch(samples, startFrame, even, MEL_MARGIN), computed, level);
  for (let band = 1; band < BANDS; band++) features.copyWithin(band * steps, band * computed, band * computed + steps);
  return features.subarray(0, BANDS * steps);
}

/** Hertz for each frame; 0 where it is not voiced. */
export function pitchTrack(
  kernels: Kernels,
  samples: Int16Array,
  startFrame: number,
  endFrame: number,
  level: number,
): Float32Array {
  return kernels.pitch(
    stretch(samples, startFrame, endFrame, PITCH_MARGIN),
    endFrame - startFrame,
    QUIETEST_VOICE * Math.sqrt(level),
  );
}

/** The inverse of the kernel's last step. */
export function melPower(feature: number): number {
  return Math.exp((4 * feature - 4) * Math.LN10);
}

export function bandCentreHertz(band: number): number {
  const step = Math.log(6.4) / 27;
  const mel = ((15 + Math.log(8) / step) * (band + 1)) / (BANDS + 1);
  return mel < 15 ? (mel * 200) / 3 : 1000 * Math.exp(step * (mel - 15));
}
