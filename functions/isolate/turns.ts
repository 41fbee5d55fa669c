// An isolate has one thread. This is how its requests take turns on it.

import { sleep } from '../../shared/sleep.ts';
import { Budget, workBudget, workBytes } from './budget.ts';

/** How many assessments are scored at once. There is one thread: more would only keep uploads from their turn. */
export const turns = new Budget(3);

const LONGEST_GIVE_WAY_MS = 400;
const HOPS_MS = 20;
/** One this short is done before others would miss the thread. */
const SENTENCE_SECONDS = 8;
const PHONES_A_SECOND = 10;
let hoppingUntil = 0;

/** A request that has just come or is about to leave takes many short turns on the thread, and has no lease then. */
export function expectHops(): void {
  hoppingUntil = Date.now() + HOPS_MS;
}

/** Lets other requests have the thread, and much shorter work finish, so that a sentence does not wait behind a passage. */
export async function giveWay(seconds: number): Promise<void> {
  if (seconds <= SENTENCE_SECONDS) return;
  const deadline = Date.now() + LONGEST_GIVE_WAY_MS;
  const othersAreBusy = (): boolean =>
    Date.now() < hoppingUntil || workBudget.hasLeaseUnder(workBytes(seconds, '') / 3);
  do await sleep(2);
  while (othersAreBusy() && Date.now() < deadline);
}

/** For the stages that no longer have the recording. */
export function secondsToSay(phones: number): number {
  return phones / PHONES_A_SECOND;
}
