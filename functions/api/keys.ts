// The operator's routes for a tenant's keys.

import { OpenAPIHono } from '@hono/zod-openapi';
import { z } from 'zod';
import { keySchema, newKeySchema, rotationSchema, shownKeySchema } from '../../shared/accounts.ts';
import { type Api, accounts } from './context.ts';
import { addRoute, answer, NO_CONTENT } from './openapi.ts';
import { found } from './problems.ts';
import { tenantNamed } from './tenants.ts';

const SHOWN_KEY = answer('ShownKey', shownKeySchema);

export const keys = new OpenAPIHono<Api>();

addRoute(
  keys,
  {
    name: 'createKey',
    method: 'post',
    path: '/v1/tenants/:id/keys',
    summary: 'Make a key',
    roles: ['admin'],
    body: newKeySchema,
    responses: { 201: SHOWN_KEY },
  },
  async (c, { body }) => c.json(found('tenant', await accounts().createKey(c.req.param('id'), body.name ?? null)), 201),
);

addRoute(
  keys,
  {
    name: 'listKeys',
    method: 'get',
    path: '/v1/tenants/:id/keys',
    summary: "List a tenant's keys",
    roles: ['admin'],
    responses: { 200: answer('Keys', z.object({ keys: z.array(keySchema) })) },
  },
  async (c) => {
    const { id } = await tenantNamed(c.req.param('id'));
    return c.json({ keys: await accounts().listKeys(id) });
  },
);

addRoute(
  keys,
  {
    name: 'rotateKey',
    method: 'post',
    path: '/v1/tenants/:id/keys/:keyId/rotate',
    summary: 'Replace a key',
    roles: ['admin'],
    body: rotationSchema,
    responses: { 201: SHOWN_KEY },
  },
  async (c, { body }) => {
    const { id, keyId } = c.req.param();
    const old = found(
      'key',
      (await accounts().listKeys(id)).find((one) => one.id === keyId),
    );
    const made = await accounts().createKey(id, old.name);
    await accounts().revokeKey(id, keyId, body.graceSeconds);
    return c.json(made, 201);
  },
);

addRoute(
  keys,
  {
    name: 'revokeKey',
    method: 'delete',
    path: '/v1/tenants/:id/keys/:keyId',
    summary: 'Revoke a key',
    roles: ['admin'],
    responses: NO_CONTENT,
  },
  async (c) => {
    found('key', await accounts().revokeKey(c.req.param('id'), c.req.param('keyId'), 0));
    return c.body(null, 204);
  },
);
