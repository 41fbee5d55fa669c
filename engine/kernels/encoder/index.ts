// The acoustic model of models/training/encoder.py, in AssemblyScript. `npm run build:kernels` compiles it to
// encoder.wasm. The caller puts the weights at `weights()` and a window's features at `features()`, and calls `encode`.
// models/training/export_acoustic.py writes the weights in the order in which they are taken here.

import { attend } from './attention';
import { byteLayerSize, byteProduct } from './byte-product';
import { BANDS, BLOCK, CHANNELS, FRAMES, HEAD, HIDDEN, LAYERS, OUTPUTS, ROW, reserve, WIDTH } from './layout';
import { addShare, gelu, quantise, rescale, shorten, standardise } from './rows';
import { shortLayerSize, shortProduct } from './short-product';

export { useSumBits } from './byte-product';

const STEP = CHANNELS * 4;
const SQUARE = byteLayerSize(WIDTH, WIDTH);
/** Levels to a unit, in what the first and the last product read. Their weights' scales undo it. */
const FEATURE_LEVELS: f32 = 8192;
const MIX_LEVELS: f32 = 1024;

const input = reserve(BANDS * 2 * FRAMES * 4); // f32[BANDS][2 * frames]
const steps = reserve((2 * FRAMES + 8) * BANDS * 2); // i16[1 + 2 * frames + 1][BANDS], with zeros at both ends
const positions = reserve(FRAMES * ROW); // f32[FRAMES][WIDTH], as are the next two
const state = reserve(FRAMES * ROW);
const mixed = reserve(FRAMES * ROW);
const mixedPairs = reserve((FRAMES / 2) * ROW);
const projected = reserve(FRAMES * 3 * ROW); // f32[frames][query, key, value][WIDTH]; before that, the first convolution
const block = reserve(BLOCK * HIDDEN * 4);
const quantised = reserve(BLOCK * HIDDEN);
const ranges = reserve(BLOCK * 8);
const line = reserve(ROW);
const top = reserve(0);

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
  memory.fill(steps, 0, (2 * frames + 2) * BANDS * 2);
  for (let step = 0; step < 2 * frames; step++) {
    for (let band = 0; band < BANDS; band++)
      store<f32>(line + band * 4, load<f32>(input + (band * 2 * frames + step) * 4));
    shorten(line, BANDS, FEATURE_LEVELS, steps + (step + 1) * BANDS * 2);
  }
  memory.fill(projected, 0, STEP);
  const first = take(shortLayerSize(3 * BANDS, CHANNELS));
  shortProduct(steps, BANDS * 2, 2 * frames, 3 * BANDS, first, CHANNELS, projected + STEP, STEP);
  gelu(projected + STEP, 2 * frames * CHANNELS);

  const second = take(byteLayerSize(3 * CHANNELS, WIDTH));
  for (let start = 0; start < frames; start += BLOCK) {
    const rows = min(BLOCK, frames - start);
    for (let row = 0; row < rows; row++)
      quantise(projected + (start + row) * 2 * STEP, 3 * CHANNELS, row, quantised, ranges);
    byteProduct(quantised, ranges, rows, 3 * CHANNELS, second, WIDTH, state + start * ROW, false);
  }
  gelu(state, frames * WIDTH);
  addShare(positions, frames * WIDTH, 1, state);
}

/** Layer norm and quantisation of a block of the state. */
function normalise(start: i32, rows: i32, norm: usize): void {
  for (let row = 0; row < rows; row++) {
    standardise(state + (start + row) * ROW, WIDTH, line);
    rescale(line, WIDTH, norm);
    quantise(line, WIDTH, row, quantised, ranges);
  }
}

/** Adds the state to the mix that the last product reads. `share` is the address of its weight. */
function mixState(rows: i32, share: usize, mix: usize): void {
  for (let row = 0; row < rows; row++) {
    standardise(state + row * ROW, WIDTH, line);
    addShare(line, WIDTH, load<f32>(share), mix + row * ROW);
  }
}

