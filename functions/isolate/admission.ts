import { Problem } from '../../shared/problem.ts';
import { sleep } from '../../shared/sleep.ts';
import type { Budget, Lease, Owner } from './budget.ts';

const LEASE_MS = 5000;
const RENEWAL_MS = 1000;
const LONGEST_WAIT_MS = 30_000;
/** Bodies that wait to grow may be waiting for each other, so one soon gives up. */
const LONGEST_GROWTH_MS = 2000;
/** A crowd of quick uploads clears within this, so no upload is evicted sooner. */
const WAIT_BEFORE_EVICTING_MS = 500;

/**
 * One request's lease on a budget. A timer renews it, and timers die with their request: so the lease lasts as long
 * as the work does, however slow that is, and only a few seconds longer if the request is cancelled.
 */
export class Admission {
  readonly lease: Lease;
  readonly #budget: Budget;
  #renewal: ReturnType<typeof setInterval> | null = null;

  constructor(budget: Budget, owner: Owner) {
    this.#budget = budget;
    this.lease = { owner, size: 0, expiresAt: 0 };
  }

  #keepIf(granted: boolean): boolean {
    if (!granted) return false;
    const renew = (): void => this.#budget.renew(this.lease, Date.now() + LEASE_MS);
    renew();
    this.#renewal ??= setInterval(renew, RENEWAL_MS);
    return true;
  }

  /** `size` is what the lease holds in all from now on. */
  tryToHold(size: number): boolean {
    return this.#keepIf(this.#budget.resize(this.lease, size));
  }

  tryToHoldWhole(): boolean {
    return this.#keepIf(this.#budget.takeWhole(this.lease));
  }

  /** Gives a promise only if it must wait. That rejects with 503 if the wait is too long. */
  hold(size: number): Promise<void> | undefined {
    return this.tryToHold(size) ? undefined : this.#wait(size);
  }

  async #wait(size: number): Promise<void> {
    const began = Date.now();
    const longestMs = this.lease.size ? LONGEST_GROWTH_MS * (1 + Math.random()) : LONGEST_WAIT_MS;
    const wasHeld = this.#renewal !== null;
    // An upload that was evicted during this wait has released its lease, and must not take it again.
    while (!(wasHeld && this.#renewal === null) && !this.tryToHold(size)) {
      const waitedMs = Date.now() - began;
      if (waitedMs > longestMs) throw noMemory();
      if (waitedMs > WAIT_BEFORE_EVICTING_MS) this.#budget.evictFor(this.lease, size);
      await sleep(20 + Math.random() * 80);
    }
  }

  release(): void {
    clearInterval(this.#renewal);
    this.#renewal = null;
    this.#budget.release(this.lease);
  }
}

export function noMemory(): Problem {
  return new Problem('busy', 'The service has no memory free for this request now. Nothing was stored; send it again.');
}
