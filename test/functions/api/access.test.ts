import { env } from 'cloudflare:workers';
import { sign } from 'hono/jwt';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { app } from '../../../functions/api/index.ts';
import { assessmentId, subjectOf } from '../../../functions/chain/objects.ts';
import { admin, as, call, expectProblem, newTenant, shortReading } from '../../support/worker.ts';

const reading = await shortReading();
const [school, other] = [await newTenant({ origins: ['https://school.example'] }), await newTenant()];

afterEach(() => vi.useRealTimers());

describe('every route', async () => {
  const { id } = await school.assess({ ...reading, subject: 'ann', retainAudioSeconds: 600 });
  const spare = await admin.json('POST', `/v1/tenants/${school.id}/keys`);
  const orphan = await as(spare.key).token({ subject: 'ann' });
  await admin.send('DELETE', `/v1/tenants/${school.id}/keys/${spare.id}`);
  vi.setSystemTime(Date.now() - 5000);
  const expired = await school.token({ subject: 'ann', ttlSeconds: 1 });
  vi.useRealTimers();
  const forged = as(await sign({ exp: 9e9, keyId: school.keyId, grant: { id: 'x', subject: 'ann' } }, 'token-secret'));
  const azure = as(await (await school.send('POST', '/sts/v1.0/issueToken')).text());
  const callers = [other, await school.token({ subject: 'ann' }), await school.token({ subject: 'bo' }), azure, admin];

  // 400 and 415 are for the empty request: the caller was let in. The columns are: another tenant's key, the
  // subject's token, another subject's token, an Azure token, the admin key.
  const ADMIN = (status) => [403, 403, 403, 403, status];
  const ROUTES = {
    'POST /v1/assessments': [415, 415, 415, 403, 403],
    'GET /v1/assessments': [200, 200, 200, 403, 403],
    'GET /v1/assessments/{id}': [404, 200, 404, 403, 403],
    'GET /v1/assessments/{id}/audio': [404, 200, 404, 403, 403],
    'DELETE /v1/assessments/{id}': [404, 403, 403, 403, 403],
    'GET /v1/subjects/{subject}/summary': [200, 200, 403, 403, 403],
    'GET /v1/tokens/current': [403, 200, 200, 403, 403],
    'DELETE /v1/subjects/{subject}': [204, 403, 403, 403, 403],
    'POST /v1/prompts/check': [400, 400, 400, 403, 403],
    'POST /v1/tokens': [400, 403, 403, 403, 403],
    'GET /v1/usage': [200, 403, 403, 403, 403],
    'POST /v1/tenants': ADMIN(400),
    'GET /v1/tenants': ADMIN(200),
    'GET /v1/tenants/{id}': ADMIN(200),
    'PATCH /v1/tenants/{id}': ADMIN(200),
    'GET /v1/tenants/{id}/usage': ADMIN(200),
    'POST /v1/tenants/{id}/keys': ADMIN(201),
    'GET /v1/tenants/{id}/keys': ADMIN(200),
    'POST /v1/tenants/{id}/keys/{keyId}/rotate': ADMIN(201),
    'DELETE /v1/tenants/{id}/keys/{keyId}': ADMIN(204),
    'POST /sts/v1.0/issueToken': [200, 403, 403, 403, 403],
    'POST /speech/recognition/conversation/cognitiveservices/v1': [400, 403, 403, 400, 403],
  };

  test.each(Object.entries(ROUTES))('%s', async (route, statuses) => {
    const [method, pattern] = route.split(' ');
    const values = { id: pattern.includes('tenants') ? school.id : id, subject: 'ann', keyId: spare.id };
    const path = pattern.replace(/{(\w+)}/g, (_, name) => values[name]);
    const statusOf = async (caller) => (await caller.send(method, path)).status;
    expect((await call(path, { method, headers: { Authorization: '' } })).status).toBe(
      path.startsWith('/v1') ? 401 : 403,
    );
    await expectProblem(await expired.send(method, path), 401, 'token_expired');
    for (const revoked of [as(spare.key), orphan])
      await expectProblem(await revoked.send(method, path), 401, 'unauthorized', 'revoked');
    for (const unknown of [forged, as(school.credential.replace(/.{6}$/, '000000'))])
      expect(await statusOf(unknown)).toBe(401);
    expect(await Promise.all(callers.map(statusOf))).toEqual(statuses);
    expect((await school.json('GET', `/v1/assessments/${id}`)).status).toBe('scored');
  });

  test('is in that table, and under /v1 in /openapi.json', async () => {
    const served = app.routes.filter(({ method, path }) => method !== 'ALL' && path.startsWith('/v1/'));
    const names = new Set(served.map(({ method, path }) => `${method} ${path.replace(/:(\w+)/g, '{$1}')}`));
    const { paths } = await (await call('/openapi.json')).json();
    const described = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    // A stream's credential comes in its first message, and is tested with the stream.
    for (const list of [[...Object.keys(ROUTES), 'GET /v1/stream'], described])
      expect(new Set(list.filter((route) => route.includes(' /v1/')))).toEqual(names);
  });

  test("lists and bills nothing of another tenant's, or for a token another subject's", async () => {
    const ids = async (caller, query = '') =>
      (await caller.json('GET', `/v1/assessments${query}`)).assessments.map((one) => one.id);
    expect([await ids(other), await ids(other, '?subject=ann'), await ids(callers[2]), await ids(callers[1])]).toEqual([
      [],
      [],
      [],
      [id],
    ]);
    await expectProblem(await callers[2].send('GET', '/v1/assessments?subject=ann'), 403, 'forbidden');
    expect((await other.json('GET', '/v1/usage')).assessments).toBe(0);
  });
});

