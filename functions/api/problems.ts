import type { Context } from 'hono';
import { Problem } from '../../shared/problem.ts';
import type { Api } from './context.ts';

export function found<T>(what: string, value: T | null | undefined): T {
  if (!value) throw new Problem('not_found', `There is no such ${what}.`);
  return value;
}

/** The database is out of reach, or an object is overloaded or restarting. */
function isTemporary(error: Error & { retryable?: boolean; overloaded?: boolean }): boolean {
  return Boolean(error.retryable || error.overloaded) || error.message.includes('D1_');
}

export function problemOf(error: Error): Problem {
  if (error instanceof Problem) return error;
  if (isTemporary(error)) return new Problem('busy', 'The service cannot reach its storage now. Try again.');
  return new Problem('internal_error', "The service failed. The cause is in the operator's log.");
}

/** The answer to anything that was thrown. `status` takes the place of the problem's own. */
export function answerError(error: Error, c: Context<Api>, status?: number): Response {
  const problem = problemOf(error);
  c.set('logged', { ...c.var.logged, code: problem.code, error: problem === error ? undefined : error.stack });
  const body = { ...problem.toJSON(), ...(status && { status }) };
  const headers = new Headers({ 'Content-Type': 'application/problem+json' });
  if (body.status === 401) headers.set('WWW-Authenticate', 'Bearer');
  if (body.status === 429 || body.status === 503) headers.set('Retry-After', String(problem.retryAfterSeconds));
  return new Response(JSON.stringify(body), { status: body.status, headers });
}

export function answerWrongMethod(c: Context<Api>, methods: string[]): Response {
  const allowed = methods.join(', ');
  const response = answerError(new Problem('method_not_allowed', `This route takes ${allowed}.`), c);
  response.headers.set('Allow', allowed);
  return response;
}
