import { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import type { Grant } from '../../shared/accounts.ts';
import { Problem } from '../../shared/problem.ts';
import { type Token, tokenRequestSchema, tokenSchema } from '../../shared/requests.ts';
import { requireModel } from '../../shared/validate.ts';
import { newTokenId } from '../accounts/credentials.ts';
import { subjectOf } from '../chain/objects.ts';
import { engine } from '../engine.ts';
import { inPromptTurn } from '../upload/prompt.ts';
import { promptDigest } from '../upload/terms.ts';
import { type Api, accounts, ownerOf } from './context.ts';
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
  async (c, { body: { ttlSeconds, text, ...asked } }) => {
    // A wrong model or an unreadable prompt is refused now, and not when a candidate has recorded.
    requireModel(asked.model, await engine.modelName());
    if (text)
      await inPromptTurn(ownerOf(c.var.caller), text, (options) =>
        engine.readPrompt({ text, accent: asked.accent }, options),
      );
    const grant = { ...asked, id: newTokenId(), issuedAt: Date.now(), prompt: text && (await promptDigest(text)) };
    const token = await issueToken(c, ttlSeconds, grant);
    if (text) await (await subjectOf(c.env, c.var.caller.tenant, grant.subject)).keepPrompt(grant.id, text);
    return c.json(token);
  },
);
