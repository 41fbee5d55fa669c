// The real wrangler against a stand-in for Cloudflare's API, with a real SQLite database behind its D1.

import { execFile } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { deployedAddress } from '../../scripts/deploy/wrangler.ts';
import { digest } from '../../shared/digest.ts';
import { scratch } from '../support/cli.ts';
import { runAsD1 } from '../support/d1.ts';
import { standIn } from '../support/server.ts';

const UUID = '00000000-0000-4000-8000-000000000001';
const ok = (result) => [200, { success: true, errors: [], messages: [], result }];
const failure = (status, code) => [
  status,
  { success: false, errors: [{ code, message: 'No.' }], messages: [], result: null },
];

const problem = (status, code) => [
  status,
  { code, detail: `It is ${code}.` },
  { 'Content-Type': 'application/problem+json' },
];

async function cloudflare() {
  const account = { db: null, uploads: [], secrets: new Map(), down: false, answers: [] };
  const database = { uuid: UUID, name: 'phonemark' };
  const { url } = await standIn(({ method, url, body }) => {
    const route = `${method} ${new URL(url, 'http://api').pathname.replace(/^\/accounts\/\w+/, '')}`;
    if (account.down) return failure(403, 10_000);
    if (route === 'GET /d1/database') return ok(account.db ? [database] : []);
    if (route.startsWith('GET /d1/database/')) return account.db ? ok(database) : failure(404, 7404);
    if (route === 'POST /d1/database') {
      account.db = new DatabaseSync(':memory:');
      return ok(database);
    }
    if (route === `POST /d1/database/${UUID}/query`) {
      return ok(runAsD1(account.db, JSON.parse(body).sql).map((results) => ({ success: true, results, meta: {} })));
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
  // The deployed service, which knows the keys in that database.
  const service = await standIn(async ({ headers }) => {
    const hash = await digest(headers.authorization.replace('Bearer ', ''));
    const key = account.db.prepare('SELECT revoked_at FROM keys WHERE hash = ?').get(hash);
    if (!key || key.revoked_at < new Date().toISOString()) return problem(401, 'unauthorized');
    return account.answers.shift() ?? [200, { status: 'scored', scores: { overall: 97 } }];
  });
  const env = {
    ...process.env,
    CLOUDFLARE_API_BASE_URL: url,
    CLOUDFLARE_API_TOKEN: 'none',
    CLOUDFLARE_ACCOUNT_ID: 'a'.repeat(32),
    XDG_CONFIG_HOME: scratch,
    WRANGLER_SEND_ERROR_REPORTS: 'false',
  };
  const deploy = (...options) =>
    promisify(execFile)(process.execPath, ['scripts/deploy.ts', '--url', service.url, ...options], { env });
  return { account, service, deploy };
}

test('deploy sets a new account up, and run again keeps its data and its keys', { timeout: 300_000 }, async () => {
  const { account, service, deploy } = await cloudflare();
  const { stdout } = await deploy();
  expect(stdout).toContain('The service works: the sample scored 97');
  expect(service.requests).toMatchObject([{ url: '/v1/assessments', body: expect.stringContaining('WAVE') }]);
  expect(account.db.prepare('SELECT id FROM keys').all()).toEqual([]);
  expect(account.uploads[0]).toMatchObject({
    compatibility_flags: ['global_fetch_strictly_public'],
    observability: { redact_query_string: true, logs: { invocation_logs: false } },
  });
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
  account.answers = [problem(422, 'model_unavailable'), problem(500, 'internal_error')];
  await expect(deploy()).rejects.toMatchObject({
    code: 2,
    stdout: expect.not.stringContaining('export'),
    stderr: expect.stringContaining('FAILED to score the sample. It is internal_error.'),
  });
  expect([account.uploads.length, Object.fromEntries(account.secrets)]).toEqual([2, secrets]);
});

test("deploy does not replace an operator's own models unasked", { timeout: 300_000 }, async () => {
  const { account, deploy } = await cloudflare();
  const own = `${scratch}/own`;
  cpSync('models/assets', own, { recursive: true });
  const manifest = JSON.parse(readFileSync(`${own}/manifest.json`, 'utf8'));
  writeFileSync(`${own}/manifest.json`, JSON.stringify({ ...manifest, id: 'ours' }));
  await deploy('--models', own);
  await expect(deploy()).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/own models, \S+ours.*--models/),
  });
  // As release 0.3.0 left it.
  account.db.exec('DELETE FROM deployed_models');
  await expect(deploy()).rejects.toMatchObject({ code: 2, stderr: expect.stringContaining('did not note') });
  expect(account.uploads).toHaveLength(1);
});

test.each([
  [['https://phonemark.school.workers.dev', 'schedule: 7 * * * *'], 'https://phonemark.school.workers.dev'],
  [['speak.school.example (custom domain - zone name: school.example)'], 'https://speak.school.example'],
  [['schedule: 7 * * * *'], undefined],
])("among wrangler's targets %j the address is %s", (targets, address) => {
  expect(deployedAddress(`{"type":"wrangler-session"}\n${JSON.stringify({ type: 'deploy', targets })}\n`)).toBe(
    address,
  );
});
