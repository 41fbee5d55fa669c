// Matrix products, four rows by eight columns at a time: eight sums stay in registers while the depth streams past.
// The right-hand matrix is laid out beforehand in strips of eight columns, in the order in which it is read.

/**
 * out = x w + bias, in float.
 * x: f32[rows][depth], `stride` bytes from row to row; w: f32[columns / 8][depth][8]; bias: f32[columns], or 0 for none.
 */
export function floatProduct(
  x: usize,
  stride: i32,
  rows: i32,
  depth: i32,
  w: usize,
  bias: usize,
  columns: i32,
  out: usize,
  outStride: i32,
): void {
  for (let column = 0; column < columns; column += 8) {
    const strip = w + column * depth * 4;
    const end = strip + depth * 32;
    for (let row = 0; row < rows; row += 4) {
      let a0 = bias ? v128.load(bias + column * 4) : f32x4.splat(0);
      let b0 = bias ? v128.load(bias + column * 4, 16) : f32x4.splat(0);
      let a1 = a0;
      let b1 = b0;
      let a2 = a0;
      let b2 = b0;
      let a3 = a0;
      let b3 = b0;
      let from = x + row * stride;
      let at = strip;
      do {
        const left = v128.load(at);
        const right = v128.load(at, 16);
        let value = v128.load32_splat(from);
        a0 = f32x4.add(a0, f32x4.mul(value, left));
        b0 = f32x4.add(b0, f32x4.mul(value, right));
        value = v128.load32_splat(from + stride);
        a1 = f32x4.add(a1, f32x4.mul(value, left));
        b1 = f32x4.add(b1, f32x4.mul(value, right));
        value = v128.load32_splat(from + stride * 2);
        a2 = f32x4.add(a2, f32x4.mul(value, left));
        b2 = f32x4.add(b2, f32x4.mul(value, right));
        value = v128.load32_splat(from + stride * 3);
        a3 = f32x4.add(a3, f32x4.mul(value, left));
        b3 = f32x4.add(b3, f32x4.mul(value, right));
        from += 4;
        at += 32;
      } while (at < end);
      const to = out + row * outStride + column * 4;
      storePair(to, a0, b0);
      storePair(to + outStride, a1, b1);
      storePair(to + outStride * 2, a2, b2);
      storePair(to + outStride * 3, a3, b3);
    }
  }
}

function storePair(to: usize, left: v128, right: v128): void {
  v128.store(to, left);
  v128.store(to, right, 16);
}

/** A row is low + step * q, and a column's weights are scale * w, so their product is step * scale * sum + low * total. */
function restore(to: usize, sum: v128, range: usize, column: usize, add: bool): void {
  const scaled = f32x4.mul(f32x4.mul(f32x4.convert_i32x4_s(sum), v128.load32_splat(range, 4)), v128.load(column));
  const shift = f32x4.add(f32x4.mul(v128.load32_splat(range), v128.load(column, 32)), v128.load(column, 64));
  const value = f32x4.add(scaled, shift);
  v128.store(to, add ? f32x4.add(value, v128.load(to)) : value);
}

export function integerLayerBytes(depth: i32, columns: i32): i32 {
  return columns * (depth + 12);
}

/**
 * out = x w + bias, or out += that, with both in integers.
 * x: u7[rows / 4][depth / 4][4 rows][4], and ranges: f32[rows][low, step], from `quantise`; out: f32[rows][columns];
 * layer: for each strip i8[depth / 4][8 columns][4], then f32[8] each of its scales, totals and biases.
 *
 * The relaxed dot product gives the same sum on every CPU as long as its second operand has seven bits.
 */
export function integerProduct(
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
    const strip = layer + integerLayerBytes(depth, column);
    const end = strip + depth * 8;
    let from = x;
    for (let row = 0; row < rows; row += 4) {
      let a0 = i32x4.splat(0);
      let b0 = a0;
      let a1 = a0;
      let b1 = a0;
      let a2 = a0;
      let b2 = a0;
      let a3 = a0;
      let b3 = a0;
      let at = strip;
      do {
        const left = v128.load(at);
        const right = v128.load(at, 16);
        let value = v128.load32_splat(from);
        a0 = i32x4.relaxed_dot_i8x16_i7x16_add_s(left, value, a0);
        b0 = i32x4.relaxed_dot_i8x16_i7x16_add_s(right, value, b0);
        value = v128.load32_splat(from, 4);
        a1 = i32x4.relaxed_dot_i8x16_i7x16_add_s(left, value, a1);
        b1 = i32x4.relaxed_dot_i8x16_i7x16_add_s(right, value, b1);
        value = v128.load32_splat(from, 8);
        a2 = i32x4.relaxed_dot_i8x16_i7x16_add_s(left, value, a2);
        b2 = i32x4.relaxed_dot_i8x16_i7x16_add_s(right, value, b2);
        value = v128.load32_splat(from, 12);
        a3 = i32x4.relaxed_dot_i8x16_i7x16_add_s(left, value, a3);
        b3 = i32x4.relaxed_dot_i8x16_i7x16_add_s(right, value, b3);
        from += 16;
        at += 32;
      } while (at < end);
      const to = out + (row * columns + column) * 4;
      const range = ranges + row * 8;
      inline.always(restore(to, a0, range, end, add));
      inline.always(restore(to + 16, b0, range, end + 16, add));
      inline.always(restore(to + columns * 4, a1, range + 8, end, add));
      inline.always(restore(to + columns * 4 + 16, b1, range + 8, end + 16, add));
      inline.always(restore(to + columns * 8, a2, range + 16, end, add));
      inline.always(restore(to + columns * 8 + 16, b2, range + 16, end + 16, add));
      inline.always(restore(to + columns * 12, a3, range + 24, end, add));
      inline.always(restore(to + columns * 12 + 16, b3, range + 24, end + 16, add));
    }
  }
}
