import { OpenAPIHono } from '@hono/zod-openapi';
import { labelSchema } from '../../shared/requests.ts';
import { validate } from '../../shared/validate.ts';
import { subjectOf } from '../chain/objects.ts';
import type { Api } from './context.ts';
import { addRoute, NO_CONTENT } from './openapi.ts';

export const subjects = new OpenAPIHono<Api>();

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
