// Reports usage to a Stripe meter. Usage is first frozen into batches, so that every try of one has the same
// identifier and value, and they are sent one at a time, as Stripe requires.

import { log } from '../log.ts';
import { hasCustomer, requireMeter, sendEvent } from './stripe-api.ts';
import type { Database } from './tenants.ts';

const DAY_MS = 86_400_000;
/** Stripe remembers an identifier for 24 hours. */
const REMEMBERED_MS = 0.95 * DAY_MS;
/** Usage from the last hour of a day is sent within this, unless something is wrong. */
const ON_TIME_MS = 3_600_000;
/** An invocation may make 1,000 queries, so batches are marked a group at a time. */
const GROUP_SIZE = 25;
const SENT_KEPT_MS = 400 * DAY_MS;

interface Batch {
  identifier: string;
  /** Null for a batch from before 0.4.0 whose customer no tenant had any longer. */
  tenant: string | null;
  customer: string;
  /** The customer that the tenant has now. */
  currentCustomer: string | null;
  day: string;
  seconds: number;
  /** The first try that Stripe may have counted. */
  tried_at: string | null;
}

/** What a tenant used while it had no customer is passed over, and never sent later. */
export async function freezeUsage(db: Database): Promise<void> {
  await db.batch([
    db.prepare(
      `INSERT INTO stripe_batches (identifier, tenant, customer, day, seconds)
       SELECT lower(hex(randomblob(16))), tenant, settings ->> 'stripeCustomerId' AS customer, day, seconds - batched_seconds
       FROM usage_days JOIN tenants ON tenants.id = tenant WHERE seconds > batched_seconds AND customer IS NOT NULL`,
    ),
    db.prepare('UPDATE usage_days SET batched_seconds = seconds WHERE seconds > batched_seconds'),
  ]);
}

function logFailure({ identifier, tenant }: Batch, error: unknown): void {
  log('stripe_failed', { batch: identifier, tenant, error: String(error) });
}

/** If Stripe does not know the batch's customer and the tenant's has been mended since, the batch goes to that one. */
async function customerFor(batch: Batch, exists: (customer: string) => Promise<boolean>): Promise<string> {
  const { customer, currentCustomer, tried_at } = batch;
  if (tried_at && Date.now() - Date.parse(tried_at) > REMEMBERED_MS)
    throw new Error('Stripe may have counted it, and would no longer know a repeat. Check it by hand.');
  if (await exists(customer)) return customer;
  if (!tried_at && currentCustomer && (await exists(currentCustomer))) return currentCustomer;
  throw new Error(`Stripe has no customer ${customer}. Mend the tenant's stripeCustomerId, and this will be sent.`);
}

/** A late batch is dated now, because usage dated in a period whose invoice is final is never invoiced. */
function eventTime({ day }: Batch, now: number): number {
  const dayEnd = Date.parse(day) + DAY_MS - 1;
  return now - dayEnd > ON_TIME_MS ? now : Math.min(dayEnd, now);
}

async function sendGroup(env: Cloudflare.Env, group: Batch[]): Promise<void> {
  const { DB } = env;
  const now = new Date().toISOString();
  const update = (batch: Batch, assignments: string, ...values: string[]): D1PreparedStatement =>
    DB.prepare(`UPDATE stripe_batches SET ${assignments} WHERE identifier = ?`).bind(...values, batch.identifier);
  await DB.batch(
    group.map((batch) => update(batch, 'customer = ?, tried_at = coalesce(tried_at, ?)', batch.customer, now)),
  );
  const outcomes: D1PreparedStatement[] = [];
  for (const batch of group) {
    try {
      const status = await sendEvent(env, { ...batch, time: eventTime(batch, Date.now()) });
      if (status === 200) outcomes.push(update(batch, 'sent_at = ?', now));
      // A plain refusal was not counted, so it may be tried for as long as it takes.
      else if (status < 500 && !batch.tried_at) outcomes.push(update(batch, 'tried_at = NULL'));
      if (status !== 200) throw new Error(`Stripe answered ${status}.`);
    } catch (error) {
      logFailure(batch, error);
    }
  }
  if (outcomes.length) await DB.batch(outcomes);
}

export async function reportToStripe(env: Cloudflare.Env): Promise<void> {
  if (!env.STRIPE_SECRET_KEY) return;
  const { DB } = env;
  await freezeUsage(DB);
  await DB.prepare('DELETE FROM stripe_batches WHERE sent_at < ?')
    .bind(new Date(Date.now() - SENT_KEPT_MS).toISOString())
    .run();
  const { results: unsent } = await DB.prepare(
    `SELECT stripe_batches.*, settings ->> 'stripeCustomerId' AS currentCustomer
     FROM stripe_batches LEFT JOIN tenants ON tenants.id = tenant WHERE sent_at IS NULL ORDER BY day`,
  ).all<Batch>();
  if (!unsent.length) return;
  try {
    await requireMeter(env);
  } catch (error) {
    return log('stripe_failed', { batches: unsent.length, error: String(error) });
  }

  const customers = new Map<string, Promise<boolean>>();
  const exists = (customer: string): Promise<boolean> => {
    if (!customers.has(customer)) customers.set(customer, hasCustomer(env, customer));
    return customers.get(customer)!;
  };
  const group: Batch[] = [];
  for (const batch of unsent) {
    try {
      group.push({ ...batch, customer: await customerFor(batch, exists) });
    } catch (error) {
      logFailure(batch, error);
    }
    if (group.length === GROUP_SIZE) await sendGroup(env, group.splice(0));
  }
  if (group.length) await sendGroup(env, group);
}
