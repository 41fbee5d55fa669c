// A route is declared once. That declaration admits its callers, checks its input, and describes it in /openapi.json.

import type { OpenAPIHono, RouteConfig } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { z } from 'zod';
import project from '../../package.json' with { type: 'json' };
import { type Problem, problemSchema } from '../../shared/problem.ts';
import { labelSchema } from '../../shared/requests.ts';
import { allow, type Role } from './authenticate.ts';
import type { Api } from './context.ts';
import { readJson, readQuery } from './validate.ts';

type Responses = RouteConfig['responses'];

interface Route<Path extends string, Query extends z.ZodObject, Body> {
  /** OpenAPI's `operationId`. */
  name: string;
  method: 'get' | 'post' | 'patch' | 'delete';
  /** With parameters as Hono writes them: `/v1/tenants/:id`. */
  path: Path;
  summary: string;
  /** Who may call it. With none, anyone may. */
  roles: Role[];
  query?: Query;
  /** A small JSON body. */
  body?: z.ZodType<Body>;
  bodyTooLarge?: () => Problem;
  /** What the handler reads for itself, such as an upload, which must not be buffered on its way there. */
  request?: Pick<NonNullable<RouteConfig['request']>, 'headers' | 'body'>;
  responses: Responses;
}

type Handler<Path extends string, Query, Body> = (
  c: Context<Api, Path>,
  input: { query: z.infer<Query>; body: Body },
) => Promise<Response>;

export const NO_CONTENT: Responses = { 204: { description: 'Done' } };

/** A JSON answer. `name` is its schema's under `components`. */
export function answer(name: string, schema: z.ZodType, type = 'application/json') {
  return { description: name, content: { [type]: { schema: schema.meta({ id: name }) } } };
}

const PROBLEM = answer('Problem', problemSchema, 'application/problem+json');

/** As `readQuery` has it, any parameter but the subject may be left blank. */
function allowingBlanks({ shape }: z.ZodObject): z.ZodObject {
  const parameters = Object.entries(shape).map(([name, schema]) => [
    name,
    name === 'subject' ? schema : z.union([schema, z.literal('')]).optional(),
  ]);
  return z.object(Object.fromEntries(parameters));
}

function describe(route: Route<string, z.ZodObject, unknown>): RouteConfig {
  const { name, method, path, summary, roles, query, body, request, responses } = route;
  const parameters = [...path.matchAll(/:(\w+)/g)].map((match) => [match[1], labelSchema]);
  return {
    operationId: name,
    method,
    path: path.replace(/:(\w+)/g, '{$1}'),
    summary,
    security: roles.map((role) => ({ [role]: [] })),
    request: {
      params: z.object(Object.fromEntries(parameters)),
      query: query && allowingBlanks(query),
      body: body && { required: !body.safeParse({}).success, content: { 'application/json': { schema: body } } },
      ...request,
    },
    responses: { ...responses, '4XX': PROBLEM, '5XX': PROBLEM },
  };
}

/**
 * Adds a route and its description. The library's `openapi()` is not used, because its validators read a body whole,
 * with no limit on its size or its time.
 */
export function addRoute<Path extends string, Query extends z.ZodObject, Body>(
  router: OpenAPIHono<Api>,
  route: Route<Path, Query, Body>,
  handler: Handler<Path, Query, Body>,
): void {
  router.openAPIRegistry.registerPath(describe(route));
  if (route.roles.length) router.on(route.method, route.path, allow(...route.roles));
  router.on(route.method, route.path, async (c) => {
    const query = route.query && readQuery(c.req.raw, route.query);
    const body = route.body && (await readJson(c, route.body, route.bodyTooLarge));
    return handler(c, { query: query!, body: body! });
  });
}

/** Serves the description of every route that `app` has. */
export function addDescription(app: OpenAPIHono<Api>): void {
  const schemes = { key: "A tenant's key", token: "An app's token", admin: 'The admin key' };
  for (const [role, description] of Object.entries(schemes))
    app.openAPIRegistry.registerComponent('securitySchemes', role, { type: 'http', scheme: 'bearer', description });
  const info = {
    title: 'Phonemark',
    version: project.version,
    description: 'Scores run from 0 to 100, and times are seconds.',
  };
  app.get('/openapi.json', (c) =>
    c.json(app.getOpenAPI31Document({ openapi: '3.1.0', info, servers: [{ url: '/' }] })),
  );
}
