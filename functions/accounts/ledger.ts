import { sum } from '../../engine/numbers.ts';
import type { Entry, Usage } from '../../shared/accounts.ts';
import type { Database } from './tenants.ts';

/** It returns a row only if it added one: a repeat does nothing, and neither does an assessment that was free. */
export function bill(db: Database, { id, tenant, createdAt, billableSeconds }: Entry): D1PreparedStatement {
  return db
    .prepare('INSERT INTO ledger SELECT ?1, ?2, ?3, ?4 WHERE ?4 > 0 ON CONFLICT DO NOTHING RETURNING seconds')
    .bind(tenant, createdAt.slice(0, 10), id, billableSeconds);
}

export async function readUsage(db: Database, tenant: string, from: string, to: string): Promise<Usage> {
  const { results: days } = await db
    .prepare(
      'SELECT day AS date, assessments, seconds AS billableSeconds FROM usage_days WHERE tenant = ? AND day BETWEEN ? AND ? ORDER BY day',
    )
    .bind(tenant, from, to)
    .all<Usage['days'][number]>();
  return {
    from,
    to,
    assessments: sum(days.map((day) => day.assessments)),
    billableSeconds: sum(days.map((day) => day.billableSeconds)),
    days,
  };
}
