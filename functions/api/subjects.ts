import { OpenAPIHono } from '@hono/zod-openapi';
import { periodOf } from '../../shared/period.ts';
import { labelSchema, summaryQuerySchema } from '../../shared/requests.ts';
import { subjectSummarySchema } from '../../shared/summary.ts';
import { validate } from '../../shared/validate.ts';
import { subjectOf } from '../chain/objects.ts';
import { subjectUnder } from '../upload/terms.ts';
import type { Api } from './context.ts';
import { addRoute, answer, NO_CONTENT } from './openapi.ts';

export const subjects = new OpenAPIHono<Api>();

addRoute(
  subjects,
  {
    name: 'summary',
    method: 'get',
    path: '/v1/subjects/:subject/summary',
    summary: "A subject's mean scores and weakest sounds",
    roles: ['key', 'token'],
    query: summaryQuerySchema,
    responses: { 200: answer('SubjectSummary', subjectSummarySchema) },
  },
  async (c, { query }) => {
    const { tenant, grant } = c.var.caller;
    const subject = subjectUnder(grant, validate('The subject', c.req.param('subject'), labelSchema))!;
    const selection = { ...periodOf(query), reference: query.reference, tokenId: query.tokenId };
    const index = await subjectOf(c.env, tenant, subject);
    return c.json(await index.summary({ tenant: tenant.id, subject }, selection, query.attempts));
  },
);

addRoute(
  subjects,
  {
    name: 'eraseSubject',
    method: 'delete',
    path: '/v1/subjects/:subject',
    summary: "Erase a subject's assessments",
    roles: ['key'],
    responses: NO_CONTENT,
  },
  async (c) => {
    const { tenant } = c.var.caller;
    const subject = validate('The subject', c.req.param('subject'), labelSchema);
    await (await subjectOf(c.env, tenant, subject)).erase({ tenant: tenant.id, subject });
    return c.body(null, 204);
  },
);
