import { MIB, SAMPLE_RATE } from './limits.ts';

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

  release(lease: Lease): void {
    this.#leases.delete(lease);
  }
}

/** What is left of an isolate's 128 MB beside the code, the models and garbage not yet collected. */
export const isolateBudget = new Budget(48 * MIB);

/** A stage's peak: two copies of the samples, then frames and evidence. */
export function scoringBytes(seconds: number): number {
  return 2 * MIB + seconds * (4 * SAMPLE_RATE + 56_000);
}
