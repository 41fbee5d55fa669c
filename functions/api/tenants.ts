// The operator's routes.

import { type Context, Hono } from 'hono';
import {
  newKeySchema,
  newTenantSchema,
  rotationSchema,
  type TenantChange,
  tenantChangeSchema,
} from '../../shared/accounts.ts';
import { Problem } from '../../shared/problem.ts';
import { allow } from './authenticate.ts';
import { type Api, accounts } from './context.ts';
import { answerUsage } from './usage.ts';
import { readJson } from './validate.ts';

function found<T>(value: T | null | undefined, what = 'tenant'): T {
  if (!value) throw new Problem('not_found', `There is no such ${what}.`);
  return value;
}

/** Children's results go to this address, so it must be encrypted, and a public name. */
function checkWebhook<T extends TenantChange>(c: Context<Api>, settings: T): T {
  if (!settings.webhookUrl) return settings;
  const { protocol, hostname, username, password } = new URL(settings.webhookUrl);
  const isPublic = protocol === 'https:' && /\.(?!(localhost|local|internal)\.?$)[a-z][a-z0-9-]*\.?$/.test(hostname);
  const isLoopback = /^https?:$/.test(protocol) && ['127.0.0.1', 'localhost'].includes(hostname);
  if (username || password || !(isPublic || (isLoopback && c.env.PHONEMARK_LOCAL)))
    throw new Problem(
      'invalid_request',
      '"webhookUrl" must be https, at a public host name, with no user or password in it.',
    );
  return settings;
}

export const tenants = new Hono<Api>()
  .use(allow('admin'))
  .post('/', async (c) =>
    c.json(await accounts().createTenant(checkWebhook(c, await readJson(c.req.raw, newTenantSchema))), 201),
  )
  .get('/', async (c) => c.json({ tenants: await accounts().listTenants() }))
  .get('/:id', async (c) => c.json(found(await accounts().readTenant(c.req.param('id')))))
  .patch('/:id', async (c) => {
    const change = checkWebhook(c, await readJson(c.req.raw, tenantChangeSchema));
    return c.json(found(await accounts().changeTenant(c.req.param('id'), change)));
  })
  .get('/:id/usage', async (c) => answerUsage(c, found(await accounts().readTenant(c.req.param('id'))).id))
  .post('/:id/keys', async (c) => {
    const { name = null } = await readJson(c.req.raw, newKeySchema);
    return c.json(found(await accounts().createKey(c.req.param('id'), name)), 201);
  })
  .get('/:id/keys', async (c) => {
    const { id } = found(await accounts().readTenant(c.req.param('id')));
    return c.json({ keys: await accounts().listKeys(id) });
  })
  .post('/:id/keys/:keyId/rotate', async (c) => {
    const [{ id, keyId }, { graceSeconds }] = [c.req.param(), await readJson(c.req.raw, rotationSchema)];
    const old = found(
      (await accounts().listKeys(id)).find((one) => one.id === keyId),
      'key',
    );
    const made = await accounts().createKey(id, old.name);
    await accounts().revokeKey(id, keyId, graceSeconds);
    return c.json(made, 201);
  })
  .delete('/:id/keys/:keyId', async (c) => {
    found(await accounts().revokeKey(c.req.param('id'), c.req.param('keyId'), 0), 'key');
    return c.body(null, 204);
  });
