// A request with an Idempotency-Key is known by that key and by a digest of its content.

import type { Assessment } from '../../shared/assessment.ts';
import { digest } from '../../shared/digest.ts';
import { MAX_KEY_CHARACTERS } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import type { Fields } from '../../shared/requests.ts';
import type { Replay } from '../chain/index.ts';

export function idempotencyKeyOf(request: Request): string | undefined {
  const key = request.headers.get('Idempotency-Key') || undefined;
  if (key && key.length > MAX_KEY_CHARACTERS)
    throw new Problem('invalid_request', `The Idempotency-Key may have ${MAX_KEY_CHARACTERS} characters.`);
  return key;
}

/** The order of the fields and of their keys does not count. */
export function fingerprintOf(audioHash: string, fields: Fields): Promise<string> {
  const sorted = (_: string, value: unknown): unknown =>
    value && typeof value === 'object'
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return digest(audioHash, JSON.stringify(fields, sorted));
}

export function assessmentOrRefusal(replay: Replay): Assessment {
  if (replay === 'gone')
    throw new Problem('gone', 'This assessment was erased or has expired. It was not made or billed again.');
  if (replay === 'different')
    throw new Problem('idempotency_mismatch', 'This Idempotency-Key was used for a request with other content.');
  if (replay === 'streamed')
    throw new Problem(
      'idempotency_mismatch',
      'This Idempotency-Key is that of a stream with other content. Only a stream that was cut can be replaced, by an upload with the same fields.',
    );
  return replay;
}
