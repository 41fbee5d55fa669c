// The search's tokens, and the records of where they have been.
//
// A token is one i64: a score in fixed point above, and below it the address of its last record, plus one if it has not
// left that record's state. So the better of two tokens is their maximum, which needs no branch.

export const UNITS: f32 = 1024;
/** In units. No beam is wider and no weight is lower, so that a dead token's score has room to fall. */
const WIDEST_BEAM = 1 << 28;
export const DEAD = i64(-3 * WIDEST_BEAM) << 32;
export const STAYED: i64 = 1;
/** The address of the record before; a mark, which is 0 but in a sweep; i32 state and first frame. The first is the start. */
export const RECORD = 16;
const MARK = 4;
export const STATE = 8;
export const FIRST_FRAME = 12;

/** What adds this score to a token's. */
export function weightOf(score: f32): i64 {
  return i64(nearest(max(score * UNITS, -f32(WIDEST_BEAM)))) << 32;
}

/** The token without its record. */
export function scoreOf(token: i64): i64 {
  return (token >> 32) << 32;
}

export function recordOf(token: i64): usize {
  return usize(token) & ~1;
}

export function writeRecord(record: usize, offer: i64, stateAndFrame: i64): void {
  store<u64>(record, u32(offer));
  store<i64>(record, stateAndFrame, STATE);
}

/** Kills the tokens at or below `floor`, drops the records that no other descends from, and returns their new end. */
export function sweep(records: usize, end: usize, tokens: usize, states: i32, floor: i64): usize {
  store<usize>(records, records, MARK);
  for (let at = tokens; at < tokens + states * 8; at += 8) {
    if (load<i64>(at) <= floor) store<i64>(at, DEAD);
    else
      for (let record = recordOf(load<i64>(at)); !load<usize>(record, MARK); record = load<usize>(record))
        store<usize>(record, 1, MARK);
  }
  // The mark now becomes the record's new address.
  let kept = records + RECORD;
  for (let record = kept; record < end; record += RECORD) {
    if (!load<usize>(record, MARK)) continue;
    store<usize>(record, kept, MARK);
    store<usize>(kept, load<usize>(load<usize>(record), MARK));
    store<i64>(kept, load<i64>(record, STATE), STATE);
    kept += RECORD;
  }
  for (let at = tokens; at < tokens + states * 8; at += 8)
    if (load<i64>(at) > floor) store<usize>(at, load<usize>(recordOf(load<i64>(at)), MARK));
  for (let record = records + RECORD; record < kept; record += RECORD) store<usize>(record, 0, MARK);
  return kept;
}
