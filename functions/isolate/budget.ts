import { MIB, SAMPLE_RATE } from '../../shared/limits.ts';

export interface Lease {
  bytes: number;
  expiresAt: number;
}

/**
 * Memory that the requests and objects of one isolate share. Work takes a lease before it loads anything, or waits.
 * Leases expire, because a request that is cancelled runs no `finally`.
 */
export class Budget {
  readonly capacity: number;
  readonly #leases = new Set<Lease>();
  #drainingUntil = 0;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  #leasedBytes(now: number): number {
    let bytes = 0;
    for (const lease of this.#leases) {
      if (lease.expiresAt <= now) this.#leases.delete(lease);
      else bytes += lease.bytes;
    }
    return bytes;
  }

  /** A lease, or null if there is no room now. Asking for the whole capacity is asking to run alone. */
  take(bytes: number, milliseconds: number, now = Date.now()): Lease | null {
    const lease = { bytes: Math.min(bytes, this.capacity), expiresAt: now + milliseconds };
    const alone = lease.bytes === this.capacity;
    if (!alone && now < this.#drainingUntil) return null;
    if (this.#leasedBytes(now) + lease.bytes > this.capacity) {
      // Hold new work back for a moment, or a busy isolate would never be empty.
      if (alone) this.#drainingUntil = now + 1000;
      return null;
    }
    if (alone) this.#drainingUntil = 0;
    this.#leases.add(lease);
    return lease;
  }

  /** Enlarges a lease and renews it, if there is room. */
  grow(lease: Lease, bytes: number, milliseconds: number, now = Date.now()): boolean {
    this.#leases.delete(lease);
    const fits = this.#leasedBytes(now) + Math.min(bytes, this.capacity) <= this.capacity;
    if (fits) Object.assign(lease, { bytes: Math.min(bytes, this.capacity), expiresAt: now + milliseconds });
    this.#leases.add(lease);
    return fits;
  }

  hasLeaseUnder(bytes: number, now = Date.now()): boolean {
    return [...this.#leases].some((lease) => lease.bytes < bytes && lease.expiresAt > now);
  }

  release(lease: Lease): void {
    this.#leases.delete(lease);
  }
}

// What is left of an isolate's 128 MB beside the code and the models, in two parts. A body may wait for room to be
// decoded, but work never waits for a body, so neither can hold the other up for good.
export const bodyBudget = new Budget(34 * MIB);
export const workBudget = new Budget(38 * MIB);

/** The peak of decoding or of a stage: copies of the samples, frames and evidence, and the prompt's graph. */
export function workBytes(seconds: number, text: string): number {
  return MIB + seconds * 5 * SAMPLE_RATE + Math.min(text.length, 6000) * 1500;
}
