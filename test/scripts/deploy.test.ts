// The real wrangler against a stand-in for Cloudflare's API, with a real SQLite database behind its D1.

import { execFile } from 'node:child_process';
import { DatabaseSync } from 'node:sqlite';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scratch } from '../support/cli.ts';
import { standIn } from '../support/server.ts';

const UUID = '00000000-0000-4000-8000-000000000001';
const ok = (result) => [200, { success: true, errors: [], messages: [], result }];
const failure = (status, code) => [
  status,
  { success: false, errors: [{ code, message: 'No.' }], messages: [], result: null },
];

async function cloudflare() {
  const account = { db: null, uploads: [], secrets: new Map(), down: false };
  const database = { uuid: UUID, name: 'phonemark' };
  const { url, requests } = await standIn(({ method, url, body }) => {
    const route = `${method} ${new URL(url, 'http://api').pathname.replace(/^\/accounts\/\w+/, '')}`;
    if (account.down) return failure(403, 10_000);
    if (route === 'GET /d1/database') return ok(account.db ? [database] : []);
    if (route.startsWith('GET /d1/database/')) return account.db ? ok(database) : failure(404, 7404);
    if (route === 'POST /d1/database') {
      account.db = new DatabaseSync(':memory:');
      return ok(database);
    }
    if (route === `POST /d1/database/${UUID}/query`) {
      const { sql } = JSON.parse(body);
      const results = /^\s*SELECT/i.test(sql) ? account.db.prepare(sql).all() : (account.db.exec(sql) ?? []);
      return ok([{ success: true, results, meta: {} }]);
    }
    if (route.endsWith('/assets-upload-session')) return ok({ jwt: 'done', buckets: [] });
    if (route === 'PUT /workers/scripts/phonemark' || route === 'POST /workers/scripts/phonemark/versions') {
      const metadata = JSON.parse(/name="metadata"[\s\S]*?\r\n\r\n(.*)\r\n/.exec(body)[1]);
      account.uploads.push(metadata);
      for (const { type, name, text } of metadata.bindings) if (type === 'secret_text') account.secrets.set(name, text);
      return ok({ id: UUID, deployment_id: UUID, resources: { script: {}, bindings: [] }, metadata: {} });
    }
    if (route.startsWith('GET') && route.includes('/phonemark') && account.uploads.length === 0)
      return failure(404, 10_007);
    if (route.endsWith('/secrets')) return ok([...account.secrets.keys()].map((name) => ({ name })));
    const script = { id: 'phonemark', last_deployed_from: 'wrangler', migration_tag: 'v2' };
    if (route === 'GET /workers/scripts') return ok(account.uploads.length ? [script] : []);
    return ok({
      subdomain: 'example',
      enabled: true,
      deployments: [],
      bindings: account.uploads.at(-1)?.bindings,
      default_environment: { script },
    });
  });
  const env = {
    ...process.env,
    CLOUDFLARE_API_BASE_URL: url,
    CLOUDFLARE_API_TOKEN: 'none',
    CLOUDFLARE_ACCOUNT_ID: 'a'.repeat(32),
    XDG_CONFIG_HOME: scratch,
    WRANGLER_SEND_ERROR_REPORTS: 'false',
  };
  return { account, requests, deploy: () => promisify(execFile)(process.execPath, ['scripts/deploy.ts'], { env }) };
}

test('deploy sets a new account up, and run again keeps its data and its keys', { timeout: 300_000 }, async () => {
  const { account, deploy } = await cloudflare();
  const { stdout } = await deploy();
  expect(account.db.prepare('SELECT id FROM tenants').all()).toEqual([{ id: 'default' }]);
  expect(account.uploads[0].bindings).toContainEqual({ name: 'DB', type: 'd1', database_id: UUID });
  expect(account.uploads[0].bindings.map(({ name }) => name)).not.toContain('PHONEMARK_LOCAL');
  const secrets = Object.fromEntries(account.secrets);
  expect(Object.entries(secrets).map(([name, secret]) => [name, stdout.includes(`export ${name}=${secret}`)])).toEqual([
    ['PHONEMARK_API_KEY', true],
    ['PHONEMARK_ADMIN_KEY', true],
    ['PHONEMARK_TOKEN_SECRET', false],
  ]);

  account.down = true;
  await expect(deploy()).rejects.toMatchObject({ code: 2, stderr: expect.stringContaining('secret list" failed') });
  account.down = false;
  expect((await deploy()).stdout).not.toContain('export');
  expect([account.uploads.length, Object.fromEntries(account.secrets)]).toEqual([2, secrets]);
});
