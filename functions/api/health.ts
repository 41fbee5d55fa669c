import { OpenAPIHono } from '@hono/zod-openapi';
import { z } from 'zod';
import { engine } from '../engine.ts';
import { type Api, accounts } from './context.ts';
import { addRoute, answer } from './openapi.ts';

/** Once the database has answered, the isolate asks no more: anyone may call this route, and scoring outlasts an outage. */
let hasDatabase = false;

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
  async (c) => {
    if (!hasDatabase) await accounts().requireDatabase();
    hasDatabase = true;
    return c.json({ status: 'ok', model: await engine.modelName() });
  },
);
