// What the Worker sends out, to stand-ins on loopback: webhooks, and usage for Stripe.

import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startWorker } from '../../clients/cli/local-worker.ts';
import { Phonemark, verifyWebhook } from '../../clients/library/index.ts';
import { passage } from '../../scripts/measure/recordings.ts';
import { BOAT, RIGHT } from '../support/cli.ts';
import { standIn } from '../support/server.ts';

const reading = { audio: readFileSync(RIGHT), text: BOAT };

async function service(settings, secrets) {
  const log = [];
  const worker = await startWorker({
    secrets: { PHONEMARK_API_KEY: 'key', PHONEMARK_ADMIN_KEY: 'admin', ...secrets },
    onLog: (line) => log.push(line),
  });
  onTestFinished(() => worker.dispose());
  const url = (await worker.ready).href;
  const change = (more) => new Phonemark({ url, key: 'admin' }).request('PATCH', '/v1/tenants/default', more);
  return { worker, log, change, tenant: await change(settings), client: new Phonemark({ url, key: 'key' }) };
}

describe('a webhook', () => {
  test('is signed, follows no redirect, and is tried again until it is taken, even with nothing kept', async () => {
    const elsewhere = await standIn(() => [200]);
    const receiver = await standIn((_, count) => (count === 1 ? [307, undefined, { Location: elsewhere.url }] : [204]));
    const { client, tenant } = await service({ webhookUrl: `${receiver.url}/hook` });
    const { id } = await client.submit({ ...reading, retainSeconds: 0 });
    await expect.poll(() => receiver.requests.length, { timeout: 60_000 }).toBe(2);
    const [first, { body, headers }] = receiver.requests;
    expect(verifyWebhook(tenant.webhookSecret, body, headers)).toMatchObject({
      type: 'assessment.scored',
      data: { id, words: { length: 12 } },
    });
    expect(verifyWebhook(tenant.webhookSecret, body, new Headers(headers)).data.id).toBe(id);
    expect(headers['user-agent']).toMatch(/^Phonemark\/\d/);
    expect([first.headers['webhook-id'], elsewhere.requests]).toEqual([headers['webhook-id'], []]);
    expect(() => verifyWebhook(tenant.webhookSecret, body.replace('scored', 'failed'), headers)).toThrow(
      'cannot be trusted',
    );
    await expect(client.get(id)).rejects.toMatchObject({ code: 'not_found' });
    expect((await client.usage()).assessments).toBe(1);
  });

  test.each([
    ['answers 413', [413], 2],
    ['drops the connection', undefined, 3],
  ])(
    'over 100 KB comes without its words to a receiver that %s, and is kept until it is fetched',
    async (_, refusal, tries) => {
      const receiver = await standIn(({ body }) => (Buffer.byteLength(body) > 100_000 ? refusal : [204]));
      const { client, tenant } = await service({ webhookUrl: receiver.url });
      const { id } = await client.submit({ ...passage(75), retainSeconds: 0 }, { idempotencyKey: null });
      await expect.poll(() => receiver.requests.length, { timeout: 60_000 }).toBe(tries);
      const { body, headers } = receiver.requests.at(-1);
      const event = verifyWebhook(tenant.webhookSecret, body, headers);
      expect(event).toMatchObject({ truncated: true, data: { id, truncated: true, scores: { completeness: 100 } } });
      expect(event.data).not.toHaveProperty('words');
      expect((await client.get(id)).words).toHaveLength(180);
      await expect(client.get(id)).rejects.toMatchObject({ code: 'not_found' });
    },
  );

  test('whose receiver hangs or fails holds up neither the answer nor the bill, and stops at erasure', async () => {
    const { promise: hanging, resolve: hangUp } = Promise.withResolvers();
    const receiver = await standIn(() => hanging);
    const { client } = await service({ webhookUrl: receiver.url });
    const { id } = await client.assess(reading);
    await expect.poll(() => receiver.requests.length, { timeout: 30_000 }).toBe(1);
    expect((await client.usage()).assessments).toBe(1);
    await client.erase(id);
    hangUp();
    await new Promise((resolve) => setTimeout(resolve, 3500));
    expect(receiver.requests).toHaveLength(1);
  });
});

