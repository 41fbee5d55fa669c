// The search's tokens, and the records of where they have been.
//
// A token is one i64: a score in fixed point above, and below it the address of its last record, plus one if it has not
// left that record's state. So the better of two tokens is their maximum, which needs no branch.

export const UNITS: f32 = 1024;
/** In units. No beam is wider and no weight is lower, so that a dead token's score has room to fall. */
const WIDEST_BEAM = 1 << 28;
export const DEAD = i64(-3 * WIDEST_BEAM) << 32;
export const STAYED: i64 = 1;
/** The address of the record before; i32 state and first frame; and a word for the sweep. The first record is the start. */
export const RECORD = 16;

/** What adds this score to a token's. */
export function weightOf(score: f32): i64 {
  return i64(nearest(max(score * UNITS, -f32(WIDEST_BEAM)))) << 32;
}

/** The token without its record. */
export function scoreOf(token: i64): i64 {
  return (token >> 32) << 32;
}

function recordOf(token: i64): usize {
  return usize(token) & ~1;
}

/** Kills the tokens at or below `floor`, drops the records that no other descends from, and returns their new end. */
export function sweep(records: usize, end: usize, tokens: usize, states: i32, floor: i64): usize {
  for (let record = records + RECORD; record < end; record += RECORD) store<usize>(record, 0, 12);
  store<usize>(records, records, 12);
  for (let at = tokens; at < tokens + states * 8; at += 8) {
    if (load<i64>(at) <= floor) store<i64>(at, DEAD);
    else
      for (let record = recordOf(load<i64>(at)); !load<usize>(record, 12); record = load<usize>(record))
        store<usize>(record, 1, 12);
  }
  // The word for the sweep now becomes the record's new address.
  let kept = records + RECORD;
  for (let record = kept; record < end; record += RECORD) {
    if (!load<usize>(record, 12)) continue;
    store<usize>(record, kept, 12);
    store<usize>(kept, load<usize>(load<usize>(record), 12));
    store<i64>(kept, load<i64>(record, 4), 4);
    kept += RECORD;
  }
  for (let at = tokens; at < tokens + states * 8; at += 8)
    if (load<i64>(at) > floor) store<usize>(at, load<usize>(recordOf(load<i64>(at)), 12));
  return kept;
}

/** Writes the state at each frame of the token's history. */
export function traceBack(records: usize, token: i64, frames: i32, path: usize): void {
  for (let t = frames - 1, record = recordOf(token); record > records; record = load<usize>(record))
    for (; t >= load<i32>(record, 8); t--) store<i32>(path + t * 4, load<i32>(record, 4));
}
