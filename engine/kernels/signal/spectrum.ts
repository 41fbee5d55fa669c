// The spectrum of a 25 ms Hann window every 10 ms at 16 kHz, less its mean. Four frames fill the four SIMD lanes.

export const WINDOW = 400;
export const HOP = 160;
export const FFT = 512;
export const BINS = FFT / 2;

const hann = memory.data(WINDOW * 4); // f32[WINDOW]
const twiddles = memory.data(FFT * 4); // f32[FFT / 2][cos, -sin]
const reversed = memory.data(BINS * 4); // i32[BINS]
/** The samples are real, so each two are one complex number, in a transform of half the length. */
const spectrum = memory.data(BINS * 32, 16); // f32x4[BINS][re, im]
const powers = memory.data(BINS * 16, 16); // f32x4[BINS]

function fillTables(): void {
  for (let i = 0; i < WINDOW; i++) store<f32>(hann + i * 4, f32(0.5 - 0.5 * Math.cos((2 * Math.PI * i) / WINDOW)));
  for (let i = 0; i < BINS; i++) {
    store<f32>(twiddles + i * 8, f32(Math.cos((2 * Math.PI * i) / FFT)));
    store<f32>(twiddles + i * 8, f32(-Math.sin((2 * Math.PI * i) / FFT)), 4);
  }
  for (let i = 1; i < BINS; i++) {
    store<i32>(reversed + i * 4, (load<i32>(reversed + (i >> 1) * 4) >> 1) | ((i & 1) * (BINS / 2)));
  }
}
fillTables();

/** Sample `i` of four frames in a row, as fractions of full scale. */
function fourSamples(samples: usize, i: i32): v128 {
  const at = samples + i * 2;
  const integers = i32x4(load<i16>(at), load<i16>(at, HOP * 2), load<i16>(at, HOP * 4), load<i16>(at, HOP * 6));
  return f32x4.mul(f32x4.convert_i32x4_s(integers), f32x4.splat(1.0 / 32768));
}

function windowSum(first: usize): i32 {
  let sums = i32x4.splat(0);
  for (let at = first; at < first + WINDOW * 2; at += 16)
    sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_s(v128.load(at)));
  sums = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
  return i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
}

/** Two squares together fill 32 bits, with no sign. */
function windowSquares(first: usize): i64 {
  let sums = i64x2.splat(0);
  for (let at = first; at < first + WINDOW * 2; at += 16) {
    const pairs = i32x4.dot_i16x8_s(v128.load(at), v128.load(at));
    sums = i64x2.add(sums, i64x2.add(i64x2.extend_low_i32x4_u(pairs), i64x2.extend_high_i32x4_u(pairs)));
  }
  return i64x2.extract_lane(sums, 0) + i64x2.extract_lane(sums, 1);
}

function fourMeans(first: usize): v128 {
  const sums = i32x4(
    windowSum(first),
    windowSum(first + HOP * 2),
    windowSum(first + HOP * 4),
    windowSum(first + HOP * 6),
  );
  return f32x4.div(f32x4.convert_i32x4_s(sums), f32x4.splat(f32(WINDOW * 32768)));
}

/** Radix-2 decimation in time, in place, on input in bit-reversed order. */
function transform(): void {
  for (let half = 1; half < BINS; half <<= 1) {
    for (let k = 0; k < half; k++) {
      const twiddle = twiddles + k * (BINS / half) * 8;
      const cos = v128.load32_splat(twiddle);
      const sin = v128.load32_splat(twiddle, 4);
      for (let i = k; i < BINS; i += half * 2) {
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

/** Parts the transforms of the even samples and of the odd ones, and joins them into the whole's power. */
function fillPowers(): void {
  for (let bin = 0; bin < BINS; bin++) {
    const own = spectrum + bin * 32;
    const mirror = spectrum + ((BINS - bin) & (BINS - 1)) * 32;
    const oddRe = f32x4.add(v128.load(own, 16), v128.load(mirror, 16));
    const oddIm = f32x4.sub(v128.load(mirror), v128.load(own));
    const cos = v128.load32_splat(twiddles + bin * 8);
    const sin = v128.load32_splat(twiddles + bin * 8, 4);
    const evenRe = f32x4.add(v128.load(own), v128.load(mirror));
    const evenIm = f32x4.sub(v128.load(own, 16), v128.load(mirror, 16));
    const re = f32x4.add(evenRe, f32x4.sub(f32x4.mul(oddRe, cos), f32x4.mul(oddIm, sin)));
    const im = f32x4.add(evenIm, f32x4.add(f32x4.mul(oddRe, sin), f32x4.mul(oddIm, cos)));
    v128.store(powers + bin * 16, f32x4.mul(f32x4.add(f32x4.mul(re, re), f32x4.mul(im, im)), f32x4.splat(0.25)));
  }
}

/**
 * The variance of each frame's samples.
 * samples: i16[(frames - 1) * 160 + 400]; levels: f32[frames].
 */
export function frameLevels(samples: usize, frames: i32, levels: usize): void {
  const full = f64(WINDOW * 32768);
  for (let frame = 0; frame < frames; frame++) {
    const first = samples + frame * HOP * 2;
    const sum = i64(windowSum(first));
    store<f32>(levels + frame * 4, f32(f64(WINDOW * windowSquares(first) - sum * sum) / (full * full)));
  }
}

/** The four frames from the sample at `first` on, for `fourPowers` to read. */
export function analyseFour(first: usize): void {
  const mean = fourMeans(first);
  memory.fill(spectrum, 0, BINS * 32);
  for (let i = 0; i < WINDOW; i++) {
    const windowed = f32x4.mul(f32x4.sub(fourSamples(first, i), mean), v128.load32_splat(hann + i * 4));
    v128.store(spectrum + load<i32>(reversed + (i >> 1) * 4) * 32 + (i & 1) * 16, windowed);
  }
  transform();
  fillPowers();
}

export function fourPowers(bin: i32): v128 {
  return v128.load(powers + bin * 16);
}
