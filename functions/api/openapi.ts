// /openapi.json, from the schemas that check requests and give the answers their types.

import { z } from 'zod';
import project from '../../package.json' with { type: 'json' };
import * as accounts from '../../shared/accounts.ts';
import { assessmentSchema, checkedPromptSchema, pageSchema } from '../../shared/assessment.ts';
import { MAX_KEY_CHARACTERS } from '../../shared/limits.ts';
import { problemSchema } from '../../shared/problem.ts';
import * as requests from '../../shared/requests.ts';
import { jsonBodySchema } from '../upload/form.ts';

const COMPONENTS = {
  Assessment: assessmentSchema,
  Page: pageSchema,
  CheckedPrompt: checkedPromptSchema,
  Token: requests.tokenSchema,
  Usage: accounts.usageSchema,
  Tenant: accounts.tenantSchema,
  Tenants: z.object({ tenants: z.array(accounts.tenantSchema) }),
  Keys: z.object({ keys: z.array(accounts.keySchema) }),
  ShownKey: accounts.shownKeySchema,
  Health: z.object({ status: z.literal('ok'), model: z.string() }),
  Problem: problemSchema,
};

interface Operation {
  route: `${string} /${string}`;
  summary: string;
  security: ('key' | 'token' | 'admin')[];
  query?: z.ZodObject;
  headers?: z.ZodObject;
  body?: z.ZodType;
  form?: z.ZodType;
  answers: Record<number, keyof typeof COMPONENTS | 'audio' | null>;
}

const BOTH: Operation['security'] = ['key', 'token'];

function admin(route: Operation['route'], summary: string, answers: Operation['answers'], body?: z.ZodType): Operation {
  return { route, summary, security: ['admin'], answers, body };
}

const OPERATIONS: Record<string, Operation> = {
  assess: {
    route: 'POST /v1/assessments',
    summary: 'Score a recording of a prompt',
    security: BOTH,
    headers: z.object({
      'Idempotency-Key': z.string().max(MAX_KEY_CHARACTERS).optional(),
      Prefer: z.string().optional().describe('respond-async'),
    }),
    body: jsonBodySchema,
    form: requests.fieldsSchema.extend({ audio: z.file() }),
    answers: { 200: 'Assessment', 202: 'Assessment' },
  },
  list: {
    route: 'GET /v1/assessments',
    summary: 'List those that have ended, newest first',
    security: BOTH,
    query: requests.listQuerySchema,
    answers: { 200: 'Page' },
  },
  get: {
    route: 'GET /v1/assessments/{id}',
    summary: 'Read an assessment',
    security: BOTH,
    answers: { 200: 'Assessment' },
  },
  audio: {
    route: 'GET /v1/assessments/{id}/audio',
    summary: 'The recording as it was sent, if it is kept',
    security: BOTH,
    answers: { 200: 'audio' },
  },
  erase: {
    route: 'DELETE /v1/assessments/{id}',
    summary: 'Erase an assessment',
    security: ['key'],
    answers: { 204: null },
  },
  eraseSubject: {
    route: 'DELETE /v1/subjects/{subject}',
    summary: "Erase all of a subject's",
    security: ['key'],
    answers: { 204: null },
  },
  checkPrompt: {
    route: 'POST /v1/prompts/check',
    summary: 'See how a prompt will be read',
    security: BOTH,
    body: requests.checkSchema,
    answers: { 200: 'CheckedPrompt' },
  },
  createToken: {
    route: 'POST /v1/tokens',
    summary: 'Make a token for an app',
    security: ['key'],
    body: requests.tokenRequestSchema,
    answers: { 200: 'Token' },
  },
  usage: {
    route: 'GET /v1/usage',
    summary: 'What was billed, by day',
    security: ['key'],
    query: requests.usageQuerySchema,
    answers: { 200: 'Usage' },
  },
  createTenant: admin('POST /v1/tenants', 'Make a tenant', { 201: 'Tenant' }, accounts.newTenantSchema),
  listTenants: admin('GET /v1/tenants', 'List the tenants', { 200: 'Tenants' }),
  getTenant: admin('GET /v1/tenants/{id}', 'Read a tenant', { 200: 'Tenant' }),
  changeTenant: admin(
    'PATCH /v1/tenants/{id}',
    "Change a tenant's settings",
    { 200: 'Tenant' },
    accounts.tenantChangeSchema,
  ),
  tenantUsage: {
    ...admin('GET /v1/tenants/{id}/usage', "A tenant's usage", { 200: 'Usage' }),
    query: requests.usageQuerySchema,
  },
  createKey: admin('POST /v1/tenants/{id}/keys', 'Make a key', { 201: 'ShownKey' }, accounts.newKeySchema),
  listKeys: admin('GET /v1/tenants/{id}/keys', "List a tenant's keys", { 200: 'Keys' }),
  rotateKey: admin(
    'POST /v1/tenants/{id}/keys/{keyId}/rotate',
    'Replace a key',
    { 201: 'ShownKey' },
    accounts.rotationSchema,
  ),
  revokeKey: admin('DELETE /v1/tenants/{id}/keys/{keyId}', 'Revoke a key', { 204: null }),
  health: { route: 'GET /health', summary: 'The model that is deployed', security: [], answers: { 200: 'Health' } },
};

function jsonSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

/** A query's parameter may be left blank, except for the subject. */
function parametersOf(place: string, schema?: z.ZodObject): object[] {
  return Object.entries(schema?.shape ?? {}).map(([name, own]) => ({
    name,
    in: place,
    schema: jsonSchema(name === 'subject' ? own : z.union([own, z.literal('')])),
  }));
}

function answerOf(name: Operation['answers'][number], type = 'application/json'): object {
  if (!name) return { description: 'Done' };
  if (name === 'audio') return { description: 'The file', content: { 'application/octet-stream': {} } };
  return {
    description: name,
    content: {
      [type]: { schema: { $ref: `#/components/schemas/${name}` } },
      ...(name === 'Usage' && { 'text/csv': {} }),
    },
  };
}

function describe(
  operationId: string,
  { route, summary, security, query, headers, body, form, answers }: Operation,
): object {
  const inPath = [...route.matchAll(/{(\w+)}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: jsonSchema(requests.labelSchema),
  }));
  const content = {
    ...(form && { 'multipart/form-data': { schema: jsonSchema(form) } }),
    'application/json': body && { schema: jsonSchema(body) },
  };
  const problem = answerOf('Problem', 'application/problem+json');
  return {
    operationId,
    summary,
    security: security.map((name) => ({ [name]: [] })),
    parameters: [...inPath, ...parametersOf('query', query), ...parametersOf('header', headers)],
    requestBody: body && { required: !body.safeParse({}).success, content },
    responses: {
      ...Object.fromEntries(Object.entries(answers).map(([status, name]) => [status, answerOf(name)])),
      '4XX': problem,
      '5XX': problem,
    },
  };
}

export function methodsAt(path: string): string[] {
  const routes = Object.values(OPERATIONS).map(({ route }) => route.split(' ') as [string, string]);
  return routes
    .filter(([, pattern]) => new RegExp(`^${pattern.replace(/{\w+}/g, '[^/]+')}$`).test(path))
    .map(([method]) => method);
}

export function openApi(): object {
  const paths: Record<string, object> = {};
  for (const [name, operation] of Object.entries(OPERATIONS)) {
    const [method, path] = operation.route.split(' ') as [string, string];
    paths[path] = { ...paths[path], [method.toLowerCase()]: describe(name, operation) };
  }
  const bearer = (description: string): object => ({ type: 'http', scheme: 'bearer', description });
  return {
    openapi: '3.1.0',
    info: {
      title: 'Phonemark',
      version: project.version,
      description: 'Scores run from 0 to 100, and times are seconds.',
    },
    servers: [{ url: '/' }],
    paths,
    components: {
      // As inputs, so that they stay open to the fields that a later release may add.
      schemas: Object.fromEntries(Object.entries(COMPONENTS).map(([name, schema]) => [name, jsonSchema(schema)])),
      securitySchemes: {
        key: bearer("A tenant's key"),
        token: bearer("An app's token"),
        admin: bearer('The admin key'),
      },
    },
  };
}
