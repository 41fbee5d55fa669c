// Silence, another text and refused input cost the operator CPU and bill no one. A token is in a stranger's hands, so
// each isolate does only so much of that work for it. Work counts until it is known to have been billed.

import { sum } from '../../engine/numbers.ts';
import type { Caller } from '../../shared/accounts.ts';
import { Problem } from '../../shared/problem.ts';
import { RECENT_MS } from '../chain/state.ts';
import { learnOutcomes, RecentWork, type Work } from './recent-work.ts';

/** Of audio, within RECENT_MS. */
const MOST_UNBILLED_SECONDS = 600;

const unbilled = new RecentWork(({ outcome }) => outcome !== 'billed' && outcome !== 'deleted');

function isTooMuch(works: Work[]): boolean {
  return sum(works.map(({ audioSeconds, otherSeconds }) => audioSeconds + otherSeconds)) >= MOST_UNBILLED_SECONDS;
}

export function countForToken({ tokenId }: Caller, work: Work): void {
  if (tokenId) unbilled.add(tokenId, work);
}

/** The request's `own` work is left out. `accept` runs with no await after the check, so a crowd cannot all pass it. */
export async function requireUnbilledWorkLeft(
  env: Cloudflare.Env,
  { tokenId }: Caller,
  own: Work,
  accept?: () => void,
): Promise<void> {
  const others = (): Work[] => (tokenId ? unbilled.of(tokenId).filter((work) => work !== own) : []);
  const ended = (): Work[] => others().filter(({ outcome }) => outcome === 'unbilled');
  if (isTooMuch(others()) && !isTooMuch(ended())) await learnOutcomes(env, others());
  const minutes = MOST_UNBILLED_SECONDS / 60;
  if (isTooMuch(ended()))
    throw new Problem(
      'rate_limited',
      `This token has sent ${minutes} minutes of recordings that could not be scored. Check the microphone and the prompt.`,
      Math.ceil((ended()[0]!.beganAt + RECENT_MS - Date.now()) / 1000),
    );
  if (isTooMuch(others()))
    throw new Problem('rate_limited', `This token has ${minutes} minutes of recordings that have not been scored yet.`);
  accept?.();
}
