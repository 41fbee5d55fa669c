// The operator's routes for tenants.

import { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { z } from 'zod';
import {
  DEFAULT_SETTINGS,
  newTenantSchema,
  type Tenant,
  type TenantChange,
  tenantChangeSchema,
  tenantSchema,
} from '../../shared/accounts.ts';
import { Problem } from '../../shared/problem.ts';
import { requireAudioWithin } from '../upload/terms.ts';
import { type Api, accounts } from './context.ts';
import { addRoute, answer } from './openapi.ts';
import { found } from './problems.ts';

const TENANT = answer('Tenant', tenantSchema);

export async function tenantNamed(id: string): Promise<Tenant> {
  return found('tenant', await accounts().readTenant(id));
}

/**
 * Results are personal data, so the address must be https. It must also be a public name: the flag
 * `global_fetch_strictly_public` in wrangler.toml then sends it over the internet even if it is in the Worker's own zone.
 */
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

/** Otherwise an appeal would find the recording gone sooner than its tenant was led to expect. */
function checkRetention({
  retainSeconds,
  retainAudioSeconds,
}: Pick<Tenant, 'retainSeconds' | 'retainAudioSeconds'>): void {
  requireAudioWithin(retainSeconds, retainAudioSeconds);
}

export const tenants = new OpenAPIHono<Api>();

addRoute(
  tenants,
  {
    name: 'createTenant',
    method: 'post',
    path: '/v1/tenants',
    summary: 'Make a tenant',
    roles: ['admin'],
    body: newTenantSchema,
    responses: { 201: TENANT },
  },
  async (c, { body }) => {
    checkRetention({ ...DEFAULT_SETTINGS, ...body });
    return c.json(await accounts().createTenant(checkWebhook(c, body)), 201);
  },
);

addRoute(
  tenants,
  {
    name: 'listTenants',
    method: 'get',
    path: '/v1/tenants',
    summary: 'List the tenants',
    roles: ['admin'],
    responses: { 200: answer('Tenants', z.object({ tenants: z.array(tenantSchema) })) },
  },
  async (c) => c.json({ tenants: await accounts().listTenants() }),
);

addRoute(
  tenants,
  {
    name: 'getTenant',
    method: 'get',
    path: '/v1/tenants/:id',
    summary: 'Read a tenant',
    roles: ['admin'],
    responses: { 200: TENANT },
  },
  async (c) => c.json(await tenantNamed(c.req.param('id'))),
);

addRoute(
  tenants,
  {
    name: 'changeTenant',
    method: 'patch',
    path: '/v1/tenants/:id',
    summary: "Change a tenant's settings",
    roles: ['admin'],
    body: tenantChangeSchema,
    responses: { 200: TENANT },
  },
  async (c, { body }) => {
    const tenant = await tenantNamed(c.req.param('id'));
    checkRetention({ ...tenant, ...body });
    return c.json(found('tenant', await accounts().changeTenant(tenant.id, checkWebhook(c, body))));
  },
);
