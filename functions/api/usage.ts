import { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import type { z } from 'zod';
import { usageSchema } from '../../shared/accounts.ts';
import { Problem } from '../../shared/problem.ts';
import { usageQuerySchema } from '../../shared/requests.ts';
import { type Api, accounts } from './context.ts';
import { answerOrCsv, CSV_TYPE, wantsCsv } from './csv.ts';
import { addRoute } from './openapi.ts';
import { tenantNamed } from './tenants.ts';

const USAGE = answerOrCsv('Usage', usageSchema);

function dayOf(time: string | number): string {
  return new Date(time).toISOString().slice(0, 10);
}

async function answerUsage(
  c: Context<Api>,
  tenant: string,
  query: z.infer<typeof usageQuerySchema>,
): Promise<Response> {
  const to = dayOf(query.to ?? Math.max(Date.now(), Date.parse(query.from ?? '') || 0));
  const from = query.from ? dayOf(query.from) : `${to.slice(0, 8)}01`;
  if (from > to) throw new Problem('invalid_request', `"from" (${from}) is after "to" (${to}).`);
  const used = await accounts().readUsage(tenant, from, to);
  if (!wantsCsv(c, query.format)) return c.json(used);
  // Dates and numbers alone, which need no quoting.
  const rows = used.days.map(
    ({ date, assessments, billableSeconds }) => `${date},${assessments},${billableSeconds}\r\n`,
  );
  return c.body(`date,assessments,billableSeconds\r\n${rows.join('')}`, 200, CSV_TYPE);
}

export const usage = new OpenAPIHono<Api>();

addRoute(
  usage,
  {
    name: 'usage',
    method: 'get',
    path: '/v1/usage',
    summary: 'What was billed, by day',
    roles: ['key'],
    query: usageQuerySchema,
    responses: { 200: USAGE },
  },
  (c, { query }) => answerUsage(c, c.var.caller.tenant.id, query),
);

addRoute(
  usage,
  {
    name: 'tenantUsage',
    method: 'get',
    path: '/v1/tenants/:id/usage',
    summary: "A tenant's usage",
    roles: ['admin'],
    query: usageQuerySchema,
    responses: { 200: USAGE },
  },
  async (c, { query }) => answerUsage(c, (await tenantNamed(c.req.param('id'))).id, query),
);
