import { sum } from '../../engine/numbers.ts';
import type { Entry, Usage } from '../../shared/accounts.ts';
import type { Database } from './tenants.ts';

const DAY_MS = 86_400_000;
/** Long enough to trace last month's invoice to its assessments. */
const OPEN_DAYS = 40;
/** A query may take 30 s, and holds up every other meanwhile. An hourly run can delete a million rows. */
const ROWS_A_DELETE = 5000;
const DELETES_A_RUN = 200;

/** A repeat adds nothing: the row is there already, or its day is closed. A free assessment has no row. */
export function bill(db: Database, { id, tenant, createdAt, billableSeconds }: Entry): D1PreparedStatement {
  return db
    .prepare(
      `INSERT INTO ledger SELECT ?1, ?2, ?3, ?4
       WHERE ?4 > 0 AND NOT EXISTS (SELECT 1 FROM usage_days WHERE tenant = ?1 AND day = ?2 AND closed)
       ON CONFLICT DO NOTHING`,
    )
    .bind(tenant, createdAt.slice(0, 10), id, billableSeconds);
}

/** For a recording that took a cut stream's place. The sums' trigger knows only of new rows, so both are raised here. */
export function raiseBill(db: Database, { id, tenant, createdAt, billableSeconds }: Entry): D1PreparedStatement[] {
  const smaller = 'tenant = ?1 AND day = ?2 AND assessment = ?3 AND seconds < ?4';
  return [
    `UPDATE usage_days SET seconds = seconds + (SELECT total(?4 - seconds) FROM ledger WHERE ${smaller})
     WHERE tenant = ?1 AND day = ?2 AND NOT closed`,
    `UPDATE ledger SET seconds = ?4 WHERE ${smaller}`,
  ].map((query) => db.prepare(query).bind(tenant, createdAt.slice(0, 10), id, billableSeconds));
}

/** Closes old days and deletes their rows, which would fill D1's 10 GB. Their sums stay in `usage_days`. */
export async function pruneLedger(db: Database): Promise<void> {
  const firstOpenDay = new Date(Date.now() - OPEN_DAYS * DAY_MS).toISOString().slice(0, 10);
  await db.prepare('UPDATE usage_days SET closed = 1 WHERE day < ? AND NOT closed').bind(firstOpenDay).run();
  // CROSS JOIN makes SQLite go by the closed days, and not scan the ledger.
  const deleteSome = db.prepare(
    `DELETE FROM ledger WHERE (tenant, day, assessment) IN (
       SELECT tenant, day, assessment FROM usage_days CROSS JOIN ledger USING (tenant, day) WHERE closed LIMIT ${ROWS_A_DELETE})`,
  );
  for (let count = 0; count < DELETES_A_RUN; count++) if ((await deleteSome.run()).meta.changes < ROWS_A_DELETE) return;
}

/** A month's seconds, and which of some recent assessments the ledger has. One query, so that the two agree. */
export async function readMonth(
  db: Database,
  tenant: string,
  month: string,
  ids: string[],
): Promise<{ seconds: number; billed: string[] }> {
  const days = [Date.now() - DAY_MS, Date.now()].map((time) => new Date(time).toISOString().slice(0, 10));
  const row = await db
    .prepare(
      `SELECT (SELECT total(seconds) FROM usage_days WHERE tenant = ?1 AND day >= ?2) AS seconds,
         (SELECT json_group_array(assessment) FROM ledger
          WHERE tenant = ?1 AND day IN (?3, ?4) AND assessment IN (SELECT value FROM json_each(?5))) AS billed`,
    )
    .bind(tenant, month, ...days, JSON.stringify(ids))
    .first<{ seconds: number; billed: string }>();
  return { seconds: row!.seconds, billed: JSON.parse(row!.billed) };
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
