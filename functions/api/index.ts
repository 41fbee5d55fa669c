// The public API: log, check the configuration, route, and catch once. Each route names who may call it.

import { Hono } from 'hono';
import { routePath } from 'hono/route';
import { Problem, quote } from '../../shared/problem.ts';
import { engine } from '../engine.ts';
import { expectHops } from '../isolate/turns.ts';
import { log } from '../log.ts';
import { assessments, subjects } from './assessments.ts';
import { allow, requireConfiguration } from './authenticate.ts';
import { azure } from './azure/routes.ts';
import { type Api, accounts } from './context.ts';
import { cors } from './cors.ts';
import { drain } from './drain.ts';
import { methodsAt, openApi } from './openapi.ts';
import { page } from './page.ts';
import { answerError } from './problems.ts';
import { prompts } from './prompts.ts';
import { tenants } from './tenants.ts';
import { tokens } from './tokens.ts';
import { answerUsage } from './usage.ts';

export const app = new Hono<Api>({ strict: false });
app.use(async (c, next) => {
  c.set('startedAt', Date.now());
  if (c.req.method === 'POST') expectHops();
  await next();
  if (!c.res.ok) await drain(c.req.raw);
  c.header('Cache-Control', 'no-store');
  c.header('X-Content-Type-Options', 'nosniff');
  // The route's pattern, because a path may name a subject.
  const request = {
    method: c.req.method,
    route: routePath(c, -1),
    status: c.res.status,
    ms: Date.now() - c.var.startedAt,
  };
  log('request', { ...request, tenant: c.var.caller?.tenant.id, keyId: c.var.caller?.keyId, ...c.var.logged });
});
app.use(cors, requireConfiguration);
app.get('/health', async (c) => c.json({ status: 'ok', model: await engine.modelName() }));
app.get('/openapi.json', (c) => c.json(openApi()));
app.route('/v1/assessments', assessments);
app.route('/v1/subjects', subjects);
app.route('/v1/prompts', prompts);
app.route('/v1/tokens', tokens);
app.get('/v1/usage', allow('key'), (c) => answerUsage(c, c.var.caller.tenant.id));
app.route('/v1/tenants', tenants);
app.route('/', azure);
app.route('/', page);
app.notFound((c) => {
  const methods = methodsAt(c.req.path).join(', ');
  if (!methods)
    return answerError(new Problem('not_found', `There is no route ${c.req.method} ${quote(c.req.path)}.`), c);
  const answer = answerError(new Problem('method_not_allowed', `This route takes ${methods}.`), c);
  answer.headers.set('Allow', methods);
  return answer;
});
app.onError((error, c) => answerError(error, c));

export default {
  fetch: app.fetch,
  scheduled: () => accounts().reportToStripe(),
} satisfies ExportedHandler<Cloudflare.Env>;
