// The public API: check the configuration, authenticate, route, and catch once.

import { Hono } from 'hono';
import { loadManifest, modelName } from '../../shared/models.ts';
import { Problem, quote } from '../../shared/problem.ts';
import { assessments } from './assessments.ts';
import { type Api, authenticate, requireConfiguration } from './authenticate.ts';
import { drain } from './drain.ts';
import { prompts } from './prompts.ts';

function answer(problem: Problem): Response {
  const { status } = problem.toJSON();
  const headers = new Headers({ 'Content-Type': 'application/problem+json' });
  if (status === 401) headers.set('WWW-Authenticate', 'Bearer');
  if (status === 503) headers.set('Retry-After', '10');
  return new Response(JSON.stringify(problem), { status, headers });
}

const app = new Hono<Api>({ strict: false });
app.use(async (c, next) => {
  await next();
  if (!c.res.ok) await drain(c.req.raw);
  c.header('Cache-Control', 'no-store');
  c.header('X-Content-Type-Options', 'nosniff');
});
app.use(requireConfiguration);
app.get('/health', async (c) => c.json({ status: 'ok', model: modelName(await loadManifest(c.env.ASSETS)) }));
app.use('/v1/*', authenticate);
app.route('/v1/assessments', assessments);
app.route('/v1/prompts', prompts);
app.notFound((c) => answer(new Problem('not_found', `There is no route ${c.req.method} ${quote(c.req.path)}.`)));
app.onError((error) => {
  if (error instanceof Problem) return answer(error);
  console.error({ event: 'request_failed', error: error.stack });
  return answer(new Problem('internal_error', "The service failed. The cause is in the operator's log."));
});

export default app;
