import { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import type { Grant } from '../../shared/accounts.ts';
import { Problem } from '../../shared/problem.ts';
import {
  type Token,
  type TokenStatus,
  tokenRequestSchema,
  tokenSchema,
  tokenStatusSchema,
} from '../../shared/requests.ts';
import { subjectOf } from '../chain/objects.ts';
import { fixedBy, namesItsPrompts } from '../upload/terms.ts';
import { type Api, accounts } from './context.ts';
import { grantOf } from './grants.ts';
import { addRoute, answer } from './openapi.ts';

export function issueToken(c: Context<Api>, ttlSeconds: number, grant?: Grant): Promise<Token> {
  if (!c.env.PHONEMARK_TOKEN_SECRET)
    throw new Problem(
      'not_configured',
      'Tokens need a secret. Use npm run deploy, or set one: npx wrangler secret put PHONEMARK_TOKEN_SECRET',
    );
  return accounts().issueToken(c.var.caller.keyId, ttlSeconds, grant);
}

export const tokens = new OpenAPIHono<Api>();

addRoute(
  tokens,
  {
    name: 'createToken',
    method: 'post',
    path: '/v1/tokens',
    summary: 'Make a token for an app',
    roles: ['key'],
    body: tokenRequestSchema,
    responses: { 200: answer('Token', tokenSchema) },
  },
  async (c, { body: { ttlSeconds, ...asked } }) => {
    const { caller } = c.var;
    const { grant, kept } = await grantOf(caller, asked);
    const token = await issueToken(c, ttlSeconds, grant);
    if (kept) await (await subjectOf(c.env, caller.tenant, grant.subject)).keepGrant(grant.id, kept);
    return c.json(token);
  },
);

addRoute(
  tokens,
  {
    name: 'checkToken',
    method: 'get',
    path: '/v1/tokens/current',
    summary: "What the caller's token still allows",
    roles: ['token'],
    responses: { 200: answer('TokenStatus', tokenStatusSchema) },
  },
  async (c) => {
    const { tenant, expiresAt } = c.var.caller;
    const grant = c.var.caller.grant!;
    const { id, subject, reference } = grant;
    const settings = fixedBy(grant);
    const names = Object.keys(settings).map((name) => (name === 'choicesDigest' ? 'choices' : name));
    return c.json({
      tokenId: id,
      expiresAt: expiresAt!,
      subject,
      reference,
      fixed: (namesItsPrompts(grant) ? ['text', ...names] : names) as TokenStatus['fixed'],
      accent: settings.accent,
      strictness: settings.strictness,
      timedSeconds: settings.timedSeconds,
      ...(await (await subjectOf(c.env, tenant, subject)).describeGrant(grant)),
    } satisfies TokenStatus);
  },
);
