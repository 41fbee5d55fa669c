import { sum } from '../../engine/numbers.ts';
import type { Entry, Usage } from '../../shared/accounts.ts';
import type { Database } from './tenants.ts';

const DAY_MS = 86_400_000;
/** Long enough to trace last month's invoice to its assessments. */
const OPEN_DAYS = 40;
/** A query may take 30 s, and holds up every other meanwhile. An hourly run can delete a million rows. */
const ROWS_A_DELETE = 5000;
const DELETES_A_RUN = 200;

/** Sorts a tenant's assessments by time. A repeat has the same one. */
export function positionOf({ createdAt, id }: Entry): string {
  return `${Date.parse(createdAt)}-${id}`;
}

/** Whether it has a bill that outlasts it. That row can list it, and needs no write when it expires. */
export function isListedByBill({ billableSeconds, createdAt, expiresAt }: Entry): boolean {
  return billableSeconds > 0 && Date.parse(expiresAt) <= Date.parse(createdAt) + OPEN_DAYS * DAY_MS;
}

/**
 * A repeat adds nothing: the row is there already, an earlier release billed it, or its day is closed. A recording that
 * took a cut stream's place raises that stream's bill. A free assessment has no row.
 */
export function bill(db: Database, entry: Entry): D1PreparedStatement {
  const { id, tenant, createdAt, expiresAt, billableSeconds, labels } = entry;
  const listedUntil = labels ? Date.parse(expiresAt) : 0;
  return db
    .prepare(
      `INSERT INTO bills SELECT ?1, ?2, ?3, ?4, ?5
       WHERE ?4 > 0 AND NOT EXISTS (SELECT 1 FROM usage_days WHERE tenant = ?1 AND day = ?3 AND closed)
         AND NOT EXISTS (SELECT 1 FROM ledger WHERE tenant = ?1 AND day = ?3 AND assessment = ?6)
       ON CONFLICT DO UPDATE SET seconds = max(seconds, ?4), listed_until = ?5
       WHERE ?4 > seconds OR max(?5, ?7) != max(listed_until, ?7)`,
    )
    .bind(tenant, positionOf(entry), createdAt.slice(0, 10), billableSeconds, listedUntil, id, Date.now());
}

/** CROSS JOIN makes SQLite go by the closed days, and not scan the rows. A position begins with its time. */
const DELETIONS = [
  `DELETE FROM ledger WHERE (tenant, day, assessment) IN (
     SELECT tenant, day, assessment FROM usage_days CROSS JOIN ledger USING (tenant, day) WHERE closed LIMIT ${ROWS_A_DELETE})`,
  `DELETE FROM bills WHERE (tenant, position) IN (
     SELECT tenant, position FROM usage_days AS days CROSS JOIN bills USING (tenant)
     WHERE closed AND position > strftime('%s', days.day) AND position < strftime('%s', days.day, '+1 day') LIMIT ${ROWS_A_DELETE})`,
];

/** Closes old days and deletes their rows, which would fill D1's 10 GB. Their sums stay in `usage_days`. */
export async function pruneLedger(db: Database): Promise<void> {
  const firstOpenDay = new Date(Date.now() - OPEN_DAYS * DAY_MS).toISOString().slice(0, 10);
  await db.prepare('UPDATE usage_days SET closed = 1 WHERE day < ? AND NOT closed').bind(firstOpenDay).run();
  for (const deletion of DELETIONS)
    for (let count = 0; count < DELETES_A_RUN; count++)
      if ((await db.prepare(deletion).run()).meta.changes < ROWS_A_DELETE) break;
}

export interface MonthQuery {
  /** Such as "2027-01". */
  month: string;
  /** Of assessments that were made at `since` or later. */
  ids: string[];
  since: number;
}

/** A month's seconds, and which of some recent assessments the ledger has. One query, so that the two agree. */
export async function readMonth(
  db: Database,
  tenant: string,
  { month, ids, since }: MonthQuery,
): Promise<{ seconds: number; billed: string[] }> {
  const row = await db
    .prepare(
      `SELECT (SELECT total(seconds) FROM usage_days WHERE tenant = ?1 AND day >= ?2) AS seconds,
         (SELECT json_group_array(id) FROM (
            SELECT substr(position, instr(position, '-') + 1) AS id FROM bills WHERE tenant = ?1 AND position > ?3
          ) WHERE id IN (SELECT value FROM json_each(?4))) AS billed`,
    )
    .bind(tenant, month, String(since), JSON.stringify(ids))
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
