// A key is "pm_", its id, "_" and 192 random bits. Only its digest is stored; with that much chance it needs no salt.

import type { Key, ShownKey } from '../../shared/accounts.ts';
import { digest, randomHex } from '../../shared/digest.ts';
import type { Database } from './tenants.ts';

const COLUMNS = 'id, name, created_at AS createdAt, revoked_at AS revokedAt';

export function idOfKey(key: string): string | undefined {
  return /^pm_([0-9a-f]{16})_[0-9a-f]{48}$/.exec(key)?.[1];
}

/** Null if there is no such tenant. */
export async function createKey(db: Database, tenant: string, name: string | null): Promise<ShownKey | null> {
  const id = randomHex(8);
  const key = `pm_${id}_${randomHex(24)}`;
  const made = await db
    .prepare(`INSERT INTO keys SELECT ?, id, ?, ?, ?, NULL FROM tenants WHERE id = ? RETURNING ${COLUMNS}`)
    .bind(id, name, await digest(key), new Date().toISOString(), tenant)
    .first<Key>();
  return made && { ...made, key };
}

export async function listKeys(db: Database, tenant: string): Promise<Key[]> {
  return (await db.prepare(`SELECT ${COLUMNS} FROM keys WHERE tenant = ? ORDER BY created_at`).bind(tenant).all<Key>())
    .results;
}

/** It can bring a revocation forward, but never put one off. */
export function revokeKey(db: Database, tenant: string, id: string, graceSeconds: number): Promise<Key | null> {
  return db
    .prepare(
      `UPDATE keys SET revoked_at = min(coalesce(revoked_at, ?1), ?1) WHERE tenant = ?2 AND id = ?3 RETURNING ${COLUMNS}`,
    )
    .bind(new Date(Date.now() + 1000 * graceSeconds).toISOString(), tenant, id)
    .first<Key>();
}
