// Beam Viterbi by token passing (Young et al. 1989) over a graph of states:
//
//   score[t][s] = emission[t][column(s)] + max(score[t-1][s], max over arcs r->s of score[t-1][r] + weight)
//
// A state with column -1 is a junction, which takes no frame. State 0 is the starting junction, and an arc between
// two junctions must lead to a higher number, so that one sweep in order settles them all.
//
// A token leaves a record only when it enters a state, and records that no token descends from are swept away.
// Memory therefore follows the length of the path, not frames times states.
//
// While too many blocks are live the beam narrows, so that the time for a frame does not grow with the graph.

import {
  BLOCK,
  BLOCK_BYTES,
  blockOf,
  blocks,
  ENTERED_END,
  FAR,
  FAR_ARC,
  FOLLOWERS_END,
  FROM_JUNCTIONS,
  FROM_STATES,
  HOLDS,
  held,
  isFollower,
  layOut,
  layoutBytes,
  NEAR_ARC,
  OFFERED,
  offers,
  STEP,
  states,
  steps,
  tokenAt,
} from './blocks';
import {
  DEAD,
  FIRST_FRAME,
  RECORD,
  recordOf,
  STATE,
  STAYED,
  scoreOf,
  sweep,
  UNITS,
  weightOf,
  writeRecord,
} from './tokens';

const MOST_LIVE_BLOCKS = 128;
/** The beam changes by this factor each frame, down to the least share of its full width. */
const NARROWING: f32 = 0.95;
const LEAST_BEAM_SHARE: f32 = 0.25;
const SPARE_RECORDS = 1 << 16;
const MOST_COLUMNS = 128;

/** i64[columns]: a frame's emissions as weights. */
const row = memory.data(MOST_COLUMNS * 8, 8);
const unread = memory.data(1);

// One search at a time. Its records lie in the caller's scratch.
let records: usize = 0;
let freeRecord: usize = 0;
let recordsEnd: usize = 0;
/** Scores are relative to the best of the frame before, and `total` is what that has taken off them, in units. */
let best: i64 = 0;
let total: i64 = 0;
let beamShare: f32 = 1;
let ranOut = false;

function recordBytes(stateCount: i32, frames: i32): i32 {
  return (SPARE_RECORDS + 2 * stateCount + 4 * frames) * RECORD;
}

export function viterbiScratchBytes(stateCount: i32, arcCount: i32, frames: i32): i32 {
  return recordBytes(stateCount, frames) + layoutBytes(stateCount, arcCount);
}

/**
 * columns: i32[states]; firstArcs: i32[states + 1] into targets: i32[arcs] and weights: f32[arcs], none above 0;
 * scratch: `viterbiScratchBytes`, aligned to 8.
 */
export function startViterbi(
  stateCount: i32,
  columns: usize,
  firstArcs: usize,
  targets: usize,
  weights: usize,
  frames: i32,
  scratch: usize,
): void {
  records = scratch;
  freeRecord = records + RECORD;
  recordsEnd = records + recordBytes(stateCount, frames);
  layOut(stateCount, columns, firstArcs, targets, weights, recordsEnd);
  store<i64>(offers, i64(records));
  store<u8>(blocks, 1, OFFERED);
  best = 0;
  total = 0;
  beamShare = 1;
  ranOut = false;
}

/** Whether the records have run out. Until they do, the result does not depend on how many there are. */
export function ranOutOfRecords(): bool {
  return ranOut;
}

/** These need no test against the floor: their block takes this frame, which drops what is under it. */
function followNear(first: usize, stop: usize, from: usize, to: usize): void {
  for (let at = first; at < stop; at += NEAR_ARC) {
    const arc = load<i64>(at);
    const offer = to + (u32(arc) >> 16);
    store<i64>(offer, max(load<i64>(offer), load<i64>(from + u16(arc)) + scoreOf(arc)));
  }
}

function followFar(first: usize, stop: usize, floor: i64): void {
  for (let arc = first; arc < stop; arc += FAR_ARC) {
    const reached = load<i64>(load<usize>(arc)) + (i64(load<u32>(arc, 12)) << 32);
    const offer = load<usize>(arc, 4);
    // One under the floor is not offered at all: its block might not take this frame, and would keep it for a later one.
    store<i64>(offer, max(load<i64>(offer), select(reached, DEAD, reached > floor)));
    store<u8>(select(load<usize>(arc, 8), unread, reached > floor), 1);
  }
}

/** Offers the `tokens` along the arcs of one kind, block by block in order, wherever a flag is set. */
function follow(kind: i32, tokens: usize, floor: i64): void {
  for (let state = 0, block = blocks; state < states; state += BLOCK, block += BLOCK_BYTES) {
    if (!load<u16>(block, HOLDS)) continue;
    const far = load<usize>(block + kind, FAR);
    followNear(load<usize>(block + kind), far, tokens + state * 8, offers + state * 8);
    followFar(far, load<usize>(block + kind, BLOCK_BYTES), floor);
  }
}

