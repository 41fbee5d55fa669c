// The three calls that billing makes to Stripe. Stripe answers 200 to any meter event and checks it later, so the meter
// and the customer are looked up before usage is sent.

import { callOut } from './outbound.ts';

const EVENT_NAME = 'phonemark_seconds';

interface Meter {
  id: string;
  event_name: string;
  event_time_window: string | null;
  default_aggregation: { formula: string };
  customer_mapping: { event_payload_key: string };
  value_settings: { event_payload_key: string };
}

export interface MeterEvent {
  identifier: string;
  customer: string;
  seconds: number;
  /** Epoch milliseconds. */
  time: number;
}

function call(env: Cloudflare.Env, path: string, form?: URLSearchParams): Promise<Response> {
  const url = `${env.STRIPE_URL ?? 'https://api.stripe.com'}/v1/${path}`;
  return callOut(url, { Authorization: `Bearer ${env.STRIPE_SECRET_KEY}` }, form);
}

async function read<T>(response: Response, what: string): Promise<T> {
  if (response.ok) return response.json();
  await response.body?.cancel();
  const hint = response.status === 403 ? ' STRIPE_SECRET_KEY needs permission to read them.' : '';
  throw new Error(`Stripe answered ${response.status} when asked for its ${what}.${hint}`);
}

async function findMeter(env: Cloudflare.Env, after?: string): Promise<Meter | undefined> {
  const response = await call(env, `billing/meters?status=active&limit=100${after ? `&starting_after=${after}` : ''}`);
  const { data, has_more } = await read<{ data: Meter[]; has_more: boolean }>(response, 'meters');
  return (
    data.find((meter) => meter.event_name === EVENT_NAME) ?? (has_more ? findMeter(env, data.at(-1)!.id) : undefined)
  );
}

/** Throws unless a meter would count our events. One with a time window keeps only the last event of each window. */
export async function requireMeter(env: Cloudflare.Env): Promise<void> {
  const meter = await findMeter(env);
  if (!meter) throw new Error(`Stripe has no active meter with the event name ${EVENT_NAME}.`);
  const isRight =
    meter.default_aggregation.formula === 'sum' &&
    !meter.event_time_window &&
    meter.customer_mapping.event_payload_key === 'stripe_customer_id' &&
    meter.value_settings.event_payload_key === 'value';
  if (!isRight) throw new Error(`The meter ${meter.id} must sum the "value" of raw events, by "stripe_customer_id".`);
}

export async function hasCustomer(env: Cloudflare.Env, customer: string): Promise<boolean> {
  const response = await call(env, `customers/${customer}`);
  if (response.status !== 404) return !(await read<{ deleted?: true }>(response, 'customers')).deleted;
  await response.body?.cancel();
  return false;
}

/** Gives the answer's status, and 200 for an event that Stripe has already. */
export async function sendEvent(
  env: Cloudflare.Env,
  { identifier, customer, seconds, time }: MeterEvent,
): Promise<number> {
  const form = new URLSearchParams({
    event_name: EVENT_NAME,
    identifier,
    timestamp: String(Math.floor(time / 1000)),
    'payload[stripe_customer_id]': customer,
    'payload[value]': String(seconds),
  });
  const response = await call(env, 'billing/meter_events', form);
  const isRepeat = /already exists|duplicate_meter_event/.test(await response.text()) && response.status === 400;
  return response.ok || isRepeat ? 200 : response.status;
}
