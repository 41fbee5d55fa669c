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
/** After any step of long work the thread is left free for this long, however many such jobs there are. */
const GAP_MS = 2;
/** A recording this short is scored without pauses, since it is over before others would miss the thread. */
const SENTENCE_SECONDS = 8;
const PHONES_A_SECOND = 10;
let heldBackUntil = 0;

/**
 * Pauses long work for a moment. A request that is arriving or being answered makes many short calls, each of which
 * would otherwise wait behind a whole step of that work. It has no work lease then, so `giveWay` could not see it.
 */
export function holdBackLongWork(): void {
  heldBackUntil = Date.now() + HOLD_BACK_MS;
}

/**
 * Awaited between the steps of work on a recording of this length. It lets work a third as long finish first, so that
 * a sentence does not wait behind a passage.
 */
export async function giveWay(seconds: number): Promise<void> {
  if (seconds <= SENTENCE_SECONDS) return;
  heldBackUntil = Math.max(heldBackUntil, Date.now() + GAP_MS);
  const deadline = Date.now() + LONGEST_GIVE_WAY_MS;
  const othersAreBusy = (): boolean => Date.now() < heldBackUntil || workBudget.hasLeaseUnder(workBytes(seconds / 3));
  do await sleep(GAP_MS);
  while (othersAreBusy() && Date.now() < deadline);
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
