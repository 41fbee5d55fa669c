// An isolate has one thread. This is how its requests take turns on it.

import { sleep } from '../../shared/sleep.ts';
import { Budget, type Lease } from './budget.ts';
import { bodyBudget, workBudget, workBytes } from './memory.ts';

/** Assessments that are scored at once. More than three for one caller would only keep its uploads from the thread. */
export const scoringSlots = new Budget({ capacity: 5, keptForOtherTenants: 1, keptForOtherCallers: 1 });
/** Streams that are followed at once. Each takes about a thirtieth of the thread. One caller can have 18. */
export const streamSlots = new Budget({ capacity: 22, keptForOtherTenants: 2, keptForOtherCallers: 2 });

const LONGEST_GIVE_WAY_MS = 400;
const HOLD_BACK_MS = 20;
/** In a busy isolate, the thread is left free for this long after any step of long work, however many such jobs there are. */
const GAP_MS = 2;
/** An isolate counts as busy for this long after a request has met another's work. */
const BUSY_MS = 10_000;
/** A recording this short is scored without pauses, since it is over before others would miss the thread. */
const SENTENCE_SECONDS = 8;
const PHONES_A_SECOND = 10;

interface Hold {
  until: number;
}

const holds = new Set<Hold>();
/** Weak, so that a hold does not keep its request in memory. */
const holdOf = new WeakMap<object, Hold>();
let busyUntil = 0;
let gapUntil = 0;

function holdsAt(now: number): Set<Hold> {
  for (const hold of holds) if (hold.until <= now) holds.delete(hold);
  return holds;
}

/**
 * Pauses long work for a moment. A request that is arriving or being answered makes many short calls, each of which
 * would otherwise wait behind a whole step of that work. It has no work lease then, so `giveWay` could not see it.
 */
export function holdBackLongWork(holder: object): void {
  const now = Date.now();
  const hold = { until: now + HOLD_BACK_MS };
  letLongWorkGoOn(holder);
  holdOf.set(holder, hold);
  holdsAt(now).add(hold);
  if (workBudget.leases().length) busyUntil = now + BUSY_MS;
}

/** Once the holder has a work lease, or has been answered. Otherwise its own work would wait for it. */
export function letLongWorkGoOn(holder: object): void {
  holds.delete(holdOf.get(holder)!);
}

/**
 * Awaited between the steps of work on a recording of this length. It lets work a third as long finish first, so that
 * a sentence does not wait behind a passage.
 */
export async function giveWay(seconds: number): Promise<void> {
  if (seconds <= SENTENCE_SECONDS) return;
  const began = Date.now();
  if (began < busyUntil) gapUntil = began + GAP_MS;
  const mustWait = (now: number): boolean =>
    now < began + LONGEST_GIVE_WAY_MS &&
    (now < gapUntil || holdsAt(now).size > 0 || workBudget.hasLeaseUnder(workBytes(seconds / 3)));
  // Even with no delay, this lets a new request in.
  await sleep(0);
  while (mustWait(Date.now())) await sleep(GAP_MS);
}

/**
 * Awaited before decoding, whose first step has no pause and can be costly for any file. A tenant with three or more
 * uploads under way waits for the sentence of a tenant with one or none.
 */
export async function giveWayToQuietTenants(tenant: string): Promise<void> {
  const isQuietTenantBusy = (): boolean => {
    const bodies = bodyBudget.leases();
    const work = workBudget.leases();
    const byTenant = Map.groupBy(bodies, ({ owner }) => owner.tenant);
    const uploadsOf = (one: string): number => byTenant.get(one)?.length ?? 0;
    const isOthersSentence = ({ owner, size, upload }: Lease): boolean =>
      owner.tenant !== tenant && size < workBytes(2 * SENTENCE_SECONDS) && !upload;
    return (
      uploadsOf(tenant) > 2 &&
      [...bodies, ...work].some((lease) => isOthersSentence(lease) && uploadsOf(lease.owner.tenant) <= 1)
    );
  };
  const deadline = Date.now() + LONGEST_GIVE_WAY_MS;
  while (isQuietTenantBusy() && Date.now() < deadline) await sleep(HOLD_BACK_MS);
}

/** A recording's rough length, for the stages that have only its phones. */
export function secondsToSay(phones: number): number {
  return phones / PHONES_A_SECOND;
}
