// Whisper's features (Radford et al. 2022): 80 Slaney mel bands of a 25 ms Hann window every 10 ms at 16 kHz,
//
//   feature = (log10(mel power * gain + floor) + 4) / 4
//
// They differ from Whisper's in three ways, which the acoustic model is fitted on: the FFT has 512 points, each
// frame's mean is removed, and `gain` brings every recording to one level. Four frames fill the four SIMD lanes.

const WINDOW = 400;
const HOP = 160;
const FFT = 512;
const BINS = FFT / 2;
const BANDS = 80;
const REFERENCE_POWER: f32 = 0.01;
const FLOOR: f32 = 3e-7;

const hann = memory.data(WINDOW * 4); // f32[WINDOW]
const twiddles = memory.data(FFT * 4); // f32[FFT / 2][cos, -sin]
const reversed = memory.data(FFT * 4); // i32[FFT]
const bandBins = memory.data(BANDS * 8); // i32[BANDS][first, end]
const filters = memory.data(BANDS * BINS * 4); // f32[BANDS][BINS]
const spectrum = memory.data(FFT * 32, 16); // f32x4[FFT][re, im]

/** Slaney's scale is linear up to 1 kHz (15 mel) and logarithmic above. */
function bandEdgeHertz(edge: i32): f64 {
  const step = Math.log(6.4) / 27;
  const mel = ((15 + Math.log(8) / step) * edge) / (BANDS + 1);
  return mel < 15 ? (mel * 200) / 3 : 1000 * Math.exp(step * (mel - 15));
}

function fillTables(): void {
  for (let i = 0; i < WINDOW; i++) store<f32>(hann + i * 4, f32(0.5 - 0.5 * Math.cos((2 * Math.PI * i) / WINDOW)));
  for (let i = 0; i < BINS; i++) {
    store<f32>(twiddles + i * 8, f32(Math.cos((2 * Math.PI * i) / FFT)));
    store<f32>(twiddles + i * 8, f32(-Math.sin((2 * Math.PI * i) / FFT)), 4);
  }
  for (let i = 1; i < FFT; i++) {
    store<i32>(reversed + i * 4, (load<i32>(reversed + (i >> 1) * 4) >> 1) | ((i & 1) * BINS));
  }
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

/** Sample `i` of four frames in a row, as fractions of full scale. */
function fourSamples(samples: usize, i: i32): v128 {
  const at = samples + i * 2;
  const integers = i32x4(load<i16>(at), load<i16>(at, HOP * 2), load<i16>(at, HOP * 4), load<i16>(at, HOP * 6));
  return f32x4.mul(f32x4.convert_i32x4_s(integers), f32x4.splat(1.0 / 32768));
}

function fourMeans(samples: usize): v128 {
  let sum = f32x4.splat(0);
  for (let i = 0; i < WINDOW; i++) sum = f32x4.add(sum, fourSamples(samples, i));
  return f32x4.div(sum, f32x4.splat(f32(WINDOW)));
}

/** Radix-2 decimation in time, in place, on input in bit-reversed order. */
function transform(): void {
  for (let half = 1; half < FFT; half <<= 1) {
    for (let k = 0; k < half; k++) {
      const twiddle = twiddles + k * (BINS / half) * 8;
      const cos = v128.load32_splat(twiddle);
      const sin = v128.load32_splat(twiddle, 4);
      for (let i = k; i < FFT; i += half * 2) {
        const even = spectrum + i * 32;
        const odd = even + half * 32;
        const re = f32x4.sub(f32x4.mul(v128.load(odd), cos), f32x4.mul(v128.load(odd, 16), sin));
        const im = f32x4.add(f32x4.mul(v128.load(odd), sin), f32x4.mul(v128.load(odd, 16), cos));
        v128.store(odd, f32x4.sub(v128.load(even), re));
        v128.store(odd, f32x4.sub(v128.load(even, 16), im), 16);
        v128.store(even, f32x4.add(v128.load(even), re));
        v128.store(even, f32x4.add(v128.load(even, 16), im), 16);
      }
    }
  }
}

/**
 * The variance of each frame's samples.
 * samples: i16[(frames - 1) * 160 + 400]; levels: f32[frames]; frames is a multiple of 4.
 */
export function frameLevels(samples: usize, frames: i32, levels: usize): void {
  for (let frame = 0; frame < frames; frame += 4) {
    const first = samples + frame * HOP * 2;
    const mean = fourMeans(first);
    let sum = f32x4.splat(0);
    for (let i = 0; i < WINDOW; i++) {
      const centred = f32x4.sub(fourSamples(first, i), mean);
      sum = f32x4.add(sum, f32x4.mul(centred, centred));
    }
    v128.store(levels + frame * 4, f32x4.div(sum, f32x4.splat(f32(WINDOW))));
  }
}

/**
 * samples and frames as for `frameLevels`; features: f32[80][frames].
 * speechLevel is the variance of the recording's loud frames.
 */
export function logMel(samples: usize, frames: i32, speechLevel: f32, features: usize): void {
  const gain = f32x4.splat(REFERENCE_POWER / speechLevel);
  for (let frame = 0; frame < frames; frame += 4) {
    const first = samples + frame * HOP * 2;
    const mean = fourMeans(first);
    memory.fill(spectrum, 0, FFT * 32);
    for (let i = 0; i < WINDOW; i++) {
      const windowed = f32x4.mul(f32x4.sub(fourSamples(first, i), mean), v128.load32_splat(hann + i * 4));
      v128.store(spectrum + load<i32>(reversed + i * 4) * 32, windowed);
    }
    transform();
    for (let band = 0; band < BANDS; band++) {
      let sum = f32x4.splat(0);
      const end = load<i32>(bandBins + band * 8, 4);
      for (let bin = load<i32>(bandBins + band * 8); bin < end; bin++) {
        const re = v128.load(spectrum + bin * 32);
        const im = v128.load(spectrum + bin * 32, 16);
        const power = f32x4.add(f32x4.mul(re, re), f32x4.mul(im, im));
        sum = f32x4.add(sum, f32x4.mul(power, v128.load32_splat(filters + (band * BINS + bin) * 4)));
      }
      const out = features + (band * frames + frame) * 4;
      v128.store(out, f32x4.add(f32x4.mul(sum, gain), f32x4.splat(FLOOR)));
      for (let lane = 0; lane < 16; lane += 4) store<f32>(out + lane, (Mathf.log10(load<f32>(out + lane)) + 4) / 4);
    }
  }
}