/** Each two frames of the state become their mean. An odd one at the end is paired with itself. */
function pairUp(frames: i32): void {
  for (let frame = 0; frame < frames; frame += 2) {
    memory.fill(line, 0, ROW);
    addShare(state + frame * ROW, WIDTH, 0.5, line);
    addShare(state + min(frame + 1, frames - 1) * ROW, WIDTH, 0.5, line);
    memory.copy(state + (frame / 2) * ROW, line, ROW);
  }
}

/** Adds the pairs' mix to the frames', on the line between each pair and the next. */
function interpolate(frames: i32, pairs: i32): void {
  for (let frame = 0; frame < frames; frame++) {
    const own = frame / 2;
    const nearest = min(max(own + (frame % 2) * 2 - 1, 0), pairs - 1);
    addShare(mixedPairs + own * ROW, WIDTH, 0.75, mixed + frame * ROW);
    addShare(mixedPairs + nearest * ROW, WIDTH, 0.25, mixed + frame * ROW);
  }
}

function layer(frames: i32): void {
  const attentionNorm = take(2 * ROW);
  const project = take(byteLayerSize(WIDTH, 3 * WIDTH));
  const mix = take(SQUARE);
  const feedNorm = take(2 * ROW);
  const widen = take(byteLayerSize(WIDTH, HIDDEN));
  const narrow = take((HIDDEN / WIDTH) * SQUARE);

  for (let start = 0; start < frames; start += BLOCK) {
    const rows = min(BLOCK, frames - start);
    normalise(start, rows, attentionNorm);
    byteProduct(quantised, ranges, rows, WIDTH, project, 3 * WIDTH, projected + start * 3 * ROW, false);
  }
  for (let head = 0; head < WIDTH; head += HEAD) attend(projected + head * 4, frames);
  for (let start = 0; start < frames; start += BLOCK) {
    const rows = min(BLOCK, frames - start);
    for (let row = 0; row < rows; row++) quantise(projected + (start + row) * 3 * ROW, WIDTH, row, quantised, ranges);
    byteProduct(quantised, ranges, rows, WIDTH, mix, WIDTH, state + start * ROW, true);
    normalise(start, rows, feedNorm);
    byteProduct(quantised, ranges, rows, WIDTH, widen, HIDDEN, block, false);
    gelu(block, rows * HIDDEN);
    // A few hidden units are far larger than the rest. With a range for each half, they blur only their own.
    for (let part = 0; part < HIDDEN / WIDTH; part++) {
      for (let row = 0; row < rows; row++)
        quantise(block + row * HIDDEN * 4 + part * ROW, WIDTH, row, quantised, ranges);
      byteProduct(quantised, ranges, rows, WIDTH, narrow + part * SQUARE, WIDTH, state + start * ROW, true);
    }
  }
}

export function features(): usize {
  return input;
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
  const shares = take(64); // f32[LAYERS + 2]
  const pairs = (frames + 1) / 2;
  memory.fill(mixed, 0, frames * ROW);
  memory.fill(mixedPairs, 0, pairs * ROW);
  embed(frames);
  mixState(frames, shares, mixed);
  layer(frames);
  mixState(frames, shares + 4, mixed);
  pairUp(frames);
  mixState(pairs, shares + 8, mixedPairs);
  for (let index = 1; index < LAYERS; index++) {
    layer(pairs);
    mixState(pairs, shares + 8 + index * 4, mixedPairs);
  }
  interpolate(frames, pairs);
  shorten(mixed, frames * WIDTH, MIX_LEVELS, state);
  const last = take(shortLayerSize(WIDTH, OUTPUTS));
  shortProduct(state, WIDTH * 2, frames, WIDTH, last, OUTPUTS, projected, OUTPUTS * 4);
  return projected;
}
