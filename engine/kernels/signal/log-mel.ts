// Whisper's features (Radford et al. 2022): 80 Slaney mel bands of a 25 ms Hann window every 10 ms at 16 kHz,
//
//   feature = (log10(mel power * gain + floor) + 4) / 4
//
// They differ from Whisper's in three ways, which the acoustic model is fitted on: the FFT has 512 points, each
// frame's mean is removed, and `gain` brings every recording to one level.

import { analyseFour, BINS, FFT, fourPowers, HOP, WINDOW } from './spectrum';

const BANDS = 80;
const REFERENCE_POWER: f32 = 0.01;
const FLOOR: f32 = 3e-7;

const bandBins = memory.data(BANDS * 8); // i32[BANDS][first, end]
const filters = memory.data(BANDS * BINS * 4); // f32[BANDS][BINS]

/** Slaney's scale is linear up to 1 kHz (15 mel) and logarithmic above. */
function bandEdgeHertz(edge: i32): f64 {
  const step = Math.log(6.4) / 27;
  const mel = ((15 + Math.log(8) / step) * edge) / (BANDS + 1);
  return mel < 15 ? (mel * 200) / 3 : 1000 * Math.exp(step * (mel - 15));
}

function fillTables(): void {
  const binHertz = 16000.0 / FFT;
  for (let band = 0; band < BANDS; band++) {
    const low = bandEdgeHertz(band);
    const centre = bandEdgeHertz(band + 1);
    const high = bandEdgeHertz(band + 2);
    const first = i32(low / binHertz) + 1;
    const end = min(i32(high / binHertz) + 1, BINS);
    store<i32>(bandBins + band * 8, first);
    store<i32>(bandBins + band * 8, end, 4);
    for (let bin = first; bin < end; bin++) {
      const hertz = bin * binHertz;
      const triangle = min((hertz - low) / (centre - low), (high - hertz) / (high - centre));
      // Unit area, scaled to the power that a 400-point FFT would give.
      store<f32>(filters + (band * BINS + bin) * 4, f32((((triangle * 2) / (high - low)) * WINDOW) / FFT));
    }
  }
}
fillTables();

const ROOT_HALF_BITS = 0x3f3504f3;

/** To base 10, within 1e-6. x is 2^power * m with m near 1, and ln m = 2 (s + s^3 / 3 + s^5 / 5), s = (m - 1) / (m + 1). */
function fourLogs(x: v128): v128 {
  const one = f32x4.splat(1);
  const power = i32x4.shr_s(i32x4.sub(x, i32x4.splat(ROOT_HALF_BITS)), 23);
  const m = i32x4.sub(x, i32x4.shl(power, 23));
  const s = f32x4.div(f32x4.sub(m, one), f32x4.add(m, one));
  const square = f32x4.mul(s, s);
  const later = f32x4.mul(square, f32x4.add(f32x4.mul(square, f32x4.splat(1.0 / 5)), f32x4.splat(1.0 / 3)));
  const ofM = f32x4.mul(f32x4.mul(s, f32x4.add(later, one)), f32x4.splat(2 * Mathf.LOG10E));
  return f32x4.add(ofM, f32x4.mul(f32x4.convert_i32x4_s(power), f32x4.splat(Mathf.LN2 * Mathf.LOG10E)));
}

/**
 * samples as for `frameLevels`; features: f32[80][frames]; frames is a multiple of 4.
 * speechLevel is the variance of the recording's loud frames.
 */
export function logMel(samples: usize, frames: i32, speechLevel: f32, features: usize): void {
  const gain = f32x4.splat(REFERENCE_POWER / speechLevel);
  for (let frame = 0; frame < frames; frame += 4) {
    analyseFour(samples + frame * HOP * 2);
    for (let band = 0; band < BANDS; band++) {
      let sum = f32x4.splat(0);
      const end = load<i32>(bandBins + band * 8, 4);
      for (let bin = load<i32>(bandBins + band * 8); bin < end; bin++) {
        sum = f32x4.add(sum, f32x4.mul(fourPowers(bin), v128.load32_splat(filters + (band * BINS + bin) * 4)));
      }
      const logs = fourLogs(f32x4.add(f32x4.mul(sum, gain), f32x4.splat(FLOOR)));
      v128.store(features + (band * frames + frame) * 4, f32x4.add(f32x4.mul(logs, f32x4.splat(0.25)), f32x4.splat(1)));
    }
  }
}
