import { type Context, Hono } from 'hono';
import type { Grant } from '../../shared/accounts.ts';
import { randomHex } from '../../shared/digest.ts';
import { Problem } from '../../shared/problem.ts';
import { type Token, tokenRequestSchema } from '../../shared/requests.ts';
import { engine } from '../engine.ts';
import { promptDigest, requireModel } from '../upload/terms.ts';
import { allow } from './authenticate.ts';
import { type Api, accounts } from './context.ts';
import { readJson } from './validate.ts';

export function issueToken(c: Context<Api>, ttlSeconds: number, grant?: Grant): Promise<Token> {
  if (!c.env.PHONEMARK_TOKEN_SECRET)
    throw new Problem(
      'not_configured',
      'Tokens need a secret. Use npm run deploy, or set one: npx wrangler secret put PHONEMARK_TOKEN_SECRET',
    );
  return accounts().issueToken(c.var.caller.keyId, ttlSeconds, grant);
}

export const tokens = new Hono<Api>().post('/', allow('key'), async (c) => {
  const { ttlSeconds, text, ...asked } = await readJson(c.req.raw, tokenRequestSchema);
  // A mistake is told to the server that made it, before a candidate meets it.
  requireModel(asked.model, await engine.modelName());
  if (text) await engine.readPrompt({ text, accent: asked.accent });
  return c.json(
    await issueToken(c, ttlSeconds, { ...asked, id: randomHex(12), prompt: text && (await promptDigest(text)) }),
  );
});
