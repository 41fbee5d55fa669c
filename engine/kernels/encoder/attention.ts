// softmax(Q K' / sqrt(HEAD)) V, for one head. The softmax is in base 2: the queries' weights carry log2(e) / sqrt(HEAD).

import { BLOCK, FRAMES, HEAD, ROW, reserve } from './layout';
import { exponentials, largestSize, shorten } from './rows';
import { shortLayerSize, shortProduct, stripScales } from './short-product';

/** From one frame's query, key or value to the next's. */
const STRIDE = 3 * ROW;
const SHORT_ROW = HEAD * 2;
/** HEAD products of two such fit 32 bits. So does a row of the softmax, which adds up to FULL, by values up to FULL. */
const QUERY_LEVELS: f32 = 5792;
const FULL: f32 = 32767;

const shorts = reserve(FRAMES * SHORT_ROW); // i16[frames][HEAD]: the keys, then the values, then the queries
const keys = reserve(shortLayerSize(HEAD, FRAMES));
const values = reserve(shortLayerSize(FRAMES, HEAD));
const scores = reserve(BLOCK * FRAMES * 4); // f32[BLOCK][columns]
const shares = reserve(BLOCK * FRAMES * 2); // i16[BLOCK][columns]

/** Fills `shorts`, and returns what one level is worth. */
function shortenAll(from: usize, frames: i32, levels: f32): f32 {
  const most = max<f32>(largestSize(from, HEAD, frames, STRIDE), 1e-6);
  for (let frame = 0; frame < frames; frame++)
    shorten(from + frame * STRIDE, HEAD, levels / most, shorts + frame * SHORT_ROW);
  return most / levels;
}

function layOutKeys(frames: i32): void {
  for (let frame = 0; frame < frames; frame++) {
    const strip = keys + shortLayerSize(HEAD, frame & ~7) + (frame & 7) * 4;
    for (let i = 0; i < SHORT_ROW; i += 4) store<i32>(strip + i * 8, load<i32>(shorts + frame * SHORT_ROW + i));
  }
}

function layOutValues(depth: i32): void {
  for (let column = 0; column < HEAD; column += 8) {
    const strip = values + shortLayerSize(depth, column);
    for (let frame = 0; frame < depth; frame += 2) {
      const even = v128.load(shorts + frame * SHORT_ROW + column * 2);
      const odd = v128.load(shorts + frame * SHORT_ROW + column * 2, SHORT_ROW);
      v128.store(strip + frame * 16, i16x8.shuffle(even, odd, 0, 8, 1, 9, 2, 10, 3, 11));
      v128.store(strip + frame * 16, i16x8.shuffle(even, odd, 4, 12, 5, 13, 6, 14, 7, 15), 16);
    }
  }
}

function setScale(layer: usize, depth: i32, columns: i32, scale: f32): void {
  for (let column = 0; column < columns; column += 8) {
    const scales = stripScales(layer, depth, column);
    for (let i = 0; i < 16; i++) store<f32>(scales + i * 4, i < 8 ? scale : 0);
  }
}

/** The result is written over the queries. The frames are rounded up to a strip, and those past the end get no share. */
export function attend(queries: usize, frames: i32): void {
  const columns = (frames + 7) & ~7;
  const keyLevel = shortenAll(queries + ROW, frames, QUERY_LEVELS);
  layOutKeys(frames);
  setScale(values, columns, HEAD, shortenAll(queries + 2 * ROW, frames, FULL) / FULL);
  layOutValues(columns);
  setScale(keys, HEAD, columns, keyLevel * shortenAll(queries, frames, QUERY_LEVELS));
  for (let start = 0; start < frames; start += BLOCK) {
    const rows = min(BLOCK, frames - start);
    shortProduct(shorts + start * SHORT_ROW, SHORT_ROW, rows, HEAD, keys, columns, scores, columns * 4);
    for (let row = 0; row < rows; row++) {
      const own = scores + row * columns * 4;
      for (let i = frames; i < columns; i++) store<f32>(own + i * 4, -Infinity);
      shorten(own, columns, FULL / exponentials(own, columns), shares + row * columns * 2);
    }
    shortProduct(shares, columns * 2, rows, columns, values, HEAD, queries + start * STRIDE, STRIDE);
  }
}
