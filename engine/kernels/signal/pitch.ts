// YIN (de Cheveigné and Kawahara 2002), every 20 ms, on the signal smoothed and halved to 8 kHz:
//
//   d(lag)  = sum over a window of (x[i] - x[i + lag])^2
//   d'(lag) = d(lag) / mean of d(1..lag)
//
// The period is the first dip of d' that is nearly as deep as the deepest.

const HOP = 320;
const WINDOW = 200;
const SHORTEST = 13; // 615 Hz
const LONGEST = 124; // 65 Hz
const SPAN = WINDOW + LONGEST + 4;
/** The frame's middle, in which its swing is measured. */
const MIDDLE = 128;
const HALVED_SCALE: f32 = 8 * 32768;
const NEARLY: f32 = 0.08;
const VOICED_BELOW: f32 = 0.45;
const LARGEST_STEP: f32 = 1.15;
/** From a frame's least value to its greatest. A window's squared differences then fit 32 bits. */
const LEVELS: f32 = 3200;

const halved = memory.data(SPAN * 4, 16); // i32[SPAN]
const levelled = memory.data(SPAN * 2, 16); // i16[SPAN]
const dips = memory.data((LONGEST + 2) * 4); // f32[LONGEST + 2]

function dip(lag: i32): f32 {
  return load<f32>(dips + lag * 4);
}

function difference(lag: i32): f32 {
  // Both windows move, so that the pair stays centred on the frame.
  const first = levelled + ((LONGEST + 2 - lag) >> 1) * 2;
  let sums = i32x4.splat(0);
  for (let at = first; at < first + WINDOW * 2; at += 16) {
    const gaps = i16x8.sub(v128.load(at), v128.load(at + lag * 2));
    sums = i32x4.add(sums, i32x4.dot_i16x8_s(gaps, gaps));
  }
  sums = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
  return f32(i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1));
}

function framePitch(): f32 {
  level();
  let running: f32 = 0;
  let deepest: f32 = 1;
  for (let lag = 1; lag <= LONGEST + 1; lag++) {
    const d = difference(lag);
    running += d;
    store<f32>(dips + lag * 4, running > 0 ? (d * f32(lag)) / running : 1);
    if (lag >= SHORTEST && lag <= LONGEST) deepest = min(deepest, dip(lag));
  }
  if (deepest > VOICED_BELOW) return 0;
  let lag = SHORTEST;
  while (dip(lag) > deepest + NEARLY) lag++;
  while (lag < LONGEST && dip(lag + 1) < dip(lag)) lag++;
  const bend = dip(lag - 1) - 2 * dip(lag) + dip(lag + 1);
  const offset: f32 = bend > 0 ? (dip(lag - 1) - dip(lag + 1)) / (2 * bend) : 0;
  return 8000 / (f32(lag) + max<f32>(-0.5, min<f32>(0.5, offset)));
}

function isNear(hertz: f32, other: f32): bool {
  return other < hertz * LARGEST_STEP && hertz < other * LARGEST_STEP;
}

/** A pitch that neither neighbour shares is a fricative's chance period, or an octave out. */
function dropStrays(hertz: usize, frames: i32): void {
  let before: f32 = 0;
  for (let frame = 0; frame < frames; frame++) {
    const own = load<f32>(hertz + frame * 4);
    const after: f32 = frame + 1 < frames ? load<f32>(hertz + frame * 4, 4) : 0;
    if (!isNear(own, before) && !isNear(own, after)) store<f32>(hertz + frame * 4, 0);
    before = own;
  }
}

/** Fills `halved`, whose full scale is HALVED_SCALE. */
function halve(samples: usize): void {
  const weights = i16x8(1, 2, 1, 2, 1, 2, 1, 2);
  for (let i = 0; i < SPAN * 4; i += 16) {
    const first = i32x4.dot_i16x8_s(v128.load(samples + i), weights);
    const second = i32x4.dot_i16x8_s(v128.load(samples + i, 4), i16x8.splat(2));
    const third = i32x4.dot_i16x8_s(v128.load(samples + i, 6), i16x8(0, 1, 0, 1, 0, 1, 0, 1));
    v128.store(halved + i, i32x4.add(first, i32x4.add(second, third)));
  }
}

/** Of `halved` from `first` up to `end`, which are multiples of 4. */
function swing(first: i32, end: i32): f32 {
  let low = v128.load(halved + first * 4);
  let high = low;
  for (let at = halved + first * 4; at < halved + end * 4; at += 16) {
    low = i32x4.min_s(low, v128.load(at));
    high = i32x4.max_s(high, v128.load(at));
  }
  return f32(greatest(high) + greatest(i32x4.neg(low)));
}

function greatest(lanes: v128): i32 {
  const pairs = i32x4.max_s(lanes, i32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return max(i32x4.extract_lane(pairs, 0), i32x4.extract_lane(pairs, 1));
}

/** Fills `levelled`. */
function level(): void {
  const origin = v128.load32_splat(halved);
  const factor = f32x4.splat(LEVELS / max<f32>(swing(0, SPAN), 1));
  for (let i = 0; i < SPAN; i += 4) {
    const scaled = f32x4.mul(f32x4.convert_i32x4_s(i32x4.sub(v128.load(halved + i * 4), origin)), factor);
    const whole = i32x4.trunc_sat_f32x4_s(f32x4.nearest(scaled));
    v128.store64_lane(levelled + i * 2, i16x8.narrow_i32x4_s(whole, whole), 0);
  }
}

/**
 * samples: i16[(frames - 1) * 320 + 660], so a frame's centre is 330 samples in; hertz: f32[frames], 0 if unvoiced.
 * So is a frame whose middle swings by less than `quietest`, as a share of full scale: that is hum or an echo.
 */
export function pitch(samples: usize, frames: i32, quietest: f32, hertz: usize): void {
  for (let frame = 0; frame < frames; frame++) {
    halve(samples + frame * HOP * 2);
    const isQuiet = swing((SPAN - MIDDLE) / 2, (SPAN + MIDDLE) / 2) < quietest * HALVED_SCALE;
    store<f32>(hertz + frame * 4, isQuiet ? 0 : framePitch());
  }
  dropStrays(hertz, frames);
}
