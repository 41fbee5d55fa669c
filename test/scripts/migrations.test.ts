import { readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { runAsD1 } from '../support/d1.ts';

const migration = (name) => readFileSync(`functions/accounts/migrations/${name}.sql`, 'utf8');

function released() {
  const db = new DatabaseSync(':memory:');
  db.exec(readFileSync('test/fixtures/released-0001.sql', 'utf8'));
  return db;
}

test("the first migration survives D1's splitter, and makes the schema that was released", () => {
  const schema = (db) =>
    db
      .prepare('SELECT sql FROM sqlite_master WHERE sql IS NOT NULL')
      .all()
      .map(({ sql }) => sql.replace(/--.*/g, '').replace(/\s+/g, ' '));
  const db = new DatabaseSync(':memory:');
  runAsD1(db, migration('0001_accounts'));
  expect(schema(db)).toEqual(schema(released()));
});

test('the later ones keep what release 0.3.0 stored, and that release goes on working', () => {
  const db = released();
  const { sql, tenant } = JSON.parse(readFileSync('test/fixtures/accounts-1.json', 'utf8'));
  for (const statement of sql) db.exec(statement);
  db.exec(`UPDATE tenants SET settings = json_set(settings, '$.stripeCustomerId', 'cus_A') WHERE id = '${tenant.id}'`);
  db.exec(
    "INSERT INTO stripe_batches VALUES ('a', 'cus_A', '2026-12-31', 5, NULL, NULL), ('b', 'cus_B', '2026-12-31', 5, NULL, NULL)",
  );
  const rows = () =>
    ['tenants', 'keys', 'ledger', 'usage_days', 'records', 'stripe_batches'].map((table) =>
      db
        .prepare(`SELECT * FROM ${table}`)
        .all()
        .map((row) => ({ ...row })),
    );
  const before = rows();
  runAsD1(db, migration('0002_tokens_and_upkeep'));
  runAsD1(db, migration('0003_bills'));
  expect(rows()).toMatchObject(before);
  expect(
    rows()
      .at(-1)
      .map((batch) => batch.tenant),
  ).toEqual([tenant.id, null]);

  db.exec(`INSERT INTO ledger SELECT '${tenant.id}', '2026-12-31', 'id', 2`);
  db.exec(`INSERT OR IGNORE INTO records VALUES ('${tenant.id}', '1-id', NULL, NULL)`);
  expect(db.prepare('SELECT seconds FROM usage_days').get().seconds).toBe(7);
  db.exec(`INSERT INTO bills VALUES ('${tenant.id}', '2-id', '2026-12-31', 3, 0)`);
  db.exec('UPDATE bills SET seconds = 4');
  expect(db.prepare('SELECT seconds FROM usage_days').get().seconds).toBe(11);
});
