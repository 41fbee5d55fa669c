import { OpenAPIHono } from '@hono/zod-openapi';
import { checkedPromptSchema } from '../../shared/assessment.ts';
import { checkSchema } from '../../shared/requests.ts';
import { engine } from '../engine.ts';
import { Allowance } from '../upload/allowance.ts';
import { fieldTooLarge } from '../upload/form.ts';
import { inPromptTurn } from '../upload/prompt.ts';
import { type Api, ownerOf } from './context.ts';
import { addRoute, answer } from './openapi.ts';

export const prompts = new OpenAPIHono<Api>();

addRoute(
  prompts,
  {
    name: 'checkPrompt',
    method: 'post',
    path: '/v1/prompts/check',
    summary: 'See how a prompt will be read',
    roles: ['key', 'token'],
    body: checkSchema,
    bodyTooLarge: () => fieldTooLarge('text'),
    responses: { 200: answer('CheckedPrompt', checkedPromptSchema) },
  },
  async (c, { body }) => {
    const { caller } = c.var;
    const allowance = new Allowance(c.env, caller);
    await allowance.requireWorkLeft();
    allowance.countText(body.text);
    const fields = { accent: caller.grant?.accent, ...body };
    const checked = await inPromptTurn(ownerOf(caller), body.text, (options) => engine.checkPrompt(fields, options));
    allowance.countReadings(checked.parts);
    return c.json(checked);
  },
);
