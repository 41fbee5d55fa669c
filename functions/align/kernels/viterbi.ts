// Beam Viterbi by token passing (Young et al. 1989) over a graph of states:
//
//   score[t][s] = emission[t][column(s)] + max(score[t-1][s], max over arcs r->s of score[t-1][r] + weight)
//
// A state with column -1 is a junction, which takes no frame. State 0 is the starting junction, and an arc between
// two junctions must lead to a higher number, so that one sweep in order settles them all.
//
// A token leaves a record only when it enters a state, and records that no token descends from are swept away.
// Memory therefore follows the length of the path, not frames times states.

const NONE: f32 = -Infinity;
const RECORD = 16; // i32 previous record, state, first frame, and a word for the sweep
const SPARE_RECORDS = 1 << 17;

// What a search keeps, beside its scratch, from one stretch of frames to the next.
let pausedUsed = 0;
let pausedBest: f32 = 0;
let pausedTotal: f64 = 0;

function padded(states: i32): i32 {
  return (states + 3) & ~3;
}

function recordCapacity(states: i32, frames: i32): i32 {
  return SPARE_RECORDS + 4 * (states + frames);
}

export function viterbiScratchBytes(states: i32, frames: i32): i32 {
  return padded(states) * 16 + recordCapacity(states, frames) * RECORD;
}

/** The first state from `state` on whose score is above `floor`, or one past the end. Most are not: skip in fours. */
function nextAlive(scores: usize, state: i32, states: i32, floor: f32): i32 {
  for (; state < states; state++) {
    if ((state & 3) === 0) {
      const floors = f32x4.splat(floor);
      while (state < states && !v128.any_true(f32x4.gt(v128.load(scores + state * 4), floors))) state += 4;
    }
    if (state < states && load<f32>(scores + state * 4) > floor) break;
  }
  return state;
}

function clear(scores: usize, states: i32): void {
  for (let state = 0; state < states; state += 4) v128.store(scores + state * 4, f32x4.splat(NONE));
}

function addRecord(records: usize, index: i32, previous: i32, state: i32, frame: i32): void {
  store<i32>(records + index * RECORD, previous);
  store<i32>(records + index * RECORD, state, 4);
  store<i32>(records + index * RECORD, frame, 8);
}

/** Drops the records that no token above `floor` descends from, and returns how many are left. */
function sweep(records: usize, used: i32, scores: usize, links: usize, states: i32, floor: f32): i32 {
  for (let i = 0; i < used; i++) store<i32>(records + i * RECORD, -1, 12);
  for (let s = nextAlive(scores, 0, states, floor); s < states; s = nextAlive(scores, s + 1, states, floor)) {
    let i = load<i32>(links + s * 4);
    for (; i >= 0 && load<i32>(records + i * RECORD, 12) < 0; i = load<i32>(records + i * RECORD)) {
      store<i32>(records + i * RECORD, 0, 12);
    }
  }
  let kept = 0;
  for (let i = 0; i < used; i++) {
    const record = records + i * RECORD;
    if (load<i32>(record, 12) < 0) continue;
    const previous = load<i32>(record);
    const moved = previous < 0 ? -1 : load<i32>(records + previous * RECORD, 12);
    store<i32>(record, kept, 12);
    addRecord(records, kept++, moved, load<i32>(record, 4), load<i32>(record, 8));
  }
  for (let s = nextAlive(scores, 0, states, floor); s < states; s = nextAlive(scores, s + 1, states, floor)) {
    const link = load<i32>(links + s * 4);
    if (link >= 0) store<i32>(links + s * 4, load<i32>(records + link * RECORD, 12));
  }
  return kept;
}

/**
 * Writes the best path's state at each frame and returns its score, or -Infinity if no path reaches a final state.
 *
 * emissions: f32[frames][width]; columns: i32[states]; finals: f32[states], -Infinity where a path may not end;
 * firstArcs: i32[states + 1] into targets: i32[arcs] and weights: f32[arcs]; path: i32[frames];
 * scratch: `viterbiScratchBytes`, aligned to 16.
 *
 * It goes from frame `first` and stops with NaN before frame `stop`, to be called again from there. Both are even.
 */
