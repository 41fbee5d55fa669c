// softmax(Q K' / sqrt(d)) V, for one head of width d. The softmax is in base 2: the queries' weights carry
// log2(e) / sqrt(d).

import { BLOCK, FRAMES, reserve } from './layout';
import { exponentials, largestSize, shorten } from './rows';
import { shortLayerSize, shortProduct, stripScales } from './short-product';

const FULL: f32 = 32767;

let headWidth = 0;
/** In bytes: from a frame's query to its key, and from that to its value. */
let rowBytes = 0;
/** From one frame's query, key or value to the next frame's. */
let stride = 0;
let shortRow = 0;
/** A head's products of two such levels fit 32 bits. So does a softmax row, which adds up to FULL, by values up to FULL. */
let queryLevels: f32 = 0;

let shorts: usize = 0; // i16[frames][headWidth]: the keys, then the values, then the queries
let keys: usize = 0;
let values: usize = 0;
let scores: usize = 0; // f32[BLOCK][columns]
let shares: usize = 0; // i16[BLOCK][columns]

export function configureAttention(width: i32, heads: i32): void {
  headWidth = width / heads;
  rowBytes = width * 4;
  stride = 3 * rowBytes;
  shortRow = headWidth * 2;
  queryLevels = f32(floor(sqrt(f64(i32.MAX_VALUE) / headWidth)));
  shorts = reserve(FRAMES * shortRow);
  keys = reserve(shortLayerSize(headWidth, FRAMES));
  values = reserve(shortLayerSize(FRAMES, headWidth));
  scores = reserve(BLOCK * FRAMES * 4);
  shares = reserve(BLOCK * FRAMES * 2);
}

/** Fills `shorts`, and returns what one level is worth. */
function shortenAll(from: usize, frames: i32, levels: f32): f32 {
  const most = max<f32>(largestSize(from, headWidth, frames, stride), 1e-6);
  for (let frame = 0; frame < frames; frame++)
    shorten(from + frame * stride, headWidth, levels / most, shorts + frame * shortRow);
  return most / levels;
}

function layOutKeys(frames: i32): void {
  for (let frame = 0; frame < frames; frame++) {
    const strip = keys + shortLayerSize(headWidth, frame & ~7) + (frame & 7) * 4;
    for (let i = 0; i < shortRow; i += 4) store<i32>(strip + i * 8, load<i32>(shorts + frame * shortRow + i));
  }
}

function layOutValues(depth: i32): void {
  for (let column = 0; column < headWidth; column += 8) {
    const strip = values + shortLayerSize(depth, column);
    for (let frame = 0; frame < depth; frame += 2) {
      const even = v128.load(shorts + frame * shortRow + column * 2);
      const odd = v128.load(shorts + frame * shortRow + column * 2 + shortRow);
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
  const keyLevel = shortenAll(queries + rowBytes, frames, queryLevels);
  layOutKeys(frames);
  setScale(values, columns, headWidth, shortenAll(queries + 2 * rowBytes, frames, FULL) / FULL);
  layOutValues(columns);
  setScale(keys, headWidth, columns, keyLevel * shortenAll(queries, frames, queryLevels));
  for (let start = 0; start < frames; start += BLOCK) {
    const rows = min(BLOCK, frames - start);
    shortProduct(shorts + start * shortRow, shortRow, rows, headWidth, keys, columns, scores, columns * 4);
    for (let row = 0; row < rows; row++) {
      const own = scores + row * columns * 4;
      for (let i = frames; i < columns; i++) store<f32>(own + i * 4, -Infinity);
      shorten(own, columns, FULL / exponentials(own, columns), shares + row * columns * 2);
    }
    shortProduct(shares, columns * 2, rows, columns, values, headWidth, queries + start * stride, stride);
  }
}
