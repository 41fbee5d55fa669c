// Real connections to the Worker: callers that hang up, and what reaches the log.

import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { afterAll, expect, test } from 'vitest';
import { startWorker } from '../../clients/cli/local-worker.ts';
import { Phonemark } from '../../clients/library/index.ts';
import { passage } from '../../scripts/measure/recordings.ts';
import { BOAT, RIGHT } from '../support/cli.ts';

const lines = [];
const worker = await startWorker({ secrets: { PHONEMARK_API_KEY: 'key' }, onLog: (line) => lines.push(line) });
afterAll(() => worker.dispose());
const url = (await worker.ready).href;
const db = await worker.getD1Database('DB');
const client = new Phonemark({ url, key: 'key', retries: 0 });
const events = () => lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
const call = (path, method) => fetch(new URL(path, url), { method, headers: { Authorization: 'Bearer key' } });
const LONG = { timeout: 60_000 };

test('/health is not ok until the database has had its migrations, and a failed erasure is logged', async () => {
  await db.exec('ALTER TABLE bills RENAME TO not_yet; ALTER TABLE keys RENAME TO no_keys');
  expect([(await call('/health')).status, (await call('/v1/subjects/ann', 'DELETE')).status]).toEqual([503, 503]);
  await db.exec('ALTER TABLE not_yet RENAME TO bills; ALTER TABLE no_keys RENAME TO keys');
  expect((await call('/health')).status).toBe(200);
  await expect
    .poll(() => events().map(({ route }) => route), LONG)
    .toEqual(['/health', '/v1/subjects/:subject', '/health']);
});

test('nothing is logged inside a request whose path could hold a subject, a key or a token', async () => {
  const { id } = await client.assess({ audio: readFileSync(RIGHT), text: BOAT });
  await expect.poll(() => events().at(-1).assessment, LONG).toBe(id);
  lines.length = 0;
  for (const path of [
    '/v1/subjects/ann',
    `/v1/subjects/${id}`,
    '/v1/subject/ann',
    '/v1/assessments/pm_key',
    '/speech/ann',
  ])
    for (const method of ['GET', 'DELETE']) await call(path, method);
  await call(`/v1/assessments/${id}`);
  await call('/speech/recognition/dictation/cognitiveservices/v1', 'POST');
  await expect.poll(() => events().map(({ status }) => status), LONG).toEqual([200, 400]);
});

test('a caller that hangs up during its upload is not logged as busy', async () => {
  lines.length = 0;
  const upload = request(new URL('/v1/assessments', url), {
    method: 'POST',
    headers: { Authorization: 'Bearer key', 'Content-Type': 'multipart/form-data; boundary=b', 'Content-Length': 1e6 },
  }).on('error', () => {});
  upload.write('--b\r\nContent-Disposition: form-data; name="audio"\r\n\r\nRIFF');
  await call('/health');
  await call('/health');
  upload.end().destroy();
  await expect
    .poll(() => events().find(({ method }) => method === 'POST'), LONG)
    .toMatchObject({ status: 499, code: 'client_closed' });
});

test('with nothing kept, a retry gets the result whose connection dropped during scoring, and one bill', async () => {
  const fields = { ...passage(20), retainSeconds: 0 };
  const before = (await client.usage()).assessments;
  await client.submit({ ...fields, retainSeconds: 60 }, { idempotencyKey: 'another' });
  const hangUp = new AbortController();
  lines.length = 0;
  // Closed once the object has the recording, which a request with the same key and other content then shows.
  const first = client.assess(fields, { idempotencyKey: 'take', signal: hangUp.signal }).catch(() => {});
  const probe = () => client.assess({ ...fields, text: '' }, { idempotencyKey: 'take' }).catch(({ code }) => code);
  await expect.poll(probe, { ...LONG, interval: 5 }).toBe('idempotency_mismatch');
  hangUp.abort();
  await first;
  await expect.poll(async () => (await client.usage()).assessments, LONG).toBe(before + 2);
  expect((await client.assess(fields, { idempotencyKey: 'take' })).status).toBe('scored');
  expect((await client.usage()).assessments).toBe(before + 2);
  expect(events().map(({ code }) => code)).not.toContain('busy');
});
