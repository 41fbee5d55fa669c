// What this isolate has lately accepted. An assessment's object may run in another isolate and cannot report back, so
// it is asked how the work ended, and only when a limit seems to have been reached.

import { chainOf } from '../chain/objects.ts';
import { RECENT_MS } from '../chain/state.ts';

const SWEEP_MS = 60_000;
const MOST_ASKED = 20;
/** A request that has not handed its recording over by then was probably cancelled. */
const USUAL_HAND_OVER_MS = 60_000;

export interface Work {
  /** The assessment's, once it has been accepted. */
  id?: string;
  audioSeconds: number;
  /** For reading the prompt and decoding. */
  otherSeconds: number;
  beganAt: number;
  /** `deleted`: its object has kept nothing, so any bill is in the ledger. */
  outcome: 'handing_over' | 'scoring' | 'billed' | 'unbilled' | 'deleted';
}

/** The work of the last RECENT_MS, by tenant or by token. */
export class RecentWork {
  readonly #groups = new Map<string, Set<Work>>();
  readonly #counts: (work: Work) => boolean;
  #sweptAt = 0;

  /** Work that no longer `counts` is forgotten. */
  constructor(counts: (work: Work) => boolean) {
    this.#counts = counts;
  }

  add(key: string, work: Work): void {
    if (Date.now() - this.#sweptAt > SWEEP_MS) {
      this.#sweptAt = Date.now();
      for (const other of this.#groups.keys()) this.of(other);
    }
    this.#groups.set(key, (this.#groups.get(key) ?? new Set()).add(work));
  }

  /** Oldest first. */
  of(key: string): Work[] {
    const group = this.#groups.get(key) ?? new Set();
    const oldest = Date.now() - RECENT_MS;
    for (const work of group) if (work.beganAt <= oldest || !this.#counts(work)) group.delete(work);
    if (!group.size) this.#groups.delete(key);
    return [...group];
  }

  forget(key: string, work: Work): void {
    this.#groups.get(key)?.delete(work);
  }
}

/** Brings up to date the oldest of these whose outcome is not known. */
export async function learnOutcomes(env: Cloudflare.Env, works: Work[]): Promise<void> {
  const isOpen = ({ outcome, beganAt }: Work): boolean =>
    outcome === 'scoring' || (outcome === 'handing_over' && Date.now() - beganAt > USUAL_HAND_OVER_MS);
  const ask = async (work: Work): Promise<void> => {
    const ifNothingStored = work.outcome === 'scoring' ? 'deleted' : 'unbilled';
    work.outcome = (await chainOf(env, work.id!).billing()) ?? ifNothingStored;
  };
  await Promise.all(works.filter(isOpen).slice(0, MOST_ASKED).map(ask));
}
