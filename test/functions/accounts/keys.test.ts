import { env } from 'cloudflare:workers';
import { afterEach, expect, test, vi } from 'vitest';
import { admin, as, expectProblem, json, later, newTenant } from '../../support/worker.ts';

const statusOf = async (caller) => (await caller.send('GET', '/v1/assessments/x')).status;

afterEach(() => vi.useRealTimers());

test('a key is shown once, and stored as a digest', async () => {
  const { id, keyId, credential } = await newTenant();
  const listed = await admin.json('GET', `/v1/tenants/${id}/keys`);
  expect(listed.keys).toEqual([{ id: keyId, name: null, createdAt: expect.any(String), revokedAt: null }]);
  expect(JSON.stringify(await env.DB.prepare('SELECT * FROM keys').raw())).not.toContain(credential.slice(-20));
  await expectProblem(await admin.send('POST', '/v1/tenants/nobody/keys'), 404, 'not_found', 'tenant');
  await expectProblem(await admin.send('DELETE', `/v1/tenants/default/keys/${keyId}`), 404, 'not_found', 'key');
});

test('a rotated key works through its grace, and rotating again does not revive it', async () => {
  const old = await newTenant();
  const rotate = async () =>
    as((await admin.json('POST', `/v1/tenants/${old.id}/keys/${old.keyId}/rotate`, { graceSeconds: 10 })).key);
  const next = await rotate();
  expect([await statusOf(old), await statusOf(next)]).toEqual([404, 404]);
  later(11);
  await rotate();
  expect([await statusOf(old), await statusOf(next)]).toEqual([401, 404]);
});

test('a revocation made in another isolate holds within a minute', async () => {
  const tenant = await newTenant();
  await statusOf(tenant);
  await env.DB.prepare("UPDATE keys SET revoked_at = '2020-01-01T00:00:00Z' WHERE id = ?").bind(tenant.keyId).run();
  expect(await statusOf(tenant)).toBe(404);
  later(60);
  expect(await statusOf(tenant)).toBe(401);
});

test('while the database is down a known key works for 15 minutes, and then gets 503', async ({ onTestFinished }) => {
  const tenant = await newTenant();
  await statusOf(tenant);
  await env.DB.exec('ALTER TABLE keys RENAME TO lost');
  onTestFinished(() => env.DB.exec('ALTER TABLE lost RENAME TO keys'));
  later(890);
  expect(await statusOf(tenant)).toBe(404);
  later(11);
  await expectProblem(await tenant.send('GET', '/v1/assessments/x'), 503, 'busy', 'storage');
});

test('a database that hangs holds a known key up once, and briefly', async ({ onTestFinished }) => {
  const tenant = await newTenant();
  await statusOf(tenant);
  const { promise: hanging, reject } = Promise.withResolvers();
  const reads = vi.spyOn(Object.getPrototypeOf(env.DB), 'withSession');
  reads.mockReturnValue({ prepare: () => ({ bind: () => ({ first: () => hanging }) }) });
  onTestFinished(() => [reads.mockRestore(), reject(new Error('lost'))]);
  later(61);
  expect([await statusOf(tenant), await statusOf(tenant), reads.mock.calls.length]).toEqual([404, 404, 1]);
});

test.each([
  'http://school.example/hook',
  'https://10.0.0.1/',
  'https://[::1]/',
  'https://localhost/',
  'https://db.internal/',
  'https://a:b@school.example/',
])('the webhook address %s is refused', async (webhookUrl) => {
  await expectProblem(
    await admin.send('POST', '/v1/tenants', { name: 'x', webhookUrl }),
    400,
    'invalid_request',
    'https',
  );
});

test('accounts stored by migration 1 open whole', async () => {
  const { sql, key, tenant, usage } = await json('test/fixtures/accounts-1.json');
  await env.DB.batch(sql.map((statement) => env.DB.prepare(statement)));
  expect(await admin.json('GET', `/v1/tenants/${tenant.id}`)).toEqual({ ...tenant, retainAudioSeconds: 0 });
  expect(await as(key).json('GET', `/v1/usage?from=${usage.from}&to=${usage.to}`)).toEqual(usage);
});
