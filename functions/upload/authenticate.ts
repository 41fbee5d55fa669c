import type { Context, Next } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';
import { Problem } from '../../shared/problem.ts';

export interface Api {
  Bindings: Cloudflare.Env;
  Variables: { tenant: string };
}

/** The tenant of the configured key. */
const DEFAULT_TENANT = 'default';

export async function requireConfiguration(c: Context<Api>, next: Next): Promise<void> {
  if (!c.env.PHONEMARK_API_KEY?.trim()) {
    throw new Problem(
      'not_configured',
      'This service has no key, so it refuses everything. Set one: npx wrangler secret put PHONEMARK_API_KEY',
    );
  }
  await next();
}

export async function authenticate(c: Context<Api>, next: Next): Promise<void> {
  const [, key] = /^Bearer +(.+)$/i.exec(c.req.header('Authorization') ?? '') ?? [];
  if (!key) throw new Problem('unauthorized', 'Send your key in the header "Authorization: Bearer KEY".');
  if (!(await timingSafeEqual(key, c.env.PHONEMARK_API_KEY!.trim())))
    throw new Problem('unauthorized', 'That key is not known here.');
  c.set('tenant', DEFAULT_TENANT);
  await next();
}
