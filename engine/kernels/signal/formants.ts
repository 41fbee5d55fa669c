// The first two formants, with the settings that Praat gives a woman's voice: 11 kHz, pre-emphasis from 50 Hz, a
// Gaussian window of 50 ms (25 ms effective), and ten poles by Burg's method. A formant is the angle of a pole.

import { at, put, raiseOrder } from './prediction';

const RATE = 11000;
const LENGTH = 550;
const POLES = 10;
/** Eleven samples out for sixteen in, each from this many. */
const TAPS = 60;
const EDGE_HERTZ = 50;

const filters = memory.data(11 * TAPS * 8); // f64[11 phases][TAPS]
const gaussian = memory.data(LENGTH * 8); // f64[LENGTH], as are the next two
const forward = memory.data(LENGTH * 8);
const backward = memory.data(LENGTH * 8);
const a = memory.data((POLES + 1) * 8); // f64[1 + POLES]
const real = memory.data(POLES * 8); // f64[POLES], as is the next
const imaginary = memory.data(POLES * 8);

function fillTables(): void {
  for (let i = 0; i < 11 * TAPS; i++) {
    const offset = (i % TAPS) - (TAPS / 2 - 1) - f64(i / TAPS) / 11;
    const angle = (Math.PI * offset * 11) / 16;
    put(filters, i, (angle ? Math.sin(angle) / angle : 1) * (1 + Math.cos((2 * Math.PI * offset) / TAPS)));
  }
  for (let i = 0; i < LENGTH; i++)
    put(gaussian, i, Math.exp(-48 * Math.pow((i - (LENGTH - 1) / 2.0) / (LENGTH + 1), 2)) - Math.exp(-12));
}

function resample(samples: usize): void {
  const emphasis = Math.exp((-2 * Math.PI * EDGE_HERTZ) / RATE);
  let previous = 0.0;
  for (let i = 0; i <= LENGTH; i++) {
    const from = samples + ((i * 16) / 11 + 2) * 2;
    const filter = filters + ((i * 16) % 11) * TAPS * 8;
    let value = 0.0;
    for (let tap = 0; tap < TAPS; tap++) value += at(filter, tap) * load<i16>(from + tap * 2);
    if (i) put(forward, i - 1, (value - emphasis * previous) * at(gaussian, i - 1));
    previous = value;
  }
  memory.copy(backward, forward, LENGTH * 8);
}

/** k = -2 sum(f b) / sum(f^2 + b^2), over the forward and backward errors. False for a silent window. */
function burg(): bool {
  for (let n = 1; n <= POLES; n++) {
    let product = 0.0;
    let squares = 0.0;
    for (let i = n; i < LENGTH; i++) {
      product += at(forward, i) * at(backward, i - 1);
      squares += at(forward, i) * at(forward, i) + at(backward, i - 1) * at(backward, i - 1);
    }
    if (!squares) return false;
    const k = (-2 * product) / squares;
    for (let i = LENGTH - 1; i >= n; i--) {
      put(backward, i, at(backward, i - 1) + k * at(forward, i));
      put(forward, i, at(forward, i) + k * at(backward, i - 1));
    }
    raiseOrder(a, n, k);
  }
  return true;
}

/** Durand and Kerner: every root z moves by -p(z) / (the product of z less each other root). */
function findPoles(): void {
  for (let i = 0; i < POLES; i++) {
    put(real, i, 0.9 * Math.cos(0.25 + (2 * Math.PI * i) / POLES));
    put(imaginary, i, 0.9 * Math.sin(0.25 + (2 * Math.PI * i) / POLES));
  }
  for (let round = 0, moved = 1.0; round < 100 && moved > 1e-7; round++) {
    moved = 0;
    for (let i = 0; i < POLES; i++) {
      const x = at(real, i);
      const y = at(imaginary, i);
      let pRe = 1.0;
      let pIm = 0.0;
      let qRe = 1.0;
      let qIm = 0.0;
      for (let j = 0; j < POLES; j++) {
        const nextP = pRe * x - pIm * y + at(a, j + 1);
        pIm = pRe * y + pIm * x;
        pRe = nextP;
        if (j === i) continue;
        const nextQ = qRe * (x - at(real, j)) - qIm * (y - at(imaginary, j));
        qIm = qRe * (y - at(imaginary, j)) + qIm * (x - at(real, j));
        qRe = nextQ;
      }
      const size = qRe * qRe + qIm * qIm;
      put(real, i, x - (pRe * qRe + pIm * qIm) / size);
      put(imaginary, i, y - (pIm * qRe - pRe * qIm) / size);
      moved += abs(at(real, i) - x) + abs(at(imaginary, i) - y);
    }
  }
}

/** samples: i16[864], around the instant; out: f32[F1, F2] in hertz, 0 where there is none. */
export function formants(samples: usize, out: usize): void {
  if (!at(gaussian, LENGTH / 2)) fillTables();
  memory.fill(out, 0, 8);
  resample(samples);
  if (!burg()) return;
  findPoles();
  for (let i = 0; i < POLES; i++) {
    const hertz = f32((Math.atan2(at(imaginary, i), at(real, i)) * RATE) / (2 * Math.PI));
    if (!(hertz > f32(EDGE_HERTZ) && hertz < f32(RATE / 2 - EDGE_HERTZ))) continue;
    if (!load<f32>(out) || hertz < load<f32>(out)) {
      store<f32>(out, load<f32>(out), 4);
      store<f32>(out, hertz);
    } else if (!load<f32>(out, 4) || hertz < load<f32>(out, 4)) {
      store<f32>(out, hertz, 4);
    }
  }
}
