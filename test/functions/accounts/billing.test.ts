import { runDurableObjectAlarm, runInDurableObject } from 'cloudflare:test';
import { env, exports } from 'cloudflare:workers';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { sleep } from '../../../shared/sleep.ts';
import { silence } from '../../support/sound.ts';
import { admin, billsOf, expectProblem, later, newTenant, shortReading, storedIn } from '../../support/worker.ts';

const reading = await shortReading();
const KEY = { 'Idempotency-Key': 'take-1' };
const ledgerOf = async ({ id }) => (await billsOf(id)).map(([assessment]) => assessment);
const alarmOf = (id) => runDurableObjectAlarm(env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(id)));

afterEach(() => vi.useRealTimers());

test('usage has what was scored, once, and nothing unscorable or refused', async () => {
  const tenant = await newTenant();
  const { id, createdAt, expiresAt } = await tenant.assess(reading);
  await tenant.assess({ ...reading, audio: silence(1) });
  await tenant.assess({ ...reading, text: '' });
  await exports.Accounts.enter({ id, tenant: tenant.id, createdAt, expiresAt, billableSeconds: 2, labels: {} });
  const date = createdAt.slice(0, 10);
  const amounts = { assessments: 1, billableSeconds: 2 };
  expect(await tenant.json('GET', `/v1/usage?from=${date}`)).toMatchObject({
    ...amounts,
    days: [{ date, ...amounts }],
  });
  expect(await (await tenant.send('GET', `/v1/usage?to=${createdAt}`, undefined, { Accept: 'text/csv' })).text()).toBe(
    `date,assessments,billableSeconds\r\n${date},1,2\r\n`,
  );
  expect((await tenant.json('GET', '/v1/usage?to=2020-01-31')).days).toEqual([]);
  await expectProblem(await tenant.send('GET', '/v1/usage?from=01/02/2027'), 400, 'invalid_request', '2027-01-31');
});

test('a monthly cap stops new work until the month ends or it is lifted, but not a retry', async () => {
  const tenant = await newTenant({ monthlyCapSeconds: 2 });
  const first = await tenant.assess(reading, KEY);
  await expect.poll(() => ledgerOf(tenant)).toHaveLength(1);
  const refused = await tenant.post(reading);
  expect(new Date(Date.now() + 1000 * refused.headers.get('Retry-After') + 1000).getUTCDate()).toBe(1);
  await expectProblem(refused, 429, 'monthly_cap_reached');
  expect(await tenant.assess(reading, KEY)).toEqual(first);
  await admin.send('PATCH', `/v1/tenants/${tenant.id}`, { monthlyCapSeconds: null });
  expect((await tenant.post(reading)).status).toBe(200);
});

test.each([{}, { Prefer: 'respond-async' }])(
  'recordings sent together with %j pass a cap by one at most',
  async (headers) => {
    const tenant = await newTenant({ monthlyCapSeconds: 3 });
    const responses = await Promise.all(Array.from({ length: 20 }, () => tenant.post(reading, headers)));
    expect(responses.filter(({ ok }) => ok)).toHaveLength(2);
    await expectProblem(
      responses.find(({ ok }) => !ok),
      429,
      'monthly_cap_reached',
    );
    await expect.poll(() => ledgerOf(tenant), { timeout: 60_000 }).toHaveLength(2);
    await expectProblem(await tenant.post(reading), 429, 'monthly_cap_reached', 'has used');
  },
);

test('a cap counts each billed second once, and nothing that was unscorable', async () => {
  const tenant = await newTenant({ monthlyCapSeconds: 5 });
  const { id } = await tenant.assess({ ...reading, audio: silence(9) }, { Prefer: 'respond-async' });
  const statusOf = async () => (await tenant.json('GET', `/v1/assessments/${id}`)).status;
  await expect.poll(statusOf, { timeout: 60_000 }).toBe('unscorable');
  const statuses = [];
  for (const _ of [1, 2, 3, 4]) {
    statuses.push((await tenant.post(reading)).status);
    // The isolate then reads the tenant's usage again, with these seconds in it.
    await admin.send('PATCH', `/v1/tenants/${tenant.id}`, {});
  }
  expect(statuses).toEqual([200, 200, 200, 429]);
});

