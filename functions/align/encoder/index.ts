// The acoustic model of models/training/encoder.py, in AssemblyScript. `npm run build:kernels` compiles it to
// encoder.wasm. The caller puts the weights at `floatWeights()` and `weights()`, a window's features at `features()`, and
// calls `encode`. models/training/export_acoustic.py writes the weights in the order in which they are taken here.

import { floatProduct, integerLayerBytes, integerProduct } from './products';
import { addShare, exponentials, gelu, quantise, rescale, standardise } from './rows';

const BANDS = 80;
const WIDTH = 384;
const HIDDEN = 4 * WIDTH;
const HEAD = 64;
const LAYERS = 4;
/** Posteriors, stress and the embedding, rounded up to whole strips. */
const OUTPUTS = 144;
const FRAMES = 320;
/** Frames that go through a step together, so that what lies between two products stays in the cache. */
const BLOCK = 32;
const ROW = WIDTH * 4;
const SQUARE = integerLayerBytes(WIDTH, WIDTH);

let top: usize = (__heap_base + 63) & ~63;

function reserve(bytes: usize): usize {
  const address = top;
  top += (bytes + 63) & ~63;
  return address;
}

const input = reserve(BANDS * 2 * FRAMES * 4); // f32[BANDS][2 * frames]
const steps = reserve((2 * FRAMES + 8) * BANDS * 4); // f32[1 + 2 * frames + 1][BANDS], with zeros at both ends
const positions = reserve(FRAMES * ROW); // f32[FRAMES][WIDTH], as are the next two
const state = reserve(FRAMES * ROW);
const mixed = reserve(FRAMES * ROW);
const projected = reserve(FRAMES * 3 * ROW); // f32[frames][query, key, value][WIDTH]; before that, the first convolution
const keys = reserve(FRAMES * HEAD * 4); // of one head, in strips, as are its values
const values = reserve(FRAMES * HEAD * 4);
const block = reserve(BLOCK * HIDDEN * 4);
const quantised = reserve(BLOCK * HIDDEN);
const ranges = reserve(BLOCK * 8);
const line = reserve(ROW);
// The first layer and the last stay in float: eight bits would lose the features' quiet detail, and blur the outputs.
const first = reserve((3 * BANDS + 1) * ROW); // f32[WIDTH / 8][3 * BANDS][8], then the biases
const last = reserve((WIDTH + 1) * OUTPUTS * 4); // f32[OUTPUTS / 8][WIDTH][8], then the biases

let cursor: usize = 0;

function take(bytes: usize): usize {
  cursor += bytes;
  return cursor - bytes;
}

/** Sines, then cosines, of wavelengths up to 10,000 frames, each by turning the frame before. */
function fillPositions(): void {
  for (let i = 0; i < WIDTH / 2; i++) {
    const angle = Math.exp((-Math.log(10000) * i) / (WIDTH / 2 - 1));
    const stepSin = Math.sin(angle);
    const stepCos = Math.cos(angle);
    let sin = 0.0;
    let cos = 1.0;
    for (let frame = 0; frame < FRAMES; frame++) {
      store<f32>(positions + frame * ROW + i * 4, f32(sin));
      store<f32>(positions + frame * ROW + i * 4, f32(cos), ROW / 2);
      const next = sin * stepCos + cos * stepSin;
      cos = cos * stepCos - sin * stepSin;
      sin = next;
    }
  }
}
memory.grow(i32(top >> 16) + 1);
fillPositions();

/** Two convolutions of width 3, the second with stride 2. Three rows side by side are one row of a product. */
function embed(frames: i32): void {
  memory.fill(steps, 0, (2 * frames + 2) * BANDS * 4);
  for (let band = 0; band < BANDS; band++) {
    for (let step = 0; step < 2 * frames; step++) {
      store<f32>(steps + ((step + 1) * BANDS + band) * 4, load<f32>(input + (band * 2 * frames + step) * 4));
    }
  }
  memory.fill(projected, 0, ROW);
  floatProduct(steps, BANDS * 4, 2 * frames, 3 * BANDS, first, first + 3 * BANDS * ROW, WIDTH, projected + ROW, ROW);
  gelu(projected + ROW, 2 * frames * WIDTH);

  const second = take(integerLayerBytes(3 * WIDTH, WIDTH));
  for (let start = 0; start < frames; start += BLOCK) {
    const rows = min(BLOCK, frames - start);
    for (let row = 0; row < rows; row++)
      quantise(projected + (start + row) * 2 * ROW, 3 * WIDTH, row, quantised, ranges);
    integerProduct(quantised, ranges, rows, 3 * WIDTH, second, WIDTH, state + start * ROW, false);
  }
  gelu(state, frames * WIDTH);
  addShare(positions, frames * WIDTH, 1, state);
}