/** States that took a frame pass their tokens on, then junctions do. Returns the floor of the beam. */
function pass(beam: f32): i64 {
  const floor = best + weightOf(-beam);
  follow(FROM_STATES, held, floor);
  follow(FROM_JUNCTIONS, offers, floor);
  return floor;
}

/** From the last to the first, so that each finds the token that the one before it had after the last frame. */
function emitFollowers(first: usize, stop: usize, tokens: usize, floor: i64): void {
  for (let at = first; at < stop; at += STEP) {
    const own = tokens + load<u16>(at);
    const moved = max(load<i64>(own), load<i64>(own - 8)) + load<i64>(row + load<u16>(at, 2));
    store<i64>(own, select(moved, DEAD, moved > floor));
  }
}

/** Each state of a block takes the frame with its best offer. Returns the best token: no follower is ahead of its leader. */
function emit(first: i32, frame: i32, floor: i64): i64 {
  const block = blockOf(first);
  const tokens = held + first * 8;
  const offered = offers + first * 8;
  let at = load<usize>(block, FOLLOWERS_END);
  emitFollowers(steps + first * STEP, at, tokens, floor);
  let top = DEAD;
  let free = freeRecord;
  const firstAndFrame = (i64(frame) << 32) + first;
  for (const stop = load<usize>(block, ENTERED_END); at < stop; at += STEP) {
    const offset = usize(load<u16>(at));
    const offer = load<i64>(offered + offset);
    const moved = offer + load<i64>(row + load<u16>(at, 2));
    const stayed = i32(offer) & 1;
    writeRecord(free, offer, firstAndFrame + (offset >> 3));
    const token = select(select(moved - STAYED, scoreOf(moved) + free, stayed), DEAD, moved > floor);
    free += (usize(moved > floor) & ~stayed) * RECORD;
    store<i64>(tokens + offset, token);
    store<i64>(offered + offset, token + STAYED);
    top = max(top, token);
  }
  for (const stop = steps + min(first + BLOCK, states) * STEP; at < stop; at += STEP)
    store<i64>(offered + load<u16>(at), DEAD);
  freeRecord = free;
  store<u16>(block, top > DEAD, HOLDS);
  return top;
}

/** Takes the frames from `first` up to `end`. emissions: f32[end - first][width], none above 0. */
export function advanceViterbi(emissions: usize, width: i32, first: i32, end: i32, beam: f32): void {
  for (let frame = first; frame < end && best > DEAD; frame++) {
    // Where the live tokens' own histories fill the records, narrow the beam until they do not.
    for (let narrowed = beam; freeRecord + states * RECORD >= recordsEnd; narrowed = min(narrowed, 1000) / 2) {
      if (narrowed < beam) ranOut = true;
      freeRecord = sweep(records, freeRecord, held, states, best + weightOf(1 / UNITS - narrowed));
      for (let at = 0; at < states * 8; at += 8) store<i64>(offers + at, load<i64>(held + at) + STAYED);
    }
    for (let column = 0; column < width; column++)
      store<i64>(row + column * 8, weightOf(load<f32>(emissions + ((frame - first) * width + column) * 4)) - best);
    const floor = pass(beam * beamShare) - best;
    let top = DEAD;
    let live = 0;
    for (let state = 0; state < states; state += BLOCK) {
      if (!load<u16>(blockOf(state), HOLDS)) continue;
      top = max(top, emit(state, frame, floor));
      live++;
    }
    beamShare = live > MOST_LIVE_BLOCKS ? max(beamShare * NARROWING, LEAST_BEAM_SHARE) : min(beamShare / NARROWING, 1);
    total += best >> 32;
    best = scoreOf(top);
  }
}

/** Writes the state at each frame of the history of the token in `last`. It passes along followers at once. */
function traceBack(token: i64, last: i32, frames: i32, path: usize): void {
  for (let end = frames, record = recordOf(token); record > records; record = load<usize>(record)) {
    const first = load<i32>(record, FIRST_FRAME);
    for (let frame = first, state = load<i32>(record, STATE); frame < end; frame++) {
      store<i32>(path + frame * 4, state);
      if (isFollower(state + 1) && (end < frames || state !== last)) state++;
    }
    end = first;
  }
}

/**
 * Writes the best path's state at each frame and returns its score, or -Infinity if no path reaches a final state.
 * finals: f32[states], -Infinity where a path may not end; path: i32[frames].
 */
export function finishViterbi(finals: usize, frames: i32, beam: f32, path: usize): f32 {
  if (best === DEAD) return -Infinity;
  const floor = pass(beam);
  let winner = DEAD;
  let last = 0;
  for (let state = 0; state < states; state++) {
    const token = load<i64>(tokenAt(state));
    const weight = load<f32>(finals + state * 4);
    if (token <= floor || weight === -Infinity || token + weightOf(weight) <= winner) continue;
    winner = token + weightOf(weight);
    last = state;
  }
  if (winner === DEAD) return -Infinity;
  traceBack(winner, last, frames, path);
  return f32(total + (winner >> 32)) / UNITS;
}
