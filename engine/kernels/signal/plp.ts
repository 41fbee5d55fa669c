// Perceptual linear prediction (Hermansky 1990), in the form of HTK, which Yoon et al. (2010) used:
//
//   band_m = (loudness(f_m) * sum over bins of triangle_m * power) ^ 0.33      24 bands, even in mel
//   r      = inverse Fourier transform of the bands                            their autocorrelation
//   c_n    = -a_n - sum over k < n of (k / n) c_k a_(n-k)                      the cepstrum of r's all-pole model a

import { at, put, raiseOrder } from './prediction';
import { analyseFour, BINS, FFT, fourPowers, HOP } from './spectrum';

const ORDER = 12;
const BANDS = 24;
const FLOOR = 1e-10;

const bands = memory.data((BANDS + 2) * 16, 16); // f32[BANDS + 2][4 frames]
const places = memory.data(BINS * 4); // f32[BINS]: each bin's place among the bands' centres
const loudness = memory.data((BANDS + 1) * 8); // f64[1 + BANDS]
const cosines = memory.data(2 * (BANDS + 1) * 8); // f64: one turn
const compressed = memory.data((BANDS + 2) * 8); // f64[BANDS + 2]
const r = memory.data((ORDER + 1) * 8); // f64[ORDER + 1], as are the next two
const a = memory.data((ORDER + 1) * 8);
const c = memory.data((ORDER + 1) * 8);

function fillTables(): void {
  const top = Math.log1p(8000.0 / 700);
  for (let bin = 0; bin < BINS; bin++)
    store<f32>(places + bin * 4, f32((Math.log1p((bin * 16000.0) / FFT / 700) / top) * (BANDS + 1)));
  for (let band = 1; band <= BANDS; band++) {
    const square = Math.pow(700 * Math.expm1((top * band) / (BANDS + 1)), 2);
    put(loudness, band, (Math.pow(square / (square + 1.6e5), 2) * (square + 1.44e6)) / (square + 9.61e6));
  }
  for (let i = 0; i < 2 * (BANDS + 1); i++) put(cosines, i, Math.cos((Math.PI * i) / (BANDS + 1)));
}

function sumBands(): void {
  memory.fill(bands, 0, (BANDS + 2) * 16);
  for (let bin = 1; bin < BINS; bin++) {
    const place = load<f32>(places + bin * 4);
    const below = bands + i32(place) * 16;
    const power = fourPowers(bin);
    const upper = f32x4.mul(power, f32x4.splat(place - floor(place)));
    v128.store(below, f32x4.add(v128.load(below), f32x4.sub(power, upper)));
    v128.store(below, f32x4.add(v128.load(below, 16), upper), 16);
  }
}

function describe(lane: i32, out: usize): void {
  let energy = 0.0;
  for (let band = 0; band < BANDS + 2; band++) {
    const inner = min(max(band, 1), BANDS);
    energy += load<f32>(bands + band * 16 + lane * 4);
    put(
      compressed,
      band,
      Math.pow(at(loudness, inner) * max<f64>(load<f32>(bands + inner * 16 + lane * 4), FLOOR), 0.33),
    );
  }
  for (let lag = 0; lag <= ORDER; lag++) {
    let sum = 0.0;
    for (let band = 0; band < BANDS + 2; band++) {
      const weight = band && band <= BANDS ? 2 : 1;
      sum += weight * at(compressed, band) * at(cosines, (band * lag) % (2 * (BANDS + 1)));
    }
    put(r, lag, sum);
  }
  let error = at(r, 0);
  for (let n = 1; n <= ORDER; n++) {
    let sum = at(r, n);
    for (let i = 1; i < n; i++) sum += at(a, i) * at(r, n - i);
    raiseOrder(a, n, -sum / error);
    error -= (sum * sum) / error;
  }
  for (let n = 1; n <= ORDER; n++) {
    let sum = -at(a, n);
    for (let k = 1; k < n; k++) sum -= (k * at(c, k) * at(a, n - k)) / n;
    put(c, n, sum);
    store<f32>(out + (n - 1) * 4, f32(sum));
  }
  store<f32>(out + ORDER * 4, f32(Math.log((2 * energy) / FFT + FLOOR)));
}

/** samples and frames as for `frameLevels`; out: f32[frames][12 cepstra, log energy]. */
export function plp(samples: usize, frames: i32, out: usize): void {
  if (!at(cosines, 0)) fillTables();
  for (let frame = 0; frame < frames; frame += 4) {
    analyseFour(samples + frame * HOP * 2);
    sumBands();
    for (let lane = 0; lane < 4; lane++) describe(lane, out + (frame + lane) * (ORDER + 1) * 4);
  }
}
