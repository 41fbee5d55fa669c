// The matrix product for where eight bits are too few: the features' quiet detail, attention, and the outputs. It is
// tiled as byte-product.ts is, on 16-bit integers, which take half the multiplications of floats.

export function shortLayerSize(depth: i32, columns: i32): i32 {
  return columns * (2 * depth + 8);
}

/** Where a strip's f32[8] scales lie, with its biases after them. */
export function stripScales(layer: usize, depth: i32, column: i32): usize {
  return layer + shortLayerSize(depth, column) + depth * 16;
}

function restore(to: usize, left: v128, right: v128, scales: usize): void {
  v128.store(to, f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(left), v128.load(scales)), v128.load(scales, 32)));
  v128.store(to, f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(right), v128.load(scales, 16)), v128.load(scales, 48)), 16);
}

/**
 * out = x w * scale + bias. The caller scales both so that the sums fit 32 bits.
 * x: i16[rows][depth], `stride` bytes from row to row; layer: for each strip i16[depth / 2][8 columns][2], then f32[8] each
 * of its scales and biases; out: f32[rows][columns], `outStride` bytes from row to row.
 */
export function shortProduct(
  x: usize,
  stride: i32,
  rows: i32,
  depth: i32,
  layer: usize,
  columns: i32,
  out: usize,
  outStride: i32,
): void {
  for (let column = 0; column < columns; column += 8) {
    const end = stripScales(layer, depth, column);
    for (let row = 0; row < rows; row += 4) {
      let a0 = i32x4.splat(0);
      let b0 = a0;
      let a1 = a0;
      let b1 = a0;
      let a2 = a0;
      let b2 = a0;
      let a3 = a0;
      let b3 = a0;
      let from = x + row * stride;
      let at = end - depth * 16;
      do {
        const left = v128.load(at);
        const right = v128.load(at, 16);
        let value = v128.load32_splat(from);
        a0 = i32x4.add(a0, i32x4.dot_i16x8_s(value, left));
        b0 = i32x4.add(b0, i32x4.dot_i16x8_s(value, right));
        value = v128.load32_splat(from + stride);
        a1 = i32x4.add(a1, i32x4.dot_i16x8_s(value, left));
        b1 = i32x4.add(b1, i32x4.dot_i16x8_s(value, right));
        value = v128.load32_splat(from + stride * 2);
        a2 = i32x4.add(a2, i32x4.dot_i16x8_s(value, left));
        b2 = i32x4.add(b2, i32x4.dot_i16x8_s(value, right));
        value = v128.load32_splat(from + stride * 3);
        a3 = i32x4.add(a3, i32x4.dot_i16x8_s(value, left));
        b3 = i32x4.add(b3, i32x4.dot_i16x8_s(value, right));
        from += 4;
        at += 32;
      } while (at < end);
      const to = out + row * outStride + column * 4;
      inline.always(restore(to, a0, b0, end));
      inline.always(restore(to + outStride, a1, b1, end));
      inline.always(restore(to + outStride * 2, a2, b2, end));
      inline.always(restore(to + outStride * 3, a3, b3, end));
    }
  }
}
