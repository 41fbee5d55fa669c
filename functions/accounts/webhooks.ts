import { Webhook } from 'standardwebhooks';
import type { Tenant } from '../../shared/accounts.ts';
import type { WebhookEvent } from '../../shared/assessment.ts';
import { callOut } from './outbound.ts';

export interface WebhookOutcome {
  /** Why it was not taken. Any answer but a 2xx is a failure, a redirect too. */
  failure?: string;
  status?: number;
  /** The size of the body. */
  bytes: number;
}

/** One try, signed as Standard Webhooks has it. */
export async function sendWebhook(
  tenant: Tenant,
  data: WebhookEvent['data'],
  replacesCut = false,
): Promise<WebhookOutcome> {
  if (!tenant.webhookUrl) return { bytes: 0 };
  const event = { type: `assessment.${data.status}`, timestamp: data.createdAt, truncated: data.truncated, data };
  const json = JSON.stringify(event);
  const body = new TextEncoder().encode(json);
  // Receivers drop an id that they have seen, and they have seen the cut result's.
  const id = `msg_${Date.parse(data.createdAt)}_${data.id}${replacesCut ? '_whole' : ''}`;
  const now = new Date();
  const headers = {
    'Content-Type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(tenant.webhookSecret).sign(id, now, json),
  };
  try {
    const response = await callOut(tenant.webhookUrl, headers, body);
    await response.body?.cancel();
    const { ok, status } = response;
    return { failure: ok ? undefined : `The receiver answered ${status}.`, status, bytes: body.length };
  } catch (error) {
    return { failure: `The receiver did not answer: ${(error as Error).message}`, bytes: body.length };
  }
}
