/** Whose work it is. Each token is a caller of its own, and a tenant's keys together are one more. */
export interface Owner {
  tenant: string;
  tokenId?: string;
}

export interface Lease {
  readonly owner: Owner;
  size: number;
  expiresAt: number;
  /** Set while a body is arriving slowly. Only such a lease can be evicted, which its own request then notices. */
  upload?: 'slow' | 'stalled' | 'evicted';
}

export interface BudgetLimits {
  capacity: number;
  /** The last of the capacity, which a tenant that already has a lease cannot take. */
  keptForOtherTenants?: number;
  /** As much again that a caller who already has a lease cannot take. */
  keptForOtherCallers?: number;
  /** A request for more is given this much. */
  largestLease?: number;
  /** If set, a tenant that is refused a large lease has first claim on it, as long as it asks again within this. */
  claimMs?: number;
}

interface Claim {
  size: number;
  madeAt: number;
  askedAt: number;
}

/** An owner that holds less than this part of the capacity never has an upload evicted. */
const SAFE_SHARE = 1 / 4;
const DRAINING_MS = 1000;
/** A claim that has not been met by then goes to the back, so that it cannot hold other tenants up for good. */
const LONGEST_CLAIM_MS = 20_000;

function isSameTenant(a: Owner, b: Owner): boolean {
  return a.tenant === b.tenant;
}

function isSameCaller(a: Owner, b: Owner): boolean {
  return isSameTenant(a, b) && a.tokenId === b.tokenId;
}

function total(leases: Lease[]): number {
  return leases.reduce((size, lease) => size + lease.size, 0);
}

/**
 * Bytes of memory, or slots, that the requests and objects of one isolate share. Work takes a lease before it loads
 * anything. A lease expires unless it is renewed, because a request that is cancelled runs no `finally`.
 */
export class Budget {
  readonly limits: Required<BudgetLimits>;
  readonly #leases = new Set<Lease>();
  /** By tenant, oldest first. */
  readonly #claims = new Map<string, Claim>();
  #drainingUntil = 0;

  constructor({ capacity, keptForOtherTenants = 0, keptForOtherCallers = 0, largestLease, claimMs = 0 }: BudgetLimits) {
    largestLease ??= capacity - keptForOtherTenants - keptForOtherCallers;
    this.limits = { capacity, keptForOtherTenants, keptForOtherCallers, largestLease, claimMs };
  }

  #others(lease: Lease | undefined, now: number): Lease[] {
    for (const held of this.#leases) if (held.expiresAt <= now) this.#leases.delete(held);
    return [...this.#leases].filter((held) => held !== lease);
  }

  /** A small lease fits in what is kept for other tenants, so it neither makes a claim nor waits behind one. */
  #isLarge(size: number): boolean {
    return size > this.limits.keptForOtherTenants;
  }

  /** What other tenants began to wait for before this one did. */
  #claimedAhead(tenant: string, now: number): number {
    for (const [claimant, { madeAt, askedAt }] of this.#claims)
      if (now >= Math.min(askedAt + this.limits.claimMs, madeAt + LONGEST_CLAIM_MS)) this.#claims.delete(claimant);
    let size = 0;
    for (const [claimant, claim] of this.#claims) {
      if (claimant === tenant) break;
      size += claim.size;
    }
    return size;
  }

  #fits(lease: Lease, size: number, now: number): boolean {
    const { capacity, keptForOtherTenants, keptForOtherCallers } = this.limits;
    const others = this.#others(lease, now);
    let free = capacity - total(others);
    if (others.some(({ owner }) => isSameTenant(owner, lease.owner))) free -= keptForOtherTenants;
    if (others.some(({ owner }) => isSameCaller(owner, lease.owner))) free -= keptForOtherCallers;
    if (this.#isLarge(size)) free -= this.#claimedAhead(lease.owner.tenant, now);
    return size <= free && (lease.size > 0 || now >= this.#drainingUntil);
  }

  /** Takes, grows or shrinks a lease. False if that much is not free for its owner now. */
  resize(lease: Lease, wanted: number, now = Date.now()): boolean {
    const size = Math.min(wanted, this.limits.largestLease);
    const fits = size <= lease.size || this.#fits(lease, size, now);
    if (!lease.size && this.#isLarge(size)) {
      const { tenant } = lease.owner;
      if (fits) this.#claims.delete(tenant);
      else this.#claims.set(tenant, { size, madeAt: this.#claims.get(tenant)?.madeAt ?? now, askedAt: now });
    }
    if (!fits) return false;
    lease.size = size;
    this.#leases.add(lease);
    return true;
  }

  /** For work that must run alone. Until it can, no new lease is given, or a busy isolate would never be empty. */
  takeWhole(lease: Lease, now = Date.now()): boolean {
    const isEmpty = this.#others(lease, now).length === 0;
    this.#drainingUntil = isEmpty ? 0 : now + DRAINING_MS;
    if (!isEmpty) return false;
    lease.size = this.limits.capacity;
    this.#leases.add(lease);
    return true;
  }

  /** The memory is still in use, so this succeeds even if the lease had expired. */
  renew(lease: Lease, expiresAt: number): void {
    lease.expiresAt = expiresAt;
    if (lease.size) this.#leases.add(lease);
  }

  /**
   * Marks one slow upload to be stopped, so that `waiting` can have `wanted`. Its owner must hold a large share, and
   * unless it has stalled, more than the waiting owner would: so two slow uploads never keep evicting each other.
   */
  evictFor(waiting: Lease, wanted: number, now = Date.now()): void {
    const others = this.#others(waiting, now);
    if (others.some(({ upload }) => upload === 'evicted')) return;
    const isUnfair = ({ owner, upload }: Lease): boolean => {
      const isSame = isSameTenant(owner, waiting.owner) ? isSameCaller : isSameTenant;
      const heldBy = (one: Owner): number => total(others.filter((lease) => isSame(lease.owner, one)));
      const held = heldBy(owner);
      return (
        held > SAFE_SHARE * this.limits.capacity && (upload === 'stalled' || held > heldBy(waiting.owner) + wanted)
      );
    };
    const [largest] = others.filter((lease) => lease.upload && isUnfair(lease)).sort((a, b) => b.size - a.size);
    if (largest) largest.upload = 'evicted';
  }

  leases(now = Date.now()): Lease[] {
    return this.#others(undefined, now);
  }

  hasLeaseUnder(size: number): boolean {
    return this.leases().some((lease) => lease.size < size);
  }

  release(lease: Lease): void {
    this.#leases.delete(lease);
    lease.size = 0;
  }
}
