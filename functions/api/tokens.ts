import { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import type { Grant } from '../../shared/accounts.ts';
import { randomHex } from '../../shared/digest.ts';
import { Problem } from '../../shared/problem.ts';
import { type Token, tokenRequestSchema, tokenSchema } from '../../shared/requests.ts';
import { requireModel } from '../../shared/validate.ts';
import { engine } from '../engine.ts';
import { promptDigest } from '../upload/terms.ts';
import { type Api, accounts } from './context.ts';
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
    // A mistake is told to the server that made it, before a candidate meets it.
    requireModel(asked.model, await engine.modelName());
    if (text) await engine.readPrompt({ text, accent: asked.accent });
    return c.json(
      await issueToken(c, ttlSeconds, { ...asked, id: randomHex(12), prompt: text && (await promptDigest(text)) }),
    );
  },
);
