import { Problem } from '../../shared/problem.ts';
import { sleep } from '../../shared/sleep.ts';
import type { Budget, Lease } from './budget.ts';

const LEASE_MS = 60_000;
const LONGEST_WAIT_MS = 30_000;
/** Bodies that wait to grow may be waiting for each other, so one soon gives way. */
const LONGEST_GROWTH_MS = 2000;

/** One upload's share of a budget. It grows as a body of unknown length does. */
export class Admission {
  readonly #budget: Budget;
  #lease: Lease | null = null;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  #tryToHold(bytes: number): boolean {
    if (this.#lease) return this.#budget.grow(this.#lease, bytes, LEASE_MS);
    this.#lease = this.#budget.take(bytes, LEASE_MS);
    return this.#lease !== null;
  }

  /** Lets this upload hold that many bytes in all. It gives a promise only if that must wait its turn. */
  hold(bytes: number): Promise<void> | undefined {
    return this.#tryToHold(bytes) ? undefined : this.#wait(bytes);
  }

  async #wait(bytes: number): Promise<void> {
    const deadline = Date.now() + (this.#lease ? LONGEST_GROWTH_MS * (1 + Math.random()) : LONGEST_WAIT_MS);
    while (!this.#tryToHold(bytes)) {
      if (Date.now() > deadline)
        throw new Problem('busy', 'The service has no room for this recording now. Nothing was stored; send it again.');
      await sleep(20 + Math.random() * 80);
    }
  }

  release(): void {
    if (this.#lease) this.#budget.release(this.#lease);
  }
}
