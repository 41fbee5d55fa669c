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
const NEARLY: f32 = 0.08;
const VOICED_BELOW: f32 = 0.45;
const LARGEST_STEP: f32 = 1.15;

const halved = memory.data(SPAN * 4, 16); // f32[SPAN]
const dips = memory.data((LONGEST + 2) * 4); // f32[LONGEST + 2]

function dip(lag: i32): f32 {
  return load<f32>(dips + lag * 4);
}

function framePitch(): f32 {
  let running: f32 = 0;
  let deepest: f32 = 1;
  for (let lag = 1; lag <= LONGEST + 1; lag++) {
    // Both windows move, so that the pair stays centred on the frame.
    const first = halved + ((LONGEST + 2 - lag) >> 1) * 4;
    let sums = f32x4.splat(0);
    for (let at = first; at < first + WINDOW * 4; at += 32) {
      const a = f32x4.sub(v128.load(at), v128.load(at + lag * 4));
      const b = f32x4.sub(v128.load(at, 16), v128.load(at + lag * 4, 16));
      sums = f32x4.add(sums, f32x4.add(f32x4.mul(a, a), f32x4.mul(b, b)));
    }
    const low = f32x4.extract_lane(sums, 0) + f32x4.extract_lane(sums, 1);
    const d = low + f32x4.extract_lane(sums, 2) + f32x4.extract_lane(sums, 3);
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

/**
 * samples: i16[(frames - 1) * 320 + 660], so a frame's centre is 330 samples in; hertz: f32[frames], 0 if unvoiced.
 * So is a frame whose middle swings by less than `quietest`, as a share of full scale: that is hum or an echo.
 */
export function pitch(samples: usize, frames: i32, quietest: f32, hertz: usize): void {
  for (let frame = 0; frame < frames; frame++) {
    let low: f32 = Infinity;
    let high: f32 = -Infinity;
    for (let i = 0; i < SPAN; i++) {
      const at = samples + (frame * HOP + i * 2) * 2;
      const outer = i32(load<i16>(at)) + load<i16>(at, 8);
      const inner = i32(load<i16>(at, 2)) + load<i16>(at, 4) + load<i16>(at, 6);
      const value = f32(outer + 2 * inner) / (8 * 32768);
      store<f32>(halved + i * 4, value);
      if (abs(i - SPAN / 2) > LONGEST / 2) continue;
      low = min(low, value);
      high = max(high, value);
    }
    store<f32>(hertz + frame * 4, high - low < quietest ? 0 : framePitch());
  }
  dropStrays(hertz, frames);
}