describe('a token', () => {
  test.each([
    { pronunciations: [{ word: 'boat', accept: ['B'] }] },
    { model: 'any' },
    { retainSeconds: 0 },
    { retainAudioSeconds: 0 },
    { subject: 'bo' },
    { reference: 'practice' },
    { text: 'I think' },
  ])('cannot choose %j', async (fields) => {
    const token = await school.token({ subject: 'cy', text: reading.text, reference: 'exam' });
    await expectProblem(await token.post({ ...reading, ...fields }), 403, 'forbidden');
  });

  test('has exactly its attempts, which neither bad input nor a retry changes, and erasure does not give back', async () => {
    const token = await school.token({
      subject: 'di',
      text: `${reading.text}\n`,
      reference: 'exam',
      maxAssessments: 3,
    });
    expect((await token.post({ ...reading, audio: new Uint8Array(9) })).status).toBe(422);
    const first = await token.assess(reading, { 'Idempotency-Key': 'one' });
    expect(first).toMatchObject({ status: 'scored', subject: 'di', reference: 'exam' });
    const statuses = await Promise.all([1, 2, 3, 4].map(async () => (await token.post(reading)).status));
    expect(statuses.sort()).toEqual([200, 200, 403, 403]);
    expect(await token.assess(reading, { 'Idempotency-Key': 'one' })).toEqual(first);
    const another = await school.token({ subject: 'di', reference: 'resit' });
    await expectProblem(await another.post(reading, { 'Idempotency-Key': 'one' }), 422, 'idempotency_mismatch');
    await school.send('DELETE', `/v1/assessments/${first.id}`);
    await expectProblem(await token.post(reading), 403, 'attempts_used');
    await school.send('DELETE', '/v1/subjects/di');
    await expectProblem(await token.post(reading), 401, 'unauthorized', 'erased');
  });

  test('is not made for a prompt that cannot be read, or a model that is not there', async () => {
    await expectProblem(await school.send('POST', '/v1/tokens', { subject: 'ed', text: '?' }), 422, 'prompt_empty');
    await expectProblem(
      await school.send('POST', '/v1/tokens', { subject: 'ed', model: 'old' }),
      422,
      'model_unavailable',
    );
  });

  test('has a rate of its own, which leaves its key and other tokens alone', async () => {
    const [noisy, quiet] = [await school.token({ subject: 'fay' }), await school.token({ subject: 'fay' })];
    let response = new Response();
    for (let sent = 0; sent < 700 && response.status !== 429; sent++)
      response = await noisy.send('GET', '/v1/assessments/x');
    expect(Number(response.headers.get('Retry-After'))).toBeGreaterThan(0);
    await expectProblem(response, 429, 'rate_limited', 'token');
    for (const caller of [quiet, school]) expect((await caller.send('GET', '/v1/assessments/x')).status).toBe(404);
  });

  test("works from its tenant's origins and our own page, and from no other", async () => {
    const token = await school.token({ subject: 'gil' });
    const from = async (Origin, method = 'GET') => {
      const { status, headers } = await token.send(method, '/v1/assessments', undefined, { Origin });
      return [status, headers.get('Access-Control-Allow-Origin')];
    };
    expect(await from('https://school.example', 'OPTIONS')).toEqual([204, 'https://school.example']);
    expect(await from('https://school.example')).toEqual([200, 'https://school.example']);
    expect(await from('http://phonemark')).toEqual([200, 'http://phonemark']);
    expect(await from('https://school.example.org')).toEqual([403, null]);
  });
});

test("an EU tenant's objects are made in that jurisdiction, which local workerd lacks", async () => {
  const asked = [];
  const watched = (namespace) => ({ jurisdiction: (where) => asked.push(where) && namespace });
  const [stubbed, tenant] = [
    { ASSESSMENTS: watched(env.ASSESSMENTS), SUBJECTS: watched(env.SUBJECTS) },
    { id: 'x', jurisdiction: 'eu' },
  ];
  await Promise.all([
    assessmentId(stubbed, { tenant }),
    assessmentId(stubbed, { tenant }, 'key'),
    subjectOf(stubbed, tenant, 'ann'),
  ]);
  expect(asked).toEqual(['eu', 'eu', 'eu']);
  await expectProblem(
    await admin.send('PATCH', `/v1/tenants/${school.id}`, { jurisdiction: 'eu' }),
    400,
    'invalid_request',
    'jurisdiction',
  );
});

test('/openapi.json gives each route its callers, its input and its answers', async () => {
  const { paths, components } = await (await call('/openapi.json')).json();
  expect(paths['/v1/tokens'].post).toMatchObject({
    security: [{ key: [] }],
    requestBody: { required: true, content: { 'application/json': { schema: { required: ['subject'] } } } },
    responses: { 200: { content: { 'application/json': { schema: { $ref: '#/components/schemas/Token' } } } } },
  });
  expect(paths['/v1/assessments'].get.parameters.map(({ name }) => name)).toContain('cursor');
  expect(components.schemas.Assessment.properties.strictness.enum).toContain('strict');
});

test('a method that a route lacks is told apart from a route that is not there', async () => {
  expect((await school.send('PUT', '/v1/assessments')).headers.get('Allow')).toBe('POST, GET, HEAD');
  await expectProblem(await school.send('GET', '/v1/nothing'), 404, 'not_found', 'no route');
});
