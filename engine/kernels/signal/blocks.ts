// A graph of states, laid out for viterbi.ts. Live states lie close together, so the search takes whole blocks of them,
// and does not branch on any one.
//
// Half of a prompt's states only make a sound last: each has the column of the state before it, and is reached from
// there alone. These followers need no arc and no record, since it is all one at which frame a token moves along them.

import { DEAD, weightOf } from './tokens';

export const BLOCK = 64;
/** Within a block, as one i64: the u16 offsets of its source's token and of its target's offer, then i32 weight. */
export const NEAR_ARC = 8;
/** The addresses of its source's token, of its target's offer and of that block's OFFERED; then i32 weight. */
export const FAR_ARC = 16;
/** A state within its block: the u16 offsets of its token and of its emission. */
export const STEP = 4;

// A block has the addresses at which its arcs begin: near ones and far ones, from states and from junctions. Then come
// those at which its followers' steps end, and its entered states'. Last are two flags.
export const BLOCK_BYTES = 28;
export const FROM_STATES = 0;
export const FROM_JUNCTIONS = 8;
export const FAR = 4;
export const FOLLOWERS_END = 16;
export const ENTERED_END = 20;
export const HOLDS = 24;
export const OFFERED = 25;

// The kinds of state, in the order of a block's steps.
const FOLLOWER = 0;
const ENTERED = 1;
const JUNCTION = 2;

// One graph at a time. Its arrays lie in the caller's scratch.
export let states = 0;
export let held: usize = 0; // i64[states]: the tokens after the last frame
export let offers: usize = 0; // i64[states]: the best that has reached each state since
export let blocks: usize = 0; // and one more, where the last one's arcs end
export let steps: usize = 0; // [states]: those of each kind from the last to the first
let kinds: usize = 0; // u8[states + 1]

function blocksBytes(stateCount: i32): i32 {
  return (stateCount / BLOCK + 2) * BLOCK_BYTES;
}

export function layoutBytes(stateCount: i32, arcCount: i32): i32 {
  return stateCount * (16 + STEP + 1) + 1 + arcCount * FAR_ARC + blocksBytes(stateCount);
}

function isJunction(state: i32): bool {
  return load<u8>(kinds + state) === JUNCTION;
}

export function isFollower(state: i32): bool {
  return load<u8>(kinds + state) === FOLLOWER;
}

/** A junction passes on at once what it is offered. */
export function tokenAt(state: i32): usize {
  return (isJunction(state) ? offers : held) + state * 8;
}

export function blockOf(state: u32): usize {
  return blocks + (state / BLOCK) * BLOCK_BYTES;
}

/** A follower's one way in is free, lies within its block, and is the one way out of the state before it. */
function findKinds(columns: usize, firstArcs: usize, targets: usize, weights: usize): void {
  store<u8>(kinds, JUNCTION);
  store<u8>(kinds + states, JUNCTION);
  for (let state = 1; state < states; state++) {
    const column = load<i32>(columns + state * 4);
    const arc = load<i32>(firstArcs + state * 4) - 1;
    const follows =
      state % BLOCK > 0 &&
      column === load<i32>(columns + state * 4 - 4) &&
      arc === load<i32>(firstArcs + state * 4 - 4) &&
      load<i32>(targets + arc * 4) === state &&
      load<f32>(weights + arc * 4) === 0;
    store<u8>(kinds + state, column < 0 ? JUNCTION : follows ? FOLLOWER : ENTERED);
  }
  for (let state = 0, arc = 0; state < states; state++) {
    for (; arc < load<i32>(firstArcs + state * 4, 4); arc++) {
      const target = load<i32>(targets + arc * 4);
      if (target !== state + 1 && isFollower(target)) store<u8>(kinds + target, ENTERED);
    }
  }
}

function layOutSteps(columns: usize): void {
  for (let first = 0, at = steps; first < states; first += BLOCK) {
    for (let kind = FOLLOWER; kind <= JUNCTION; kind++) {
      for (let state = min(first + BLOCK, states) - 1; state >= first; state--) {
        if (load<u8>(kinds + state) !== kind) continue;
        store<u16>(at, (state - first) * 8);
        store<u16>(at, load<i32>(columns + state * 4) * 8, 2);
        at += STEP;
      }
      if (kind !== JUNCTION) store<usize>(blockOf(first) + (kind === FOLLOWER ? FOLLOWERS_END : ENTERED_END), at);
    }
  }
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
        if (isJunction(state) !== (kind === FROM_JUNCTIONS) || isFollower(state + 1)) continue;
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

/** No state has a token yet. The arrays are those of `startViterbi`, and `at` has `layoutBytes`, aligned to 8. */
export function layOut(
  stateCount: i32,
  columns: usize,
  firstArcs: usize,
  targets: usize,
  weights: usize,
  at: usize,
): void {
  states = stateCount;
  held = at;
  offers = held + states * 8;
  const arcs = offers + states * 8;
  blocks = arcs + load<i32>(firstArcs + states * 4) * FAR_ARC;
  steps = blocks + blocksBytes(states);
  kinds = steps + states * STEP;
  findKinds(columns, firstArcs, targets, weights);
  layOutSteps(columns);
  layOutArcs(FROM_JUNCTIONS, firstArcs, targets, weights, layOutArcs(FROM_STATES, firstArcs, targets, weights, arcs));
  for (let token = held; token < arcs; token += 8) store<i64>(token, DEAD);
  for (let state = 0; state < states; state += BLOCK) store<u16>(blockOf(state), 0, HOLDS);
}
