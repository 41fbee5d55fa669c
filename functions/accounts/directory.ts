// The isolate's copies of keys and their tenants, so that scoring seldom waits on the database, and then on a replica.

import type { Tenant } from '../../shared/accounts.ts';
import { sleep } from '../../shared/sleep.ts';
import { log } from '../log.ts';
import { type Database, type TenantRow, tenantOf } from './tenants.ts';

/** A copy this old is read again in the background. */
const REFRESH_MS = 30_000;
/** A copy this old is read again before it is used. */
const STALE_MS = 60_000;
/** How long a copy serves while the database cannot be reached. */
const OUTAGE_MS = 15 * 60_000;
/** How long a request waits for the database before it uses a stale copy. */
const LONGEST_WAIT_MS = 1000;
const MOST_COPIES = 2000;

/** Stands for PHONEMARK_API_KEY, which has no row. */
export const CONFIGURED_KEY = 'configured';

export interface Account {
  tenant: Tenant;
  hash: string | null;
  revokedAt: string | null;
  monthSeconds: number;
}

const copies = new Map<string, { account: Account; readAt: number; refreshAt: number; failedAt?: number }>();
/** Counts changes to tenants and keys, so that a read which began before one is not cached. */
let changes = 0;

async function read(db: Database, keyId: string): Promise<Account | null> {
  const row = await db
    .prepare(
      `SELECT tenants.*, hash, revoked_at AS revokedAt,
         (SELECT total(seconds) FROM usage_days WHERE tenant = tenants.id AND day >= ?2) AS monthSeconds
       FROM tenants LEFT JOIN keys ON keys.id = ?1
       WHERE tenants.id = iif(?1 = '${CONFIGURED_KEY}', 'default', (SELECT tenant FROM keys WHERE id = ?1))`,
    )
    .bind(keyId, new Date().toISOString().slice(0, 7))
    .first<TenantRow & Omit<Account, 'tenant'>>();
  return row && { tenant: tenantOf(row), hash: row.hash, revokedAt: row.revokedAt, monthSeconds: row.monthSeconds };
}

async function refresh(db: D1Database, keyId: string): Promise<Account | null> {
  const readAt = Date.now();
  const changesBefore = changes;
  // A new key may not have reached the replica.
  const account = (await read(db.withSession('first-unconstrained'), keyId)) ?? (await read(db, keyId));
  if (copies.size >= MOST_COPIES) copies.delete(copies.keys().next().value!);
  if (account && changes === changesBefore) copies.set(keyId, { account, readAt, refreshAt: readAt + REFRESH_MS });
  return account;
}

export async function findAccount(
  db: D1Database,
  keyId: string,
  context: Pick<ExecutionContext, 'waitUntil'>,
): Promise<Account | null> {
  const copy = copies.get(keyId);
  const now = Date.now();
  if (!copy || now >= copy.readAt + OUTAGE_MS) return refresh(db, keyId);
  const stale = now >= copy.readAt + STALE_MS;
  // After a failure the stale copy serves for a while, so that an outage does not hold up every request.
  const nextReadAt = stale ? (copy.failedAt ?? 0) + REFRESH_MS : copy.refreshAt;
  if (now < nextReadAt) return copy.account;
  copy.refreshAt = now + REFRESH_MS;
  const fresh = refresh(db, keyId).catch((error: unknown) => log('database_failed', { error: String(error) }));
  context.waitUntil(fresh);
  if (!stale) return copy.account;
  const account = await Promise.race([fresh, sleep(LONGEST_WAIT_MS)]);
  if (account !== undefined) return account;
  copy.failedAt = now;
  return copy.account;
}

/** After a change to a tenant or a key, which then holds at once in this isolate. */
export function forgetAccounts(tenant: string): void {
  changes++;
  for (const [keyId, { account }] of copies) if (account.tenant.id === tenant) copies.delete(keyId);
}
