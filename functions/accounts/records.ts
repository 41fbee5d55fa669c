// Which assessments a tenant has, newest first. Their contents stay in their own objects.

import type { Entry } from '../../shared/accounts.ts';
import { digest } from '../../shared/digest.ts';
import type { Period } from '../../shared/period.ts';
import type { ListQuery } from '../../shared/requests.ts';
import type { Database } from './tenants.ts';

const LABELS = ['subject', 'reference'] as const;
/** Positions are compared as text, which is their order in time while a time has this many digits: from 2001 to 2286. */
const TIMES = { first: 10 ** 12, last: 10 ** 13 - 1 };

export interface RecordFilter extends Period, Pick<ListQuery, 'subject' | 'reference' | 'tokenId' | 'cursor'> {
  limit: number;
}

/** Sorts before the positions of that millisecond, and after those of earlier ones. */
function positionAt(time: number): string {
  return String(Math.min(Math.max(time, TIMES.first), TIMES.last));
}

function digests(tenant: string, labels: Pick<ListQuery, (typeof LABELS)[number]>): Promise<(string | null)[]> {
  return Promise.all(LABELS.map((name) => (labels[name] === undefined ? null : digest(tenant, labels[name]))));
}

/** Adds the entry's records, or removes them if the assessment is gone. */
export async function record(db: Database, entry: Entry): Promise<D1PreparedStatement[]> {
  const { id, tenant, tokenId, createdAt, labels } = entry;
  const position = `${Date.parse(createdAt)}-${id}`;
  const own = labels
    ? db
        .prepare('INSERT OR IGNORE INTO records VALUES (?, ?, ?, ?)')
        .bind(tenant, position, ...(await digests(tenant, labels)))
    : db.prepare('DELETE FROM records WHERE tenant = ? AND position = ?').bind(tenant, position);
  if (!tokenId) return [own];
  const byToken = labels
    ? 'INSERT OR IGNORE INTO token_records VALUES (?, ?, ?)'
    : 'DELETE FROM token_records WHERE tenant = ? AND token_id = ? AND position = ?';
  return [own, db.prepare(byToken).bind(tenant, tokenId, position)];
}

export async function listRecords(
  db: Database,
  tenant: string,
  query: RecordFilter,
): Promise<{ ids: string[]; cursor: string | null }> {
  const [subject, reference] = await digests(tenant, query);
  const filters = Object.entries({ subject, reference, token_id: query.tokenId }).filter(([, value]) => value);
  const tables = query.tokenId ? 'token_records CROSS JOIN records USING (tenant, position)' : 'records';
  const conditions = filters.map(([column]) => `AND ${column} = ?`).join(' ');
  const end = positionAt(query.end);
  const before = query.cursor && query.cursor < end ? query.cursor : end;
  const { results } = await db
    .prepare(
      `SELECT position FROM ${tables} WHERE tenant = ? AND position >= ? AND position < ? ${conditions} ORDER BY position DESC LIMIT ?`,
    )
    .bind(tenant, positionAt(query.start), before, ...filters.map(([, value]) => value), query.limit + 1)
    .all<{ position: string }>();
  const page = results.slice(0, query.limit).map(({ position }) => position);
  return {
    ids: page.map((position) => position.split('-')[1]!),
    cursor: results.length > page.length ? page.at(-1)! : null,
  };
}
