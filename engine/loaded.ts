import { sleep } from '../shared/sleep.ts';

const LOAD_LEASE_MS = 10_000;

/**
 * A value that an isolate loads once. A promise dies with the request that made it, so requests never share one:
 * the first takes a lease on loading, and the others look again until the value is there or the lease runs out.
 */
export class Loaded<T> {
  #value: T | undefined;
  #loadingUntil = 0;

  async get(load: () => Promise<T>): Promise<T> {
    while (this.#value === undefined && Date.now() < this.#loadingUntil) await sleep(5);
    if (this.#value !== undefined) return this.#value;
    this.#loadingUntil = Date.now() + LOAD_LEASE_MS;
    try {
      this.#value = await load();
      return this.#value;
    } finally {
      this.#loadingUntil = 0;
    }
  }
}
