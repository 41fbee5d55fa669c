import { Problem } from './problem.ts';

const DAY_MS = 86_400_000;

/** Half-open, in epoch milliseconds. */
export interface Period {
  start: number;
  end: number;
}

/** Both ends are included. A date is a whole day in UTC, and a time is exact. */
export function periodOf({ from, to }: { from?: string; to?: string }): Period {
  const start = from === undefined ? -Infinity : Date.parse(from);
  const end = to === undefined ? Infinity : Date.parse(to) + (to.includes('T') ? 1 : DAY_MS);
  if (start >= end) throw new Problem('invalid_request', `"from" (${from}) is after "to" (${to}).`);
  return { start, end };
}