/** Layer norm and quantisation of a block of the state. The plain norm also joins the mix of all layers, by `share`. */
function normalise(start: i32, rows: i32, norm: usize, share: f32): void {
  for (let row = 0; row < rows; row++) {
    standardise(state + (start + row) * ROW, WIDTH, line);
    if (share) addShare(line, WIDTH, share, mixed + (start + row) * ROW);
    rescale(line, WIDTH, norm);
    quantise(line, WIDTH, row, quantised, ranges);
  }
}

/** softmax(Q K') V for one head, written over its Q. The queries' weights carry the factor log2(e) / sqrt(HEAD). */
function attend(queries: usize, frames: i32): void {
  const columns = (frames + 7) & ~7;
  for (let frame = 0; frame < frames; frame++) {
    const key = queries + frame * 3 * ROW + ROW;
    const strip = keys + (frame & ~7) * HEAD * 4 + (frame & 7) * 4;
    for (let i = 0; i < HEAD; i++) store<f32>(strip + i * 32, load<f32>(key + i * 4));
    for (let i = 0; i < HEAD; i += 8) {
      v128.store(values + i * frames * 4 + frame * 32, v128.load(key + ROW + i * 4));
      v128.store(values + i * frames * 4 + frame * 32, v128.load(key + ROW + i * 4, 16), 16);
    }
  }
  for (let start = 0; start < frames; start += BLOCK) {
    const rows = min(BLOCK, frames - start);
    const own = queries + start * 3 * ROW;
    floatProduct(own, 3 * ROW, rows, HEAD, keys, 0, columns, block, columns * 4);
    for (let row = 0; row < rows; row++) {
      const scores = block + row * columns * 4;
      for (let i = frames; i < columns; i++) store<f32>(scores + i * 4, -Infinity);
      store<f32>(line + row * 4, 1 / exponentials(scores, columns));
    }
    floatProduct(block, columns * 4, rows, frames, values, 0, HEAD, own, 3 * ROW);
    for (let row = 0; row < rows; row++) {
      const share = v128.load32_splat(line + row * 4);
      const to = own + row * 3 * ROW;
      for (let i = 0; i < HEAD * 4; i += 16) v128.store(to + i, f32x4.mul(v128.load(to + i), share));
    }
  }
}

function layer(frames: i32, share: f32): void {
  const attentionNorm = take(2 * ROW);
  const project = take(integerLayerBytes(WIDTH, 3 * WIDTH));
  const mix = take(SQUARE);
  const feedNorm = take(2 * ROW);
  const widen = take(integerLayerBytes(WIDTH, HIDDEN));
  const narrow = take((HIDDEN / WIDTH) * SQUARE);

  for (let start = 0; start < frames; start += BLOCK) {
    const rows = min(BLOCK, frames - start);
    normalise(start, rows, attentionNorm, share);
    integerProduct(quantised, ranges, rows, WIDTH, project, 3 * WIDTH, projected + start * 3 * ROW, false);
  }
  for (let head = 0; head < WIDTH; head += HEAD) attend(projected + head * 4, frames);
  for (let start = 0; start < frames; start += BLOCK) {
    const rows = min(BLOCK, frames - start);
    for (let row = 0; row < rows; row++) quantise(projected + (start + row) * 3 * ROW, WIDTH, row, quantised, ranges);
    integerProduct(quantised, ranges, rows, WIDTH, mix, WIDTH, state + start * ROW, true);
    normalise(start, rows, feedNorm, 0);
    integerProduct(quantised, ranges, rows, WIDTH, widen, HIDDEN, block, false);
    gelu(block, rows * HIDDEN);
    // A few hidden units are far larger than the rest. With a range for each quarter, they blur only their own.
    for (let part = 0; part < HIDDEN / WIDTH; part++) {
      for (let row = 0; row < rows; row++)
        quantise(block + row * HIDDEN * 4 + part * ROW, WIDTH, row, quantised, ranges);
      integerProduct(quantised, ranges, rows, WIDTH, narrow + part * SQUARE, WIDTH, state + start * ROW, true);
    }
  }
}

export function features(): usize {
  return input;
}

export function floatWeights(): usize {
  return first;
}

export function weights(): usize {
  return top;
}

/**
 * Returns the address of f32[frames][OUTPUTS]. Products round `frames` up to four: the rows past the end hold whatever
 * was there, and no real row reads them.
 */
export function encode(frames: i32): usize {
  cursor = top;
  const shares = take(64); // one for the embedding and for each layer
  embed(frames);
  memory.fill(mixed, 0, frames * ROW);
  for (let index = 0; index < LAYERS; index++) layer(frames, load<f32>(shares + index * 4));
  for (let frame = 0; frame < frames; frame++) {
    standardise(state + frame * ROW, WIDTH, line);
    addShare(line, WIDTH, load<f32>(shares + LAYERS * 4), mixed + frame * ROW);
  }
  floatProduct(mixed, ROW, frames, WIDTH, last, last + OUTPUTS * ROW, OUTPUTS, projected, OUTPUTS * 4);
  return projected;
}
