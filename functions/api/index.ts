// The public API: log, check the configuration, route, and catch once. Each route names who may call it.

import { OpenAPIHono } from '@hono/zod-openapi';
import { methodNotAllowed } from 'hono/method-not-allowed';
import { Problem, quote } from '../../shared/problem.ts';
import { holdBackLongWork } from '../isolate/turns.ts';
import { speechSdk } from '../stream/azure/routes.ts';
import { stream } from '../stream/routes.ts';
import { assessments } from './assessments.ts';
import { requireConfiguration } from './authenticate.ts';
import { azure } from './azure/routes.ts';
import { type Api, accounts } from './context.ts';
import { cors } from './cors.ts';
import { drain } from './drain.ts';
import { health } from './health.ts';
import { keys } from './keys.ts';
import { lists } from './lists.ts';
import { addDescription } from './openapi.ts';
import { answerError, answerWrongMethod } from './problems.ts';
import { prompts } from './prompts.ts';
import { logRequest } from './request-log.ts';
import { subjects } from './subjects.ts';
import { tenants } from './tenants.ts';
import { tokens } from './tokens.ts';
import { usage } from './usage.ts';

export const app = new OpenAPIHono<Api>({ strict: false });
app.use(async (c, next) => {
  c.set('startedAt', Date.now());
  if (c.req.method === 'POST') holdBackLongWork(c);
  await next();
  if (!c.res.ok) await drain(c.req.raw);
  c.header('Cache-Control', 'no-store');
  c.header('X-Content-Type-Options', 'nosniff');
  // A local server listens on loopback alone, where compressing an answer only delays it.
  if (c.env.PHONEMARK_LOCAL) c.header('Content-Encoding', 'identity');
  await logRequest(c);
});
app.use(cors, requireConfiguration, methodNotAllowed({ app, onMethodNotAllowed: answerWrongMethod }));
for (const routes of [
  assessments,
  stream,
  lists,
  subjects,
  prompts,
  tokens,
  usage,
  tenants,
  keys,
  health,
  azure,
  speechSdk,
])
  app.route('/', routes);
addDescription(app);
app.notFound((c) =>
  answerError(new Problem('not_found', `There is no route ${c.req.method} ${quote(c.req.path)}.`), c),
);
app.onError((error, c) => answerError(error, c));

export default {
  fetch: app.fetch,
  scheduled: () => accounts().runHourly(),
} satisfies ExportedHandler<Cloudflare.Env>;
