// The matrix product that is most of the work: weights of eight bits by activations of seven, four rows by eight columns
// at a time. Eight sums stay in registers while the depth streams past. The weights are laid out beforehand in strips of
// eight columns, in the order in which they are read.
//
// workerd checks the address of every load, so the four rows are read by one. V8 unrolls a loop as short as this one, and
// then works out the checks' bounds once: a longer one is slower.

/** A row is low + step * q, and a column's weights are scale * w, so their product is step * scale * sum + low * total. */
function restore(to: usize, sum: v128, range: usize, column: usize, add: bool): void {
  const scaled = f32x4.mul(f32x4.mul(f32x4.convert_i32x4_s(sum), v128.load32_splat(range, 4)), v128.load(column));
  const shift = f32x4.add(f32x4.mul(v128.load32_splat(range), v128.load(column, 32)), v128.load(column, 64));
  const value = f32x4.add(scaled, shift);
  v128.store(to, add ? f32x4.add(value, v128.load(to)) : value);
}

export function byteLayerSize(depth: i32, columns: i32): i32 {
  return columns * (depth + 12);
}

/** The weights are scaled so that, over this much depth, no activations can make a 16-bit sum overflow. */
const RUN = 64;

/** Where a CPU has no instruction for the whole dot product, it passes through 16 bits, and these operands saturate. */
function lacksDotProduct(): bool {
  return (
    i32x4.extract_lane(i32x4.relaxed_dot_i8x16_i7x16_add_s(i8x16.splat(127), i8x16.splat(-1), i32x4.splat(0)), 0) ===
    65534
  );
}

/** There, sums in 16 bits take half the multiplications. Both kinds are exact, so the choice changes no result. */
let shortSums = ASC_FEATURE_RELAXED_SIMD ? lacksDotProduct() : false;

export function useSumBits(bits: i32): void {
  shortSums = bits === 16;
}

/** The same sums without relaxed SIMD: the even bytes and the odd ones are widened to 16 bits, and multiplied apart. */
function addPlainDot<Sum>(weights: v128, levels: v128, sum: v128): v128 {
  const evenWeights = i16x8.shr_s(i16x8.shl(weights, 8), 8);
  const oddWeights = i16x8.shr_s(weights, 8);
  const evenLevels = v128.and(levels, i16x8.splat(0xff));
  const oddLevels = i16x8.shr_u(levels, 8);
  return sizeof<Sum>() === 2
    ? i16x8.add(sum, i16x8.add(i16x8.mul(evenWeights, evenLevels), i16x8.mul(oddWeights, oddLevels)))
    : i32x4.add(sum, i32x4.add(i32x4.dot_i16x8_s(evenWeights, evenLevels), i32x4.dot_i16x8_s(oddWeights, oddLevels)));
}

function addDot<Sum>(weights: v128, levels: v128, sum: v128): v128 {
  if (!ASC_FEATURE_RELAXED_SIMD) return inline.always(addPlainDot<Sum>(weights, levels, sum));
  return sizeof<Sum>() === 2
    ? i16x8.add(sum, i16x8.relaxed_dot_i8x16_i7x16_s(weights, levels))
    : i32x4.relaxed_dot_i8x16_i7x16_add_s(weights, levels, sum);
}

function addRun<Sum>(total: v128, sum: v128): v128 {
  return i32x4.add(total, sizeof<Sum>() === 2 ? i32x4.extadd_pairwise_i16x8_s(sum) : sum);
}

/** Four rows by one strip. `stride` is in bytes, from one row of `to` to the next. */
function tile<Sum>(from: usize, range: usize, depth: i32, strip: usize, to: usize, stride: i32, add: bool): void {
  const end = strip + depth * 8;
  const zero = i32x4.splat(0);
  let totalA0 = zero;
  let totalB0 = zero;
  let totalA1 = zero;
  let totalB1 = zero;
  let totalA2 = zero;
  let totalB2 = zero;
  let totalA3 = zero;
  let totalB3 = zero;
  let at = strip;
  do {
    let a0 = zero;
    let b0 = zero;
    let a1 = zero;
    let b1 = zero;
    let a2 = zero;
    let b2 = zero;
    let a3 = zero;
    let b3 = zero;
    const stop = sizeof<Sum>() === 2 ? at + RUN * 8 : end;
    do {
      const left = v128.load(at);
      const right = v128.load(at, 16);
      const four = v128.load(from);
      let value = i32x4.shuffle(four, four, 0, 0, 0, 0);
      a0 = addDot<Sum>(left, value, a0);
      b0 = addDot<Sum>(right, value, b0);
      value = i32x4.shuffle(four, four, 1, 1, 1, 1);
      a1 = addDot<Sum>(left, value, a1);
      b1 = addDot<Sum>(right, value, b1);
      value = i32x4.shuffle(four, four, 2, 2, 2, 2);
      a2 = addDot<Sum>(left, value, a2);
      b2 = addDot<Sum>(right, value, b2);
      value = i32x4.shuffle(four, four, 3, 3, 3, 3);
      a3 = addDot<Sum>(left, value, a3);
      b3 = addDot<Sum>(right, value, b3);
      from += 16;
      at += 32;
    } while (at < stop);
    totalA0 = addRun<Sum>(totalA0, a0);
    totalB0 = addRun<Sum>(totalB0, b0);
    totalA1 = addRun<Sum>(totalA1, a1);
    totalB1 = addRun<Sum>(totalB1, b1);
    totalA2 = addRun<Sum>(totalA2, a2);
    totalB2 = addRun<Sum>(totalB2, b2);
    totalA3 = addRun<Sum>(totalA3, a3);
    totalB3 = addRun<Sum>(totalB3, b3);
  } while (at < end);
  inline.always(restore(to, totalA0, range, end, add));
  inline.always(restore(to + 16, totalB0, range, end + 16, add));
  inline.always(restore(to + stride, totalA1, range + 8, end, add));
  inline.always(restore(to + stride + 16, totalB1, range + 8, end + 16, add));
  inline.always(restore(to + stride * 2, totalA2, range + 16, end, add));
  inline.always(restore(to + stride * 2 + 16, totalB2, range + 16, end + 16, add));
  inline.always(restore(to + stride * 3, totalA3, range + 24, end, add));
  inline.always(restore(to + stride * 3 + 16, totalB3, range + 24, end + 16, add));
}

/**
 * out = x w + bias, or out += that. The depth is a multiple of RUN.
 * x: u7[rows / 4][depth / 4][4 rows][4], and ranges: f32[rows][low, step], from `quantise`; out: f32[rows][columns];
 * layer: for each strip i8[depth / 4][8 columns][4], then f32[8] each of its scales, totals and biases.
 *
 * The relaxed dot products give the same sum on every CPU as long as their second operand has seven bits.
 */
export function byteProduct(
  x: usize,
  ranges: usize,
  rows: i32,
  depth: i32,
  layer: usize,
  columns: i32,
  out: usize,
  add: bool,
): void {
  for (let column = 0; column < columns; column += 8) {
    const strip = layer + byteLayerSize(depth, column);
    for (let row = 0; row < rows; row += 4) {
      const to = out + (row * columns + column) * 4;
      if (shortSums) tile<i16>(x + row * depth, ranges + row * 8, depth, strip, to, columns * 4, add);
      else tile<i32>(x + row * depth, ranges + row * 8, depth, strip, to, columns * 4, add);
    }
  }
}
