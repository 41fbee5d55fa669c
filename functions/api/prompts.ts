import { Hono } from 'hono';
import { checkSchema } from '../../shared/requests.ts';
import { engine } from '../engine.ts';
import { fieldTooLarge } from '../upload/form.ts';
import { allow } from './authenticate.ts';
import type { Api } from './context.ts';
import { readJson } from './validate.ts';

export const prompts = new Hono<Api>().post('/check', allow('key', 'token'), async (c) => {
  const fields = await readJson(c.req.raw, checkSchema, () => fieldTooLarge('text'));
  return c.json(await engine.checkPrompt({ accent: c.var.caller.grant?.accent, ...fields }));
});
