import { Webhook } from 'standardwebhooks';
import type { WebhookEvent } from '../../shared/assessment.ts';
import { PhonemarkError } from './error.ts';

/** `body` is the request's text as it came, not parsed. It throws unless the tenant's secret signed it in the last five minutes. */
export function verifyWebhook(
  secret: string,
  body: string,
  headers: Headers | Record<string, string | string[] | undefined>,
): WebhookEvent {
  const plain = typeof headers.get === 'function' ? Object.fromEntries(headers as Headers) : headers;
  try {
    return new Webhook(secret).verify(body, plain as Record<string, string>) as WebhookEvent;
  } catch (cause) {
    throw new PhonemarkError('bad_signature', `This webhook cannot be trusted: ${(cause as Error).message}.`, {
      cause,
    });
  }
}
