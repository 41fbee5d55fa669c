// The acoustic model of models/training/networks/encoder.py, in AssemblyScript. `npm run build:kernels` compiles it to
// encoder.wasm. The caller passes the header's sizes to `configure` once, and puts the weights at `weights()`. Then it
// puts a window's features at `features()`, and calls `encode`.
// models/training/networks/export_acoustic.py writes the weights in the order in which they are taken here.

import { attend, configureAttention } from './attention';
import { byteLayerSize, byteProduct } from './byte-product';
import { BANDS, BLOCK, FRAMES, reserve } from './layout';
import { addShare, gelu, logSoftmax, quantise, rescale, shorten, standardise } from './rows';
import { shortLayerSize, shortProduct } from './short-product';

export { useSumBits } from './byte-product';

/** Levels to a unit, in what the first and the last product read. Their weights' scales undo it. */
const FEATURE_LEVELS: f32 = 8192;
const MIX_LEVELS: f32 = 1024;

/** The mix's weights come first in the file, padded to this. */
const SHARES_BYTES = 64;

let channels = 0;
let width = 0;
let hidden = 0;
let heads = 0;
let layers = 0;
/** Rounded up to whole strips. */
let outputs = 0;
/** Of one frame of the state. */
let rowBytes = 0;

let input: usize = 0; // f32[BANDS][2 * frames]
let steps: usize = 0; // i16[1 + 2 * frames + 1][BANDS], with zeros at both ends
let positions: usize = 0; // f32[FRAMES][width], as are the next two
let state: usize = 0;
let mixed: usize = 0;
let mixedPairs: usize = 0;
let projected: usize = 0; // f32[frames][query, key, value][width]; before that the first convolution, and last the outputs
let block: usize = 0;
let quantised: usize = 0;
let ranges: usize = 0;
let line: usize = 0;
let top: usize = 0;

let cursor: usize = 0;

function take(bytes: usize): usize {
  cursor += bytes;
  return cursor - bytes;
}

/** Sines, then cosines, of wavelengths up to 10,000 frames, each by turning the frame before. */
function fillPositions(): void {
  for (let i = 0; i < width / 2; i++) {
    const angle = Math.exp((-Math.log(10000) * i) / (width / 2 - 1));
    const stepSin = Math.sin(angle);
    const stepCos = Math.cos(angle);
    let sin = 0.0;
    let cos = 1.0;
    for (let frame = 0; frame < FRAMES; frame++) {
      store<f32>(positions + frame * rowBytes + i * 4, f32(sin));
      store<f32>(positions + frame * rowBytes + i * 4 + rowBytes / 2, f32(cos));
      const next = sin * stepCos + cos * stepSin;
      cos = cos * stepCos - sin * stepSin;
      sin = next;
    }
  }
}

function layerSize(): i32 {
  const attention = byteLayerSize(width, 3 * width) + byteLayerSize(width, width);
  return 4 * rowBytes + attention + byteLayerSize(width, hidden) + (hidden / width) * byteLayerSize(width, width);
}

/** Returns how many bytes of weights a model of these sizes has. engine/acoustic/weights.ts says which sizes work. */
export function configure(
  channelCount: i32,
  stateWidth: i32,
  hiddenWidth: i32,
  headCount: i32,
  layerCount: i32,
  outputCount: i32,
): i32 {
  channels = channelCount;
  width = stateWidth;
  hidden = hiddenWidth;
  heads = headCount;
  layers = layerCount;
  outputs = (outputCount + 7) & ~7;
  rowBytes = width * 4;

  configureAttention(width, heads);
  input = reserve(BANDS * 2 * FRAMES * 4);
  steps = reserve((2 * FRAMES + 8) * BANDS * 2);
  positions = reserve(FRAMES * rowBytes);
  state = reserve(FRAMES * rowBytes);
  mixed = reserve(FRAMES * rowBytes);
  mixedPairs = reserve((FRAMES / 2) * rowBytes);
  projected = reserve(4 * max(FRAMES * max(3 * width, outputs), (2 * FRAMES + 1) * channels));
  block = reserve(BLOCK * hidden * 4);
  quantised = reserve(BLOCK * max(width, 3 * channels));
  ranges = reserve(BLOCK * 8);
  line = reserve(max(rowBytes, BANDS * 4));
  top = reserve(0);
  memory.grow(i32(top >> 16) + 1);
  fillPositions();

  const convolutions = shortLayerSize(3 * BANDS, channels) + byteLayerSize(3 * channels, width);
  return SHARES_BYTES + convolutions + layers * layerSize() + shortLayerSize(width, outputs);
}

/** Two convolutions of width 3, the second with stride 2. Three rows side by side are one row of a product. */
function embed(frames: i32): void {
  const stepBytes = channels * 4;
  memory.fill(steps, 0, (2 * frames + 2) * BANDS * 2);
  for (let step = 0; step < 2 * frames; step++) {
    for (let band = 0; band < BANDS; band++)
      store<f32>(line + band * 4, load<f32>(input + (band * 2 * frames + step) * 4));
    shorten(line, BANDS, FEATURE_LEVELS, steps + (step + 1) * BANDS * 2);
  }
  memory.fill(projected, 0, stepBytes);
  const first = take(shortLayerSize(3 * BANDS, channels));
  shortProduct(steps, BANDS * 2, 2 * frames, 3 * BANDS, first, channels, projected + stepBytes, stepBytes);
  gelu(projected + stepBytes, 2 * frames * channels);

  const second = take(byteLayerSize(3 * channels, width));
  for (let start = 0; start < frames; start += BLOCK) {
    const rows = min(BLOCK, frames - start);
    for (let row = 0; row < rows; row++)
      quantise(projected + (start + row) * 2 * stepBytes, 3 * channels, row, quantised, ranges);
    byteProduct(quantised, ranges, rows, 3 * channels, second, width, state + start * rowBytes, false);
  }
  gelu(state, frames * width);
  addShare(positions, frames * width, 1, state);
}

