// Reports usage to a Stripe meter. Usage is first frozen into batches, so that every try of one has the same
// identifier and value, and they are sent one at a time, as Stripe requires.

import { log } from '../log.ts';
import type { Database } from './tenants.ts';

const DAY_MS = 86_400_000;
/** Stripe remembers an identifier for 24 hours, and takes events up to 35 days old. */
const REMEMBERED_MS = 0.95 * DAY_MS;
const OLDEST_MS = 34.9 * DAY_MS;
const TIMEOUT_MS = 20_000;

interface Batch {
  identifier: string;
  customer: string;
  day: string;
  seconds: number;
  tried_at: string | null;
}

/** What a tenant used while it had no customer is passed over, and never sent later. */
export async function freezeUsage(db: Database): Promise<void> {
  await db.batch([
    db.prepare(
      `INSERT INTO stripe_batches (identifier, customer, day, seconds)
       SELECT lower(hex(randomblob(16))), settings ->> 'stripeCustomerId' AS customer, day, seconds - batched_seconds
       FROM usage_days JOIN tenants ON tenants.id = tenant WHERE seconds > batched_seconds AND customer IS NOT NULL`,
    ),
    db.prepare('UPDATE usage_days SET batched_seconds = seconds WHERE seconds > batched_seconds'),
  ]);
}

function post(env: Cloudflare.Env, { identifier, customer, seconds }: Batch, time: number): Promise<Response> {
  return fetch(`${env.STRIPE_URL ?? 'https://api.stripe.com'}/v1/billing/meter_events`, {
    method: 'POST',
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
    headers: { Authorization: `Bearer ${env.STRIPE_SECRET_KEY}` },
    body: new URLSearchParams({
      event_name: 'phonemark_seconds',
      identifier,
      timestamp: String(Math.floor(time / 1000)),
      'payload[stripe_customer_id]': customer,
      'payload[value]': String(seconds),
    }),
  });
}

async function send(env: Cloudflare.Env, batch: Batch): Promise<void> {
  const now = Date.now();
  const mark = (column: 'tried_at' | 'sent_at', time: string | null): Promise<unknown> =>
    env.DB.prepare(`UPDATE stripe_batches SET ${column} = ? WHERE identifier = ?`).bind(time, batch.identifier).run();
  const time = Math.min(Date.parse(batch.day) + DAY_MS - 1, now);
  if (now - time > OLDEST_MS) throw new Error('It is too old for Stripe. Bill it by hand.');
  if (batch.tried_at && now - Date.parse(batch.tried_at) > REMEMBERED_MS)
    throw new Error('Stripe may have counted it, and would no longer know a repeat. Check it by hand.');
  if (!batch.tried_at) await mark('tried_at', new Date(now).toISOString());
  const response = await post(env, batch, time);
  const repeat = /already exists|duplicate_meter_event/.test(await response.text()) && response.status === 400;
  if (response.ok || repeat) return void (await mark('sent_at', new Date(now).toISOString()));
  // A plain refusal was not counted, so it may be tried for as long as it takes.
  if (response.status < 500 && !batch.tried_at) await mark('tried_at', null);
  throw new Error(`Stripe answered ${response.status}.`);
}

export async function reportToStripe(env: Cloudflare.Env): Promise<void> {
  if (!env.STRIPE_SECRET_KEY) return;
  await freezeUsage(env.DB);
  const { results } = await env.DB.prepare(
    'SELECT * FROM stripe_batches WHERE sent_at IS NULL ORDER BY day',
  ).all<Batch>();
  for (const batch of results)
    await send(env, batch).catch((error: unknown) =>
      log('stripe_failed', { batch: batch.identifier, error: String(error) }),
    );
}
