// What is done to one row of floats at a time. Lengths are multiples of 16. Nothing here uses a fused multiply-add or
// an approximate instruction, whose results differ between CPUs.

/** Adding this leaves a float's nearest integer in its lowest bits. */
const ROUNDER: f32 = 12582912;
const GELU_REACH: f32 = 4.25;

function total(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, f32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

function greatest(lanes: v128): f32 {
  const pairs = f32x4.pmax(lanes, f32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return max(f32x4.extract_lane(pairs, 0), f32x4.extract_lane(pairs, 1));
}

function horner(sum: v128, x: v128, coefficient: usize): v128 {
  return f32x4.add(f32x4.mul(sum, x), v128.load32_splat(coefficient));
}

/** Layer norm without its gain and offset: out = (x - mean) / sqrt(variance + 1e-5). */
export function standardise(x: usize, length: i32, out: usize): void {
  let sums = f32x4.splat(0);
  for (let i = 0; i < length * 4; i += 32) sums = f32x4.add(sums, f32x4.add(v128.load(x + i), v128.load(x + i, 16)));
  const mean = f32x4.splat(total(sums) / f32(length));
  let squares = f32x4.splat(0);
  for (let i = 0; i < length * 4; i += 32) {
    const a = f32x4.sub(v128.load(x + i), mean);
    const b = f32x4.sub(v128.load(x + i, 16), mean);
    squares = f32x4.add(squares, f32x4.add(f32x4.mul(a, a), f32x4.mul(b, b)));
  }
  const scale = f32x4.splat(1 / sqrt<f32>(total(squares) / f32(length) + 1e-5));
  for (let i = 0; i < length * 4; i += 16) v128.store(out + i, f32x4.mul(f32x4.sub(v128.load(x + i), mean), scale));
}

/** x = x * gain + offset. norm: f32[gain, offset][length]. */
export function rescale(x: usize, length: i32, norm: usize): void {
  for (let i = 0; i < length * 4; i += 16) {
    v128.store(x + i, f32x4.add(f32x4.mul(v128.load(x + i), v128.load(norm + i)), v128.load(norm + length * 4 + i)));
  }
}

/** out += share * x. */
export function addShare(x: usize, length: i32, share: f32, out: usize): void {
  const shares = f32x4.splat(share);
  for (let i = 0; i < length * 4; i += 16) {
    v128.store(out + i, f32x4.add(v128.load(out + i), f32x4.mul(v128.load(x + i), shares)));
  }
}

/** The normal distribution's (Phi(x) - 1/2) / x as a polynomial in x^2, highest power first. */
const PHI = memory.data<f32>([
  -8.5672583e-10, 7.6527252e-8, -2.9647447e-6, 6.5963976e-5, -0.00094462213, 0.0092800453, -0.065512742, 0.39847801,
]);

/** x = x Phi(x), to within 0.0001. */
export function gelu(x: usize, length: i32): void {
  const high = f32x4.splat(GELU_REACH);
  const low = f32x4.splat(-GELU_REACH);
  const half = f32x4.splat(0.5);
  for (let at = x; at < x + length * 4; at += 16) {
    const value = v128.load(at);
    const near = f32x4.pmin(f32x4.pmax(value, low), high);
    const square = f32x4.mul(near, near);
    let sum = horner(horner(horner(v128.load32_splat(PHI), square, PHI + 4), square, PHI + 8), square, PHI + 12);
    sum = horner(horner(horner(horner(sum, square, PHI + 16), square, PHI + 20), square, PHI + 24), square, PHI + 28);
    v128.store(at, f32x4.mul(value, f32x4.add(f32x4.mul(sum, near), half)));
  }
}

/** 2^x from -1/2 to 1/2, highest power first. */
const POWER = memory.data<f32>([0.00967087, 0.05587624, 0.2402221, 0.69312719, 1]);

function largest(x: usize, length: i32): f32 {
  let most = v128.load(x);
  for (let i = 16; i < length * 4; i += 16) most = f32x4.pmax(most, v128.load(x + i));
  return greatest(most);
}

/** x = 2^(x - max x); returns their sum. Here the length is a multiple of 4. */
export function exponentials(x: usize, length: i32): f32 {
  const most = f32x4.splat(largest(x, length));
  // Any smaller, and products with it could be denormal, which is slow.
  const least = f32x4.splat(-40);
  const rounder = f32x4.splat(ROUNDER);
  let sums = f32x4.splat(0);
  for (let at = x; at < x + length * 4; at += 16) {
    const exponent = f32x4.pmax(f32x4.sub(v128.load(at), most), least);
    const whole = f32x4.add(exponent, rounder);
    const rest = f32x4.sub(exponent, f32x4.sub(whole, rounder));
    const part = horner(horner(v128.load32_splat(POWER), rest, POWER + 4), rest, POWER + 8);
    const value = i32x4.add(horner(horner(part, rest, POWER + 12), rest, POWER + 16), i32x4.shl(whole, 23));
    v128.store(at, value);
    sums = f32x4.add(sums, value);
  }
  return total(sums);
}

/** x = x - ln(sum of e^x). Here too the length is a multiple of 4. `spare` is as long. */
export function logSoftmax(x: usize, length: i32, spare: usize): void {
  memory.fill(spare, 0, length * 4);
  addShare(x, length, Mathf.LOG2E, spare);
  const logTotal = f32x4.splat(largest(x, length) + Mathf.log(exponentials(spare, length)));
  for (let at = x; at < x + length * 4; at += 16) v128.store(at, f32x4.sub(v128.load(at), logTotal));
}

function level(x: usize, low: v128, perStep: v128, rounder: v128): v128 {
  return i32x4.sub(f32x4.add(f32x4.mul(f32x4.sub(v128.load(x), low), perStep), rounder), rounder);
}

/** Row number `row` of a `byteProduct`'s input: 128 even steps from the least value of x to the greatest. */
export function quantise(x: usize, length: i32, row: i32, out: usize, ranges: usize): void {
  let lows = v128.load(x);
  let highs = lows;
  for (let at = x; at < x + length * 4; at += 32) {
    lows = f32x4.pmin(lows, f32x4.pmin(v128.load(at), v128.load(at, 16)));
    highs = f32x4.pmax(highs, f32x4.pmax(v128.load(at), v128.load(at, 16)));
  }
  const least = -greatest(f32x4.neg(lows));
  const step = max<f32>(greatest(highs) - least, 1e-6) / 127;
  store<f32>(ranges + row * 8, least);
  store<f32>(ranges + row * 8, step, 4);

  const low = f32x4.splat(least);
  const perStep = f32x4.splat(1 / step);
  const rounder = f32x4.splat(ROUNDER);
  let to = out + (row & ~3) * length + (row & 3) * 4;
  for (let at = x; at < x + length * 4; at += 64) {
    const bytes = i8x16.narrow_i16x8_s(
      i16x8.narrow_i32x4_s(level(at, low, perStep, rounder), level(at + 16, low, perStep, rounder)),
      i16x8.narrow_i32x4_s(level(at + 32, low, perStep, rounder), level(at + 48, low, perStep, rounder)),
    );
    store<i32>(to, i32x4.extract_lane(bytes, 0));
    store<i32>(to, i32x4.extract_lane(bytes, 1), 16);
    store<i32>(to, i32x4.extract_lane(bytes, 2), 32);
    store<i32>(to, i32x4.extract_lane(bytes, 3), 48);
    to += 64;
  }
}

/** Over `rows` rows that lie `stride` bytes apart. */
export function largestSize(x: usize, length: i32, rows: i32, stride: i32): f32 {
  let most = f32x4.splat(0);
  for (let row = x; row < x + rows * stride; row += stride) {
    for (let at = row; at < row + length * 4; at += 32)
      most = f32x4.pmax(most, f32x4.pmax(f32x4.abs(v128.load(at)), f32x4.abs(v128.load(at, 16))));
  }
  return greatest(most);
}

/** A `shortProduct`'s input: x * factor, rounded, and held within 16 bits. Here the length is a multiple of 8. */
export function shorten(x: usize, length: i32, factor: f32, out: usize): void {
  const zero = f32x4.splat(0);
  const factors = f32x4.splat(factor);
  const rounder = f32x4.splat(ROUNDER);
  for (let i = 0; i < length; i += 8) {
    const at = x + i * 4;
    v128.store(
      out + i * 2,
      i16x8.narrow_i32x4_s(level(at, zero, factors, rounder), level(at + 16, zero, factors, rounder)),
    );
  }
}