/** Layer norm and quantisation of a block of the state. */
function normalise(start: i32, rows: i32, norm: usize): void {
  for (let row = 0; row < rows; row++) {
    standardise(state + (start + row) * rowBytes, width, line);
    rescale(line, width, norm);
    quantise(line, width, row, quantised, ranges);
  }
}

/** Adds the state to the mix that the last product reads. `share` is the address of its weight. */
function mixState(rows: i32, share: usize, mix: usize): void {
  for (let row = 0; row < rows; row++) {
    standardise(state + row * rowBytes, width, line);
    addShare(line, width, load<f32>(share), mix + row * rowBytes);
  }
}

/** Each two frames of the state become their mean. An odd one at the end is paired with itself. */
function pairUp(frames: i32): void {
  for (let frame = 0; frame < frames; frame += 2) {
    memory.fill(line, 0, rowBytes);
    addShare(state + frame * rowBytes, width, 0.5, line);
    addShare(state + min(frame + 1, frames - 1) * rowBytes, width, 0.5, line);
    memory.copy(state + (frame / 2) * rowBytes, line, rowBytes);
  }
}

/** Adds the pairs' mix to the frames', on the line between each pair and the next. */
function interpolate(frames: i32, pairs: i32): void {
  for (let frame = 0; frame < frames; frame++) {
    const own = frame / 2;
    const nearest = min(max(own + (frame % 2) * 2 - 1, 0), pairs - 1);
    addShare(mixedPairs + own * rowBytes, width, 0.75, mixed + frame * rowBytes);
    addShare(mixedPairs + nearest * rowBytes, width, 0.25, mixed + frame * rowBytes);
  }
}

function layer(frames: i32): void {
  const square = byteLayerSize(width, width);
  const attentionNorm = take(2 * rowBytes);
  const project = take(byteLayerSize(width, 3 * width));
  const mix = take(square);
  const feedNorm = take(2 * rowBytes);
  const widen = take(byteLayerSize(width, hidden));
  const narrow = take((hidden / width) * square);

  for (let start = 0; start < frames; start += BLOCK) {
    const rows = min(BLOCK, frames - start);
    normalise(start, rows, attentionNorm);
    byteProduct(quantised, ranges, rows, width, project, 3 * width, projected + start * 3 * rowBytes, false);
  }
  for (let head = 0; head < width; head += width / heads) attend(projected + head * 4, frames);
  for (let start = 0; start < frames; start += BLOCK) {
    const rows = min(BLOCK, frames - start);
    for (let row = 0; row < rows; row++)
      quantise(projected + (start + row) * 3 * rowBytes, width, row, quantised, ranges);
    byteProduct(quantised, ranges, rows, width, mix, width, state + start * rowBytes, true);
    normalise(start, rows, feedNorm);
    byteProduct(quantised, ranges, rows, width, widen, hidden, block, false);
    gelu(block, rows * hidden);
    // A few hidden units are far larger than the rest. With a range for each part, they blur only their own.
    for (let part = 0; part < hidden / width; part++) {
      for (let row = 0; row < rows; row++)
        quantise(block + row * hidden * 4 + part * rowBytes, width, row, quantised, ranges);
      byteProduct(quantised, ranges, rows, width, narrow + part * square, width, state + start * rowBytes, true);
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
 * Returns the address of f32[frames][outputs]. Each row begins with two sets of log probabilities, of `classes` each.
 * Products round `frames` up to four: the rows past the end hold whatever was there, and no real row reads them.
 */
export function encode(frames: i32, classes: i32): usize {
  cursor = top;
  const shares = take(SHARES_BYTES); // f32[layers + 2]
  const pairs = (frames + 1) / 2;
  memory.fill(mixed, 0, frames * rowBytes);
  memory.fill(mixedPairs, 0, pairs * rowBytes);
  embed(frames);
  mixState(frames, shares, mixed);
  layer(frames);
  mixState(frames, shares + 4, mixed);
  pairUp(frames);
  mixState(pairs, shares + 8, mixedPairs);
  for (let index = 1; index < layers; index++) {
    layer(pairs);
    mixState(pairs, shares + 8 + index * 4, mixedPairs);
  }
  interpolate(frames, pairs);
  shorten(mixed, frames * width, MIX_LEVELS, state);
  const last = take(shortLayerSize(width, outputs));
  shortProduct(state, width * 2, frames, width, last, outputs, projected, outputs * 4);
  for (let row = projected; row < projected + frames * outputs * 4; row += outputs * 4) {
    logSoftmax(row, classes, line);
    logSoftmax(row + classes * 4, classes, line);
  }
  return projected;
}