test("the ledger's old rows are deleted, and usage stays exact even if a bill is repeated", async () => {
  const tenant = await newTenant();
  const entry = (id, days) => {
    const createdAt = new Date(Date.now() - days * 86_400_000).toISOString();
    return { id, tenant: tenant.id, createdAt, billableSeconds: 7, labels: null };
  };
  const entries = [entry('old', 42), entry('recent', 39)];
  for (const one of entries) await exports.Accounts.enter(one);
  await env.DB.prepare(
    'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 6000) INSERT INTO ledger SELECT ?, ?, i, 1 FROM n',
  )
    .bind(tenant.id, entries[0].createdAt.slice(0, 10))
    .run();
  await env.DB.prepare(
    "INSERT INTO bills SELECT tenant, ? || '-' || assessment, day, seconds, 0 FROM ledger WHERE tenant = ?",
  )
    .bind(String(Date.parse(entries[0].createdAt)), tenant.id)
    .run();
  await exports.Accounts.runHourly();
  for (const one of entries) await exports.Accounts.enter(one);
  expect(await ledgerOf(tenant)).toEqual(['recent']);
  expect(await env.DB.prepare('SELECT * FROM ledger WHERE tenant = ?').bind(tenant.id).raw()).toEqual([]);
  expect(await tenant.json('GET', '/v1/usage?from=2020-01-01')).toMatchObject({
    assessments: 12_002,
    billableSeconds: 12_014,
  });
});

test('what an earlier release billed is not billed again', async () => {
  const tenant = await newTenant();
  const createdAt = new Date().toISOString();
  await env.DB.prepare("INSERT INTO ledger VALUES (?, ?, 'earlier', 7)").bind(tenant.id, createdAt.slice(0, 10)).run();
  await exports.Accounts.enter({ id: 'earlier', tenant: tenant.id, createdAt, billableSeconds: 7, labels: null });
  expect(await tenant.json('GET', '/v1/usage')).toMatchObject({ assessments: 1, billableSeconds: 7 });
});

describe('an Idempotency-Key', () => {
  test('gives one result and one bill, however many retries race', async () => {
    const [tenant, other] = [await newTenant(), await newTenant()];
    const answers = await Promise.all(
      [1, 2, 3, 4].map(() => tenant.assess({ ...reading, metadata: { a: 1, b: 2 } }, KEY)),
    );
    answers.push(await tenant.assess({ metadata: { b: 2, a: 1 }, ...reading }, KEY));
    for (const answer of answers) expect(answer).toEqual({ ...answers[0], status: 'scored' });
    expect(await ledgerOf(tenant)).toEqual([answers[0].id]);
    expect((await other.assess(reading, KEY)).id).not.toBe(answers[0].id);
  });

  test('is refused with other content, and is free again after bad input', async () => {
    const tenant = await newTenant();
    expect((await tenant.post({ ...reading, text: '' }, KEY)).status).toBe(422);
    await tenant.assess(reading, KEY);
    for (const change of [{ text: 'I think' }, { audio: silence(1) }, { subject: 'bo' }])
      await expectProblem(await tenant.post({ ...reading, ...change }, KEY), 422, 'idempotency_mismatch');
  });

  test.each(['erased', 'never kept', 'expired'])('gets 410 and no second bill when its result was %s', async (how) => {
    const tenant = await newTenant();
    const fields = { ...reading, retainSeconds: how === 'never kept' ? 0 : 20 };
    const { id } = await tenant.assess(fields, KEY);
    if (how === 'erased') await tenant.send('DELETE', `/v1/assessments/${id}`);
    else {
      // For ten minutes a retry still gets it, since the first answer may have been lost.
      later(590);
      await alarmOf(id);
      expect((await tenant.send('GET', `/v1/assessments/${id}`)).status).toBe(404);
      expect(await tenant.assess(fields, KEY)).toMatchObject({ id, status: 'scored' });
      later(11);
    }
    await alarmOf(id);
    await expectProblem(await tenant.post(fields, KEY), 410, 'gone');
    expect([await ledgerOf(tenant), (await storedIn(id)).keys]).toEqual([[id], ['state']]);
    vi.setSystemTime(Date.now() + 31 * 86_400_000);
    await alarmOf(id);
    expect(await storedIn(id)).toEqual({ keys: [], alarm: null });
  });

  test('that the library made up for one call is remembered for a day, and not past a longer retention', async () => {
    const tenant = await newTenant();
    const keys = [1, 2].map((call) => ({ 'Idempotency-Key': `phonemark-call-${call}` }));
    const [erased, kept] = [await tenant.assess(reading, keys[0]), await tenant.assess(reading, keys[1])];
    await tenant.send('DELETE', `/v1/assessments/${erased.id}`);
    await expect.poll(() => ledgerOf(tenant)).toHaveLength(2);
    later(86_000);
    await alarmOf(erased.id);
    await expectProblem(await tenant.post(reading, keys[0]), 410, 'gone');
    later(29 * 86_400 + 400);
    for (const { id } of [erased, kept]) {
      await alarmOf(id);
      expect(await storedIn(id)).toEqual({ keys: [], alarm: null });
    }
  });
});

