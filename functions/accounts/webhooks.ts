import { Webhook } from 'standardwebhooks';
import type { Tenant } from '../../shared/accounts.ts';
import type { Assessment, WebhookEvent } from '../../shared/assessment.ts';

const TIMEOUT_MS = 15_000;

/** One try, signed as Standard Webhooks has it. Anything but a 2xx throws, a redirect too. */
export async function sendWebhook({ webhookUrl, webhookSecret }: Tenant, data: Assessment): Promise<void> {
  if (!webhookUrl) return;
  const event = { type: `assessment.${data.status}`, timestamp: data.createdAt, data } as WebhookEvent;
  const [id, now, body] = [`msg_${Date.parse(data.createdAt)}_${data.id}`, new Date(), JSON.stringify(event)];
  const response = await fetch(webhookUrl, {
    method: 'POST',
    body,
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
    headers: {
      'Content-Type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(webhookSecret).sign(id, now, body),
    },
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`The receiver answered ${response.status}.`);
}
