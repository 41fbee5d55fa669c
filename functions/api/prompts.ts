import { OpenAPIHono } from '@hono/zod-openapi';
import { checkedPromptSchema } from '../../shared/assessment.ts';
import { checkSchema } from '../../shared/requests.ts';
import { engine } from '../engine.ts';
import { fieldTooLarge } from '../upload/form.ts';
import type { Api } from './context.ts';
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
  async (c, { body }) => c.json(await engine.checkPrompt({ accent: c.var.caller.grant?.accent, ...body })),
);
