import type { Key, ShownKey } from '../../shared/accounts.ts';
import { newKey } from '../../shared/keys.ts';
import type { Database } from './tenants.ts';

const COLUMNS = 'id, name, created_at AS createdAt, revoked_at AS revokedAt';

/** Null if there is no such tenant. */
export async function createKey(db: Database, tenant: string, name: string | null): Promise<ShownKey | null> {
  const { id, key, hash } = await newKey();
  const made = await db
    .prepare(`INSERT INTO keys SELECT ?, id, ?, ?, ?, NULL FROM tenants WHERE id = ? RETURNING ${COLUMNS}`)
    .bind(id, name, hash, new Date().toISOString(), tenant)
    .first<Key>();
  return made && { ...made, key };
}

export async function listKeys(db: Database, tenant: string): Promise<Key[]> {
  return (await db.prepare(`SELECT ${COLUMNS} FROM keys WHERE tenant = ? ORDER BY created_at`).bind(tenant).all<Key>())
    .results;
}

/** A key that is revoked twice keeps the earlier time, so a rotation cannot revive it. */
export function revokeKey(db: Database, tenant: string, id: string, graceSeconds: number): Promise<Key | null> {
  return db
    .prepare(
      `UPDATE keys SET revoked_at = min(coalesce(revoked_at, ?1), ?1) WHERE tenant = ?2 AND id = ?3 RETURNING ${COLUMNS}`,
    )
    .bind(new Date(Date.now() + 1000 * graceSeconds).toISOString(), tenant, id)
    .first<Key>();
}
