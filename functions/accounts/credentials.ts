// Who a key or a token stands for. A token is a JWT that names the key which issued it, and dies with that key.

import { decode, sign, verify } from 'hono/jwt';
import { timingSafeEqual } from 'hono/utils/buffer';
import { JwtTokenExpired } from 'hono/utils/jwt/types';
import type { Caller, Grant } from '../../shared/accounts.ts';
import { digest, randomHex } from '../../shared/digest.ts';
import { idOfKey } from '../../shared/keys.ts';
import type { Token } from '../../shared/requests.ts';
import { type Account, CONFIGURED_KEY } from './directory.ts';

export type Identity = Caller | 'admin' | 'unknown' | 'revoked' | 'expired';
/** An app's token has a grant, with its id in it. A token of Azure's protocol has only an id. */
type Claims = { exp: number; keyId: string; grant?: Grant; id?: string };
type Find = (keyId: string) => Promise<Account | null>;

/** PHONEMARK_API_KEY has no row to revoke, so it is part of its tokens' secret: changing it ends them. */
function signingSecret(env: Cloudflare.Env, keyId: unknown): Promise<string> {
  return digest(env.PHONEMARK_TOKEN_SECRET, keyId === CONFIGURED_KEY && env.PHONEMARK_API_KEY);
}

function expiryOf({ exp }: Claims): string {
  return new Date(1000 * exp).toISOString();
}

export function newTokenId(): string {
  return randomHex(12);
}

/** Without a grant, it is a token of Azure's protocol. */
export async function issueToken(
  env: Cloudflare.Env,
  keyId: string,
  ttlSeconds: number,
  grant?: Grant,
): Promise<Token> {
  const tokenId = grant?.id ?? newTokenId();
  const claims: Claims = {
    exp: Math.ceil(Date.now() / 1000) + ttlSeconds,
    keyId,
    ...(grant ? { grant } : { id: tokenId }),
  };
  return {
    token: await sign(claims, await signingSecret(env, keyId), 'HS256'),
    tokenId,
    expiresAt: expiryOf(claims),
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

function callerOf(account: Account | null, credential: Omit<Caller, 'tenant' | 'monthSeconds'>): Identity {
  if (!account) return 'unknown';
  if (account.revokedAt && Date.parse(account.revokedAt) <= Date.now()) return 'revoked';
  return { ...credential, tenant: account.tenant, monthSeconds: account.monthSeconds };
}

export async function identify(env: Cloudflare.Env, credential: string, find: Find): Promise<Identity> {
  if (await isSecret(credential, env.PHONEMARK_API_KEY))
    return callerOf(await find(CONFIGURED_KEY), { kind: 'key', keyId: CONFIGURED_KEY });
  if (await isSecret(credential, env.PHONEMARK_ADMIN_KEY)) return 'admin';
  const keyId = idOfKey(credential);
  if (keyId) {
    const account = await find(keyId);
    return (await isSecret(await digest(credential), account?.hash ?? undefined))
      ? callerOf(account, { kind: 'key', keyId })
      : 'unknown';
  }
  const claims = env.PHONEMARK_TOKEN_SECRET ? await readClaims(env, credential) : 'unknown';
  if (typeof claims === 'string') return claims;
  const { grant, id, keyId: issuer } = claims;
  const kind = grant ? 'token' : 'azure';
  return callerOf(await find(issuer), {
    kind,
    keyId: issuer,
    tokenId: grant?.id ?? id,
    expiresAt: expiryOf(claims),
    grant,
  });
}
