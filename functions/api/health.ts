import { OpenAPIHono } from '@hono/zod-openapi';
import { z } from 'zod';
import { engine } from '../engine.ts';
import type { Api } from './context.ts';
import { addRoute, answer } from './openapi.ts';

export const health = new OpenAPIHono<Api>();

addRoute(
  health,
  {
    name: 'health',
    method: 'get',
    path: '/health',
    summary: 'Whether the service is ready, and with which model',
    roles: [],
    responses: { 200: answer('Health', z.object({ status: z.literal('ok'), model: z.string() })) },
  },
  async (c) => c.json({ status: 'ok', model: await engine.modelName() }),
);
