import type { Context, Next } from 'hono';
import { isOriginAllowed } from './authenticate.ts';
import type { Api } from './context.ts';

/**
 * A preflight carries no credential, so it cannot name a tenant, and always passes. The request itself is then held
 * to its tenant's origins. A 401 has no tenant, so any page may read it.
 */
export async function cors(c: Context<Api>, next: Next): Promise<void> {
  const origin = c.req.header('Origin');
  if (origin && c.req.method === 'OPTIONS') {
    c.res = c.body(null, 204, {
      'Access-Control-Allow-Methods': 'GET, POST, PATCH, DELETE',
      'Access-Control-Allow-Headers': c.req.header('Access-Control-Request-Headers') ?? '',
      'Access-Control-Max-Age': '7200',
    });
  } else await next();
  c.header('Vary', 'Origin');
  if (!origin || (c.var.caller && !isOriginAllowed(c, c.var.caller))) return;
  c.header('Access-Control-Allow-Origin', origin);
  c.header('Access-Control-Expose-Headers', 'Link, Location, Retry-After, Idempotent-Replayed');
}