const METER = {
  id: 'mtr_1',
  event_name: 'phonemark_seconds',
  event_time_window: null,
  default_aggregation: { formula: 'sum' },
  customer_mapping: { event_payload_key: 'stripe_customer_id' },
  value_settings: { event_payload_key: 'value' },
};

/** The service, and a Stripe that has the customer cus_A. */
async function billing() {
  const counted = new Map();
  const account = { meters: [METER], timestamps: [] };
  let trouble = '';
  let calls = 0;
  // Its documented rules: a key, one call at a time, a whole value, at most 35 days old, and no identifier twice.
  // An event for an unknown customer or meter gets 200, and is dropped.
  const stripe = await standIn(async ({ url, headers, body }) => {
    if (headers.authorization !== 'Bearer sk_test') return [401, {}];
    if (url.startsWith('/v1/billing/meters?')) return [200, { data: account.meters, has_more: false }];
    if (url !== '/v1/billing/meter_events') return [url === '/v1/customers/cus_A' ? 200 : 404, {}];
    const event = Object.fromEntries(new URLSearchParams(body));
    const customer = event['payload[stripe_customer_id]'];
    const age = Date.now() / 1000 - event.timestamp;
    const alone = calls++ === 0;
    await new Promise((resolve) => setTimeout(resolve, 20));
    calls--;
    if (!alone || trouble === 'busy') return [429, {}];
    if (!/^[1-9]\d*$/.test(event['payload[value]']) || !(age > -300 && age < 35 * 86_400)) return [400, {}];
    if (counted.has(event.identifier))
      return [400, { error: { message: `An event already exists with identifier ${event.identifier}.` } }];
    if (customer === 'cus_A' && account.meters.some((meter) => meter.event_name === event.event_name)) {
      counted.set(event.identifier, `${customer} ${event['payload[value]']}`);
      account.timestamps.push(Number(event.timestamp));
    }
    return trouble === 'lost' ? undefined : [200, {}];
  });
  const { worker, client, change, log } = await service({}, { STRIPE_SECRET_KEY: 'sk_test', STRIPE_URL: stripe.url });
  const use = async () => {
    const before = (await client.usage()).assessments;
    await client.assess(reading);
    await expect.poll(async () => (await client.usage()).assessments).toBe(before + 1);
  };
  const report = async (what) => {
    trouble = what;
    expect((await (await worker.getWorker()).scheduled()).outcome).toBe('ok');
  };
  const events = () => stripe.requests.filter(({ method }) => method === 'POST').length;
  return { account, counted, events, log, change, use, report, db: await worker.getD1Database('DB') };
}

test('usage for a missing meter or a mistyped customer is logged and kept, and sent once that is mended', async () => {
  const { account, counted, events, log, change, use, report, db } = await billing();
  await change({ stripeCustomerId: 'cus_typo' });
  await use();
  for (const [meters, cause] of [
    [[], 'no active meter'],
    [[{ ...METER, event_time_window: 'day' }], 'raw events'],
    [[METER], 'no customer cus_typo'],
  ]) {
    account.meters = meters;
    await report();
    await expect.poll(() => log.at(-1)).toMatch(new RegExp(`stripe_failed.*${cause}`));
  }
  expect(events()).toBe(0);

  // Mended long afterwards, when that period's invoice is final.
  await db.exec("UPDATE stripe_batches SET day = '2020-01-01'");
  await change({ stripeCustomerId: 'cus_A' });
  await report();
  await report();
  expect([[...counted.values()], events()]).toEqual([['cus_A 5'], 1]);
  expect(Date.now() / 1000 - account.timestamps[0]).toBeLessThan(600);
});

test('Stripe counts every second once, through refusals and lost answers', async () => {
  const { counted, events, change, use, report, db } = await billing();
  await use();
  await change({ stripeCustomerId: 'cus_A' });
  await use();
  await use();
  await report('busy');
  await use();
  await report('lost');
  await report();
  expect([...counted.values()].sort()).toEqual(['cus_A 10', 'cus_A 5']);

  // After a day Stripe would count a repeat, so a batch whose answer was lost is then left to the operator.
  await use();
  await report('lost');
  await db.exec("UPDATE stripe_batches SET tried_at = '2020-01-01T00:00:00Z' WHERE sent_at IS NULL");
  const sent = events();
  await report();
  expect([events(), counted.size]).toEqual([sent, 3]);
});
