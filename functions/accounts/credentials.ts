// Who a key or a token stands for. A token is a JWT that names the key which issued it, and dies with that key.

import { decode, sign, verify } from 'hono/jwt';
import { timingSafeEqual } from 'hono/utils/buffer';
import { JwtTokenExpired } from 'hono/utils/jwt/types';
import type { Caller, Grant } from '../../shared/accounts.ts';
import { digest } from '../../shared/digest.ts';
import type { Token } from '../../shared/requests.ts';
import { type Account, CONFIGURED_KEY } from './directory.ts';
import { idOfKey } from './keys.ts';

export type Identity = Caller | 'admin' | 'unknown' | 'revoked' | 'expired';
type Claims = { exp: number; keyId: string; grant?: Grant };
type Find = (keyId: string) => Promise<Account | null>;

/** With the configured key in it, so that changing that key ends its tokens too. */
function signingSecret(env: Cloudflare.Env, keyId: unknown): Promise<string> {
  return digest(env.PHONEMARK_TOKEN_SECRET, keyId === CONFIGURED_KEY && env.PHONEMARK_API_KEY);
}

/** Without a grant, it is a token of Azure's protocol. */
export async function issueToken(
  env: Cloudflare.Env,
  keyId: string,
  ttlSeconds: number,
  grant?: Grant,
): Promise<Token> {
  const claims: Claims = { exp: Math.ceil(Date.now() / 1000) + ttlSeconds, keyId, grant };
  return {
    token: await sign(claims, await signingSecret(env, keyId), 'HS256'),
    expiresAt: new Date(1000 * claims.exp).toISOString(),
  };
}

async function readClaims(env: Cloudflare.Env, token: string): Promise<Claims | 'unknown' | 'expired'> {
  try {
    return (await verify(token, await signingSecret(env, decode(token).payload.keyId), 'HS256')) as Claims;
  } catch (error) {
    return error instanceof JwtTokenExpired ? 'expired' : 'unknown';
  }
}

async function isSecret(credential: string, secret: string | undefined): Promise<boolean> {
  return Boolean(secret?.trim()) && timingSafeEqual(credential, secret!.trim());
}

function callerOf(account: Account | null, kind: Caller['kind'], keyId: string, grant?: Grant): Identity {
  if (!account) return 'unknown';
  if (account.revokedAt && Date.parse(account.revokedAt) <= Date.now()) return 'revoked';
  return { kind, keyId, tenant: account.tenant, monthSeconds: account.monthSeconds, grant };
}

export async function identify(env: Cloudflare.Env, credential: string, find: Find): Promise<Identity> {
  if (await isSecret(credential, env.PHONEMARK_API_KEY))
    return callerOf(await find(CONFIGURED_KEY), 'key', CONFIGURED_KEY);
  if (await isSecret(credential, env.PHONEMARK_ADMIN_KEY)) return 'admin';
  const keyId = idOfKey(credential);
  if (keyId) {
    const account = await find(keyId);
    return (await isSecret(await digest(credential), account?.hash ?? undefined))
      ? callerOf(account, 'key', keyId)
      : 'unknown';
  }
  const claims = env.PHONEMARK_TOKEN_SECRET ? await readClaims(env, credential) : 'unknown';
  if (typeof claims === 'string') return claims;
  return callerOf(await find(claims.keyId), claims.grant ? 'token' : 'azure', claims.keyId, claims.grant);
}
