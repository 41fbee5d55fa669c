// Who may call a route, from which web page, and how often.

import type { Context, MiddlewareHandler, Next } from 'hono';
import type { Caller } from '../../shared/accounts.ts';
import { Problem, quote } from '../../shared/problem.ts';
import { subjectOf } from '../chain/objects.ts';
import { type Api, accounts } from './context.ts';

export type Role = Caller['kind'] | 'admin';

const ROLES: Record<Role, string> = {
  admin: 'the admin key',
  key: "a tenant's key",
  token: "an app's token",
  azure: 'a token from issueToken',
};
const RATE_PERIOD_SECONDS = 60;

export async function requireConfiguration(c: Context<Api>, next: Next): Promise<void> {
  if (!c.env.PHONEMARK_API_KEY?.trim() && !c.env.PHONEMARK_ADMIN_KEY?.trim()) {
    throw new Problem(
      'not_configured',
      'This service has no key, so it refuses everything. Use npm run deploy, or set one: npx wrangler secret put PHONEMARK_API_KEY',
    );
  }
  await next();
}

export function credentialOf(c: Context<Api>): string | undefined {
  return (
    c.var.credential ??
    /^Bearer +(.+)$/i.exec(c.req.header('Authorization') ?? '')?.[1] ??
    (c.req.header('Ocp-Apim-Subscription-Key') || undefined)
  );
}

/** A browser sends the calling page's Origin. The service's own page is always allowed. */
export function isOriginAllowed(c: Context<Api>, { tenant }: Caller): boolean {
  const origin = c.req.header('Origin');
  return !origin || [new URL(c.req.url).origin, ...tenant.origins].some((one) => one === origin || one === '*');
}

/** An exam hall has one IP address, so rates go by key and by token. */
async function limitRate({ KEY_RATE, TOKEN_RATE }: Cloudflare.Env, { tokenId, keyId }: Caller): Promise<void> {
  const { success } = await (tokenId ? TOKEN_RATE.limit({ key: tokenId }) : KEY_RATE.limit({ key: keyId }));
  if (success) return;
  const left = RATE_PERIOD_SECONDS - (Math.floor(Date.now() / 1000) % RATE_PERIOD_SECONDS);
  throw new Problem('rate_limited', `This ${tokenId ? 'token' : 'key'} has made too many requests this minute.`, left);
}

/**
 * Finds the caller, or refuses. A route calls it again once the body has arrived, because the sender decides how long
 * that takes, and a token may have expired or its key been revoked meanwhile.
 */
export async function authenticate(c: Context<Api>): Promise<Role> {
  const credential = credentialOf(c);
  if (!credential)
    throw new Problem('unauthorized', 'Send your key or token in the header "Authorization: Bearer KEY".');
  const identity = await accounts().identify(credential);
  if (identity === 'unknown') throw new Problem('unauthorized', 'That key is not known here.');
  if (identity === 'revoked')
    throw new Problem('unauthorized', 'That key, or the key that made that token, was revoked.');
  if (identity === 'expired') throw new Problem('token_expired', 'That token has expired. Get a new one.');
  if (identity === 'admin') return identity;
  c.set('caller', identity);
  return identity.kind;
}

async function requireSubjectNotErased(env: Cloudflare.Env, { tenant, grant }: Caller): Promise<void> {
  if (grant && (await (await subjectOf(env, tenant, grant.subject)).wasErasedSince(grant.issuedAt)))
    throw new Problem('unauthorized', "That token ended when its subject's data was erased.");
}

/** Refuses a caller who has none of these roles, calls from another page, or calls too often. */
export async function admit(c: Context<Api>, roles: Role[]): Promise<void> {
  const role = await authenticate(c);
  if (!roles.includes(role))
    throw new Problem(
      'forbidden',
      `This route takes ${roles.map((one) => ROLES[one]).join(' or ')}, and not ${ROLES[role]}.`,
    );
  if (role === 'admin') return;
  const { caller } = c.var;
  if (role !== 'key' && !isOriginAllowed(c, caller))
    throw new Problem('origin_not_allowed', `${quote(c.req.header('Origin')!)} is not among this tenant's origins.`);
  await limitRate(c.env, caller);
  await requireSubjectNotErased(c.env, caller);
}

export function allow(...roles: Role[]): MiddlewareHandler<Api> {
  return async (c, next) => {
    await admit(c, roles);
    await next();
  };
}
