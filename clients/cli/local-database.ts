import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Miniflare } from 'miniflare';
import { unstable_splitSqlQuery } from 'wrangler';
import { UsageError } from '../../shared/node/usage-error.ts';
import { ROOT } from './root.ts';

const MIGRATIONS = join(ROOT, 'functions/accounts/migrations');

/** Applies those that the local database has not had, each whole or not at all, and notes them as wrangler does. */
export async function migrate(worker: Miniflare): Promise<void> {
  const db = await worker.getD1Database('DB');
  const [, applied] = await db.batch<{ name: string }>([
    db.prepare(
      'CREATE TABLE IF NOT EXISTS d1_migrations (id INTEGER PRIMARY KEY, name TEXT UNIQUE, applied_at TEXT DEFAULT CURRENT_TIMESTAMP)',
    ),
    db.prepare('SELECT name FROM d1_migrations'),
  ]);
  const names = (await readdir(MIGRATIONS)).sort();
  const done = applied!.results.map(({ name }: { name: string }) => name);
  if (done.some((name: string) => !names.includes(name)))
    throw new UsageError('That data was stored by a later release.');
  for (const name of names.filter((one) => !done.includes(one))) {
    const statements = unstable_splitSqlQuery(await readFile(join(MIGRATIONS, name), 'utf8')).map((sql) =>
      db.prepare(sql),
    );
    await db.batch([...statements, db.prepare('INSERT INTO d1_migrations (name) VALUES (?)').bind(name)]);
  }
}
