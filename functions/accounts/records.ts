// Which assessments a tenant has, newest first. Their contents stay in their own objects. One that no filter could
// find is listed by its bill where it can be, and has no record.

import type { Entry } from '../../shared/accounts.ts';
import { digest } from '../../shared/digest.ts';
import type { Period } from '../../shared/period.ts';
import type { ListQuery } from '../../shared/requests.ts';
import { isListedByBill, positionOf } from './ledger.ts';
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
  const { tenant, tokenId, labels } = entry;
  const isPlain = labels && !tokenId && LABELS.every((name) => labels[name] === undefined);
  if (isPlain && isListedByBill(entry)) return [];
  const position = positionOf(entry);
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

/** It begins at the first day that still has any. */
const LISTED_BILLS = `SELECT position FROM bills WHERE tenant = ?1 AND position < ?3 AND listed_until > ?5 AND position >=
  max(?2, (SELECT strftime('%s', min(day)) FROM usage_days WHERE tenant = ?1 AND listed_until > ?5))`;

export async function listRecords(
  db: Database,
  tenant: string,
  query: RecordFilter,
): Promise<{ ids: string[]; cursor: string | null }> {
  const [subject, reference] = await digests(tenant, query);
  const filters = Object.entries({ subject, reference, token_id: query.tokenId }).filter(([, value]) => value);
  const tables = query.tokenId ? 'token_records CROSS JOIN records USING (tenant, position)' : 'records';
  const conditions = filters.map(([column], index) => `AND ${column} = ?${5 + index}`).join(' ');
  const values = filters.length ? filters.map(([, value]) => value) : [Date.now()];
  const end = positionAt(query.end);
  const before = query.cursor && query.cursor < end ? query.cursor : end;
  const { results } = await db
    .prepare(
      `SELECT position FROM ${tables} WHERE tenant = ?1 AND position >= ?2 AND position < ?3
       ${conditions || `UNION ${LISTED_BILLS}`} ORDER BY position DESC LIMIT ?4`,
    )
    .bind(tenant, positionAt(query.start), before, query.limit + 1, ...values)
    .all<{ position: string }>();
  const page = results.slice(0, query.limit).map(({ position }) => position);
  return {
    ids: page.map((position) => position.split('-')[1]!),
    cursor: results.length > page.length ? page.at(-1)! : null,
  };
}
