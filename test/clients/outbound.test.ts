// What the Worker sends out, to stand-ins on loopback: webhooks, and usage for Stripe.

import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startWorker } from '../../clients/cli/local-worker.ts';
import { Phonemark, verifyWebhook } from '../../clients/library/index.ts';
import { BOAT, RIGHT } from '../support/cli.ts';
import { standIn } from '../support/server.ts';

const reading = { audio: readFileSync(RIGHT), text: BOAT };

async function service(settings, secrets) {
  const worker = await startWorker({
    secrets: { PHONEMARK_API_KEY: 'key', PHONEMARK_ADMIN_KEY: 'admin', ...secrets },
    onLog() {},
  });
  onTestFinished(() => worker.dispose());
  const url = (await worker.ready).href;
  const change = (more) => new Phonemark({ url, key: 'admin' }).request('PATCH', '/v1/tenants/default', more);
  return { worker, change, tenant: await change(settings), client: new Phonemark({ url, key: 'key' }) };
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
    expect([first.headers['webhook-id'], elsewhere.requests]).toEqual([headers['webhook-id'], []]);
    expect(() => verifyWebhook(tenant.webhookSecret, body.replace('scored', 'failed'), headers)).toThrow(
      'cannot be trusted',
    );
    await expect(client.get(id)).rejects.toMatchObject({ code: 'not_found' });
    expect((await client.usage()).assessments).toBe(1);
  });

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

test('Stripe counts every second once, through refusals and lost answers', async () => {
  const counted = new Map();
  let [trouble, calls] = [undefined, 0];
  // Its documented rules: a key, one call at a time, a whole value, at most 35 days old, and no identifier twice.
  const stripe = await standIn(async ({ url, headers, body }) => {
    const event = Object.fromEntries(new URLSearchParams(body));
    const [age, alone] = [Date.now() / 1000 - event.timestamp, calls++ === 0];
    await new Promise((resolve) => setTimeout(resolve, 20));
    calls--;
    if (!alone || trouble === 'busy') return [429, {}];
    if (url !== '/v1/billing/meter_events' || headers.authorization !== 'Bearer sk_test') return [401, {}];
    if (
      event.event_name !== 'phonemark_seconds' ||
      !/^[1-9]\d*$/.test(event['payload[value]']) ||
      !(age > -300 && age < 35 * 86_400)
    )
      return [400, {}];
    if (counted.has(event.identifier))
      return [400, { error: { message: `An event already exists with identifier ${event.identifier}.` } }];
    counted.set(event.identifier, `${event['payload[stripe_customer_id]']} ${event['payload[value]']}`);
    return trouble === 'lost' ? undefined : [200, {}];
  });
  const { worker, client, change } = await service({}, { STRIPE_SECRET_KEY: 'sk_test', STRIPE_URL: stripe.url });
  const use = async () => {
    const before = (await client.usage()).assessments;
    await client.assess(reading);
    await expect.poll(async () => (await client.usage()).assessments).toBe(before + 1);
  };
  const report = async (what) => {
    trouble = what;
    expect((await (await worker.getWorker()).scheduled()).outcome).toBe('ok');
  };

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
  await (await worker.getD1Database('DB')).exec(
    "UPDATE stripe_batches SET tried_at = '2020-01-01T00:00:00Z' WHERE sent_at IS NULL",
  );
  const sent = stripe.requests.length;
  await report();
  expect([stripe.requests.length, counted.size]).toEqual([sent, 3]);
});