export function viterbi(
  emissions: usize,
  frames: i32,
  width: i32,
  states: i32,
  columns: usize,
  finals: usize,
  firstArcs: usize,
  targets: usize,
  weights: usize,
  beam: f32,
  scratch: usize,
  path: usize,
  first: i32,
  stop: i32,
): f32 {
  const stride = padded(states) * 4;
  let scores = scratch;
  let links = scratch + stride;
  let nextScores = scratch + stride * 2;
  let nextLinks = scratch + stride * 3;
  const records = scratch + stride * 4;
  const capacity = recordCapacity(states, frames);
  let used = first ? pausedUsed : 0;
  let best: f32 = first ? pausedBest : 0;
  let total: f64 = first ? pausedTotal : 0; // Scores are relative to the frame's best, so an hour loses no precision.
  if (!first) {
    clear(scores, states);
    store<f32>(scores, 0);
    store<i32>(links, -1);
  }

  for (let frame = first; best > NONE; frame++) {
    if (frame === stop) {
      pausedUsed = used;
      pausedBest = best;
      pausedTotal = total;
      return NaN;
    }
    let floor = best - beam;
    // Where the live tokens' own histories fill the records, narrow the beam until they do not.
    for (let narrowed = beam; used + states > capacity; narrowed = min(narrowed, 1000) / 2) {
      floor = best - narrowed;
      used = sweep(records, used, scores, links, states, floor);
      if (narrowed < 1e-3) return NONE;
    }
    clear(nextScores, states);

    // Two sweeps: states that took a frame pass their tokens on, then junctions do, in order.
    for (let pass = 0; pass < 2; pass++) {
      for (let s = nextAlive(scores, 0, states, floor); s < states; s = nextAlive(scores, s + 1, states, floor)) {
        const junction = load<i32>(columns + s * 4) < 0;
        if (junction !== (pass === 1)) continue;
        const score = load<f32>(scores + s * 4);
        const link = load<i32>(links + s * 4);
        if (!junction && score >= load<f32>(nextScores + s * 4)) {
          store<f32>(nextScores + s * 4, score);
          store<i32>(nextLinks + s * 4, link);
        }
        const end = load<i32>(firstArcs + s * 4, 4);
        for (let arc = load<i32>(firstArcs + s * 4); arc < end; arc++) {
          const target = load<i32>(targets + arc * 4) * 4;
          const now = load<i32>(columns + target) < 0;
          const reached = score + load<f32>(weights + arc * 4);
          if (reached <= load<f32>((now ? scores : nextScores) + target)) continue;
          store<f32>((now ? scores : nextScores) + target, reached);
          store<i32>((now ? links : nextLinks) + target, link);
        }
      }
    }

    if (frame === frames) {
      let last = -1;
      let top = NONE;
      for (let s = nextAlive(scores, 0, states, floor); s < states; s = nextAlive(scores, s + 1, states, floor)) {
        const score = load<f32>(scores + s * 4) + load<f32>(finals + s * 4);
        if (score <= top) continue;
        top = score;
        last = load<i32>(links + s * 4);
      }
      for (let t = frames - 1; last >= 0; last = load<i32>(records + last * RECORD)) {
        const record = records + last * RECORD;
        for (; t >= load<i32>(record, 8); t--) store<i32>(path + t * 4, load<i32>(record, 4));
      }
      return f32(total + top);
    }

    const row = emissions + frame * width * 4;
    const shift = best;
    total += shift;
    best = NONE;
    for (let s = nextAlive(nextScores, 0, states, NONE); s < states; s = nextAlive(nextScores, s + 1, states, NONE)) {
      const score = load<f32>(nextScores + s * 4) - shift + load<f32>(row + load<i32>(columns + s * 4) * 4);
      store<f32>(nextScores + s * 4, score);
      best = max(best, score);
      const link = load<i32>(nextLinks + s * 4);
      if (link >= 0 && load<i32>(records + link * RECORD, 4) === s) continue;
      addRecord(records, used, link, s, frame);
      store<i32>(nextLinks + s * 4, used++);
    }

    const spareScores = scores;
    const spareLinks = links;
    scores = nextScores;
    links = nextLinks;
    nextScores = spareScores;
    nextLinks = spareLinks;
  }
  return NONE;
}
