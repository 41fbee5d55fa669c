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
// Live states lie close together, so the search takes whole blocks of them, and does not branch on any one.
// While too many blocks are live the beam narrows, so that the time for a frame does not grow with the graph.

import { DEAD, RECORD, STAYED, scoreOf, sweep, traceBack, UNITS, weightOf } from './tokens';

const BLOCK = 32;
const MOST_LIVE_BLOCKS = 256;
/** The beam changes by this factor each frame, down to the least share of its full width. */
const NARROWING: f32 = 0.95;
const LEAST_BEAM_SHARE: f32 = 0.25;
const SPARE_RECORDS = 1 << 16;
const MOST_COLUMNS = 128;
/** Within a block, as one i64: the u16 offsets of its source's token and of its target's offer, then i32 weight. */
const NEAR_ARC = 8;
/** The addresses of its source's token, of its target's offer and of that block's OFFERED; then i32 weight. */
const FAR_ARC = 16;
/** The addresses at which its near arcs and its far arcs begin, from states and then from junctions; then two flags. */
const BLOCK_BYTES = 20;
const FROM_STATES = 0;
const FROM_JUNCTIONS = 8;
const FAR = 4;
const HOLDS = 16;
const OFFERED = 17;

/** i64[1 + columns]: a frame's emissions as weights, after one for the junctions, which kills their tokens. */
const row = memory.data(8 + MOST_COLUMNS * 8, 8) + 8;
const unread = memory.data(1);

// One search at a time. Its arrays lie in the caller's scratch.
let states = 0;
let columns: usize = 0; // i32[states]
let held: usize = 0; // i64[states]: the tokens after the last frame
let offers: usize = 0; // i64[states]: the best that has reached each state since
let blocks: usize = 0; // and one more, where the last one's arcs end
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
  const blockBytes = (stateCount / BLOCK + 2) * BLOCK_BYTES;
  return stateCount * 16 + recordBytes(stateCount, frames) + arcCount * FAR_ARC + blockBytes;
}

function isJunction(state: i32): bool {
  return load<i32>(columns + state * 4) < 0;
}

/** A junction passes on at once what it is offered. */
function tokenAt(state: i32): usize {
  return (isJunction(state) ? offers : held) + state * 8;
}

function blockOf(state: u32): usize {
  return blocks + (state / BLOCK) * BLOCK_BYTES;
}

/** Returns the arc's end. */
function writeArc(at: usize, source: u32, target: u32, weight: i64, reach: i32): usize {
  if (reach !== FAR) {
    store<i64>(at, weight + (((target % BLOCK) * 8) << 16) + (source % BLOCK) * 8);
    return at + NEAR_ARC;
  }
  store<usize>(at, tokenAt(source));
  store<usize>(at, offers + target * 8, 4);
  store<usize>(at, blockOf(target) + OFFERED, 8);
  store<i32>(at, i32(weight >> 32), 12);
  return at + FAR_ARC;
}

/** Lays out the arcs of one kind, FROM_STATES or FROM_JUNCTIONS, block by block, and returns their end. */
function layOutArcs(kind: i32, firstArcs: usize, targets: usize, weights: usize, at: usize): usize {
  for (let first = 0; first < states; first += BLOCK) {
    for (let reach = 0; reach <= FAR; reach += FAR) {
      store<usize>(blockOf(first) + kind + reach, at);
      for (let state = first; state < min(first + BLOCK, states); state++) {
        if (isJunction(state) !== (kind === FROM_JUNCTIONS)) continue;
        for (let arc = load<i32>(firstArcs + state * 4); arc < load<i32>(firstArcs + state * 4, 4); arc++) {
          const target = load<i32>(targets + arc * 4);
          if (u32(target - first) >= u32(BLOCK) === (reach === FAR))
            at = writeArc(at, state, target, weightOf(load<f32>(weights + arc * 4)), reach);
        }
      }
    }
  }
  store<usize>(blockOf(states - 1) + BLOCK_BYTES + kind, at);
  return at;
}

/**
 * columns: i32[states]; firstArcs: i32[states + 1] into targets: i32[arcs] and weights: f32[arcs], none above 0;
 * scratch: `viterbiScratchBytes`, aligned to 8.
 */
export function startViterbi(
  stateCount: i32,
  stateColumns: usize,
  firstArcs: usize,
  targets: usize,
  weights: usize,
  frames: i32,
  scratch: usize,
): void {
  states = stateCount;
  columns = stateColumns;
  held = scratch;
  offers = held + states * 8;
  records = offers + states * 8;
  freeRecord = records + RECORD;
  recordsEnd = records + recordBytes(states, frames);
  blocks = recordsEnd + load<i32>(firstArcs + states * 4) * FAR_ARC;
  layOutArcs(
    FROM_JUNCTIONS,
    firstArcs,
    targets,
    weights,
    layOutArcs(FROM_STATES, firstArcs, targets, weights, recordsEnd),
  );
  for (let at = held; at < records; at += 8) store<i64>(at, DEAD);
  for (let state = 0; state < states; state += BLOCK) store<u16>(blockOf(state), 0, HOLDS);
  store<i64>(offers, i64(records));
  store<u8>(blocks, 1, OFFERED);
  store<i64>(row - 8, DEAD);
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

/** Each state of a block takes the frame with its best offer. Returns the best token. */
function emit(first: i32, frame: i32, floor: i64): i64 {
  const toHeld = held - offers;
  const stop = offers + min(first + BLOCK, states) * 8;
  let top = DEAD;
  let free = freeRecord;
  let column = columns + first * 4;
  let stateAndFrame = (i64(frame) << 32) + first;
  for (let at = offers + first * 8; at < stop; at += 8, column += 4, stateAndFrame++) {
    const offer = load<i64>(at);
    const moved = offer + load<i64>(row + load<i32>(column) * 8);
    const stayed = i32(offer) & 1;
    store<usize>(free, usize(offer));
    store<i64>(free, stateAndFrame, 4);
    const token = select(select(moved - STAYED, scoreOf(moved) + free, stayed), DEAD, moved > floor);
    free = select(free + RECORD, free, usize(token) === free);
    store<i64>(at + toHeld, token);
    store<i64>(at, token + STAYED);
    top = max(top, token);
  }
  freeRecord = free;
  store<u16>(blockOf(first), top > DEAD, HOLDS);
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

/**
 * Writes the best path's state at each frame and returns its score, or -Infinity if no path reaches a final state.
 * finals: f32[states], -Infinity where a path may not end; path: i32[frames].
 */
export function finishViterbi(finals: usize, frames: i32, beam: f32, path: usize): f32 {
  if (best === DEAD) return -Infinity;
  const floor = pass(beam);
  let winner = DEAD;
  for (let state = 0; state < states; state++) {
    const token = load<i64>(tokenAt(state));
    const weight = load<f32>(finals + state * 4);
    if (token > floor && weight > -Infinity) winner = max(winner, token + weightOf(weight));
  }
  if (winner === DEAD) return -Infinity;
  traceBack(records, winner, frames, path);
  return f32(total + (winner >> 32)) / UNITS;
}