test('while the database is down, an assessment that expires is erased all the same, and billed later', async () => {
  const tenant = await newTenant();
  await env.DB.exec('ALTER TABLE records RENAME TO lost');
  const { id } = await tenant.assess({ ...reading, reference: 'exam', retainSeconds: 600 });
  const rowOf = () =>
    runInDurableObject(env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(id)), (_, { storage }) =>
      storage.kv.get('state'),
    );
  await expect.poll(async () => (await rowOf()).outbox.ledger.tries).toBeGreaterThan(0);
  later(601);
  await alarmOf(id);
  const { facts, artifacts } = await rowOf();
  await env.DB.exec('ALTER TABLE lost RENAME TO records');
  expect([facts, artifacts, await ledgerOf(tenant)]).toEqual([null, {}, []]);
  later(301);
  await alarmOf(id);
  expect([await ledgerOf(tenant), await storedIn(id)]).toEqual([[id], { keys: [], alarm: null }]);
});

test('while the database is down scoring goes on, and the bill outlasts even erasure', async () => {
  const tenant = await newTenant();
  await env.DB.exec('ALTER TABLE records RENAME TO lost');
  const labelled = { ...reading, reference: 'exam' };
  const [kept, erased] = [await tenant.assess(labelled), await tenant.assess(labelled)];
  await tenant.send('DELETE', `/v1/assessments/${erased.id}`);
  expect([kept.status, await ledgerOf(tenant), (await storedIn(erased.id)).keys]).toEqual(['scored', [], ['state']]);
  await env.DB.exec('ALTER TABLE lost RENAME TO records');
  await expect
    .poll(async () => (await ledgerOf(tenant)).sort(), { timeout: 30_000 })
    .toEqual([kept.id, erased.id].sort());
  await expect.poll(() => storedIn(erased.id)).toEqual({ keys: [], alarm: null });
});

test('DELETE racing with scoring leaves nothing, and at most the one bill', async () => {
  const tenant = await newTenant();
  const ids = [];
  for (const delayMs of [0, 0, 1, 2, 5, 10, 20, 50, 400]) {
    const { id } = await tenant.assess(reading, { Prefer: 'respond-async' });
    await sleep(delayMs);
    expect((await tenant.send('DELETE', `/v1/assessments/${id}`)).status).toBe(204);
    ids.push(id);
  }
  for (const id of ids) await expect.poll(() => storedIn(id)).toEqual({ keys: [], alarm: null });
  const ledger = await ledgerOf(tenant);
  expect([ledger.includes(ids.at(-1)), new Set(ledger).size]).toEqual([true, ledger.length]);
  expect(await env.DB.prepare('SELECT * FROM records WHERE tenant = ?').bind(tenant.id).raw()).toEqual([]);
  expect((await exports.Accounts.listRecords(tenant.id, { start: 0, end: Infinity, limit: 20 })).ids).toEqual([]);
});
