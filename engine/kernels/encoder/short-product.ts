// The matrix product for where eight bits are too few: the features' quiet detail, attention, and the outputs. It is
// tiled as byte-product.ts is, on 16-bit integers, which take half the multiplications of floats.

/** i16[depth / 2][4 rows][2], for the greatest depth that engine/acoustic/weights.ts allows. */
const fourRows = memory.data(4096 * 8, 16);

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

/** Fills `fourRows`. */
function interleave(x: usize, stride: i32, depth: i32): void {
  for (let at = x, to = fourRows; at < x + depth * 2; at += 16, to += 64) {
    const first = v128.load(at);
    const second = v128.load(at + stride);
    const third = v128.load(at + stride * 2);
    const fourth = v128.load(at + stride * 3);
    const upperLeft = i32x4.shuffle(first, second, 0, 4, 1, 5);
    const lowerLeft = i32x4.shuffle(third, fourth, 0, 4, 1, 5);
    const upperRight = i32x4.shuffle(first, second, 2, 6, 3, 7);
    const lowerRight = i32x4.shuffle(third, fourth, 2, 6, 3, 7);
    v128.store(to, i64x2.shuffle(upperLeft, lowerLeft, 0, 2));
    v128.store(to, i64x2.shuffle(upperLeft, lowerLeft, 1, 3), 16);
    v128.store(to, i64x2.shuffle(upperRight, lowerRight, 0, 2), 32);
    v128.store(to, i64x2.shuffle(upperRight, lowerRight, 1, 3), 48);
  }
}

/**
 * out = x w * scale + bias. The caller scales both so that the sums fit 32 bits. The depth is a multiple of 8.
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
  for (let row = 0; row < rows; row += 4) {
    interleave(x + row * stride, stride, depth);
    for (let column = 0; column < columns; column += 8) {
      const end = stripScales(layer, depth, column);
      let a0 = i32x4.splat(0);
      let b0 = a0;
      let a1 = a0;
      let b1 = a0;
      let a2 = a0;
      let b2 = a0;
      let a3 = a0;
      let b3 = a0;
      let from = fourRows;
      let at = end - depth * 16;
      do {
        const left = v128.load(at);
        const right = v128.load(at, 16);
        const four = v128.load(from);
        let value = i32x4.shuffle(four, four, 0, 0, 0, 0);
        a0 = i32x4.add(a0, i32x4.dot_i16x8_s(value, left));
        b0 = i32x4.add(b0, i32x4.dot_i16x8_s(value, right));
        value = i32x4.shuffle(four, four, 1, 1, 1, 1);
        a1 = i32x4.add(a1, i32x4.dot_i16x8_s(value, left));
        b1 = i32x4.add(b1, i32x4.dot_i16x8_s(value, right));
        value = i32x4.shuffle(four, four, 2, 2, 2, 2);
        a2 = i32x4.add(a2, i32x4.dot_i16x8_s(value, left));
        b2 = i32x4.add(b2, i32x4.dot_i16x8_s(value, right));
        value = i32x4.shuffle(four, four, 3, 3, 3, 3);
        a3 = i32x4.add(a3, i32x4.dot_i16x8_s(value, left));
        b3 = i32x4.add(b3, i32x4.dot_i16x8_s(value, right));
        from += 16;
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
