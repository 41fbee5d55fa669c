// Which assessments a tenant has, newest first. Their contents stay in their own objects.

import type { Entry } from '../../shared/accounts.ts';
import { digest } from '../../shared/digest.ts';
import type { ListQuery } from '../../shared/requests.ts';
import type { Database } from './tenants.ts';

const LABELS = ['subject', 'reference'] as const;

function digests(tenant: string, labels: Pick<ListQuery, (typeof LABELS)[number]>): Promise<(string | null)[]> {
  return Promise.all(LABELS.map((name) => (labels[name] === undefined ? null : digest(tenant, labels[name]))));
}

/** Adds the entry's record, or removes it if the assessment is gone. */
export async function record(db: Database, { id, tenant, createdAt, labels }: Entry): Promise<D1PreparedStatement> {
  const position = `${Date.parse(createdAt)}-${id}`;
  return labels
    ? db
        .prepare('INSERT OR IGNORE INTO records VALUES (?, ?, ?, ?)')
        .bind(tenant, position, ...(await digests(tenant, labels)))
    : db.prepare('DELETE FROM records WHERE tenant = ? AND position = ?').bind(tenant, position);
}

export async function listRecords(
  db: Database,
  tenant: string,
  query: ListQuery,
): Promise<{ ids: string[]; cursor: string | null }> {
  const wanted = await digests(tenant, query);
  const conditions = LABELS.filter((_, index) => wanted[index]).map((name) => `AND ${name} = ?`);
  const { results } = await db
    .prepare(
      `SELECT position FROM records WHERE tenant = ? AND position < ? ${conditions.join(' ')} ORDER BY position DESC LIMIT ?`,
    )
    .bind(tenant, query.cursor ?? '~', ...wanted.filter(Boolean), query.limit + 1)
    .all<{ position: string }>();
  const page = results.slice(0, query.limit).map(({ position }) => position);
  return {
    ids: page.map((position) => position.split('-')[1]!),
    cursor: results.length > page.length ? page.at(-1)! : null,
  };
}
