// One log event for each request. Cloudflare attaches a request's address to every line written inside it, and can
// redact only the query. So nothing is written inside a request whose path may hold a subject, a key or a token.

import { exports } from 'cloudflare:workers';
import type { Context } from 'hono';
import { routePath } from 'hono/route';
import { log } from '../log.ts';
import type { Api } from './context.ts';

/** An assessment's, a key's or a tenant's. */
const OWN_ID = /^([0-9a-f]{64}|[0-9a-f]{16}|ten_[0-9a-f]{16}|default)$/;

/** True if each segment is the route's own, or an id that this service made. */
function isHarmless(path: string, route: string): boolean {
  const patterns = route.split('/');
  return path.split('/').every((segment, index) => {
    const pattern = patterns[index] ?? '';
    const isOneOfListed = pattern.endsWith('}');
    const isOwnId = [':id', ':keyId'].includes(pattern) && OWN_ID.test(segment);
    return segment === pattern || isOneOfListed || isOwnId;
  });
}

export async function logRequest(c: Context<Api>): Promise<void> {
  const { caller, startedAt, logged } = c.var;
  const route = routePath(c, -1);
  const { status } = c.res;
  const request = { method: c.req.method, route, status, ms: Date.now() - startedAt };
  const fields = { ...request, tenant: caller?.tenant.id, keyId: caller?.keyId, ...logged };
  if (isHarmless(c.req.path, route)) log('request', fields);
  // The operator must still learn of a failure, such as an erasure that did not finish.
  else if (status >= 500) await exports.Logger.write('request', fields).catch(() => {});
}
