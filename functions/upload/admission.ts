import { isolateBudget, type Lease } from '../../shared/budget.ts';
import { Problem } from '../../shared/problem.ts';
import { sleep } from '../../shared/sleep.ts';

const LEASE_MS = 60_000;
const LONGEST_WAIT_MS = 30_000;

/** One upload's share of the isolate's memory, which grows as the upload does. */
export class Admission {
  #lease: Lease | null = null;

  #tryToHold(bytes: number): boolean {
    if (this.#lease) return isolateBudget.grow(this.#lease, bytes, LEASE_MS);
    this.#lease = isolateBudget.take(bytes, LEASE_MS);
    return this.#lease !== null;
  }

  /** Waits its turn until this upload may hold that many bytes in all. */
  async hold(bytes: number): Promise<void> {
    const deadline = Date.now() + LONGEST_WAIT_MS;
    while (!this.#tryToHold(bytes)) {
      if (Date.now() > deadline)
        throw new Problem('busy', 'The service has no room for this recording now. Nothing was stored; send it again.');
      await sleep(20 + Math.random() * 80);
    }
  }

  release(): void {
    if (this.#lease) isolateBudget.release(this.#lease);
  }
}
