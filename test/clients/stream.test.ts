import { execFile } from 'node:child_process';
import { on, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import Ws from 'ws';
import { Phonemark } from '../../clients/library/index.ts';
import { stepSamples } from '../../shared/pcm.ts';
import { BOAT, RITTLE } from '../support/cli.ts';
import { samplesOf } from '../support/engine.ts';
import { sharedServer, standIn } from '../support/server.ts';

const samples = await samplesOf(RITTLE);
const half = samples.length >> 1;

/** A client with a token for one attempt, and the sockets that it opens. */
async function candidate(subject, options) {
  const { url, key } = await sharedServer();
  const server = new Phonemark({ url, key });
  const { token } = await server.createToken({ subject, text: BOAT, maxAssessments: 1 });
  const sockets = [];
  class Watched extends WebSocket {
    constructor(address) {
      super(address);
      sockets.push(this);
    }
  }
  return { server, sockets, app: new Phonemark({ url, token, WebSocket: Watched, ...options }) };
}

test("the guide's stream follows the reader and ends by itself, also where Node has no WebSocket", async () => {
  const { url, key } = await sharedServer();
  const [, code] = /## From any source[\s\S]*?```js\n([\s\S]*?)```/.exec(readFileSync('docs/streaming.md', 'utf8'));
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--no-experimental-websocket', '--input-type=module', '--eval', code],
    { env: { ...process.env, PHONEMARK_URL: url, PHONEMARK_API_KEY: key } },
  );
  expect(stdout).toMatch(/little[\s\S]*dark\n[\s\S]*scored \[ 'little' \]\n$/);
});

test('a stream whose socket fails goes on, and its upload is the one attempt', async () => {
  const { server, sockets, app } = await candidate('cut');
  const heard = Promise.withResolvers();
  const interrupted = Promise.withResolvers();
  const onProgress = ({ seconds }) => seconds >= 2 && heard.resolve();
  const stream = app.stream({ text: BOAT, onProgress, onInterrupted: interrupted.resolve });
  // A recorder fills the same buffer again.
  const buffer = samples.slice(0, half);
  stream.write(buffer);
  buffer.fill(0);
  await heard.promise;
  sockets[0].close();
  await interrupted.promise;
  stream.write(samples.subarray(half));
  const { id, words } = await stream.end();
  expect(sockets[0].url).toMatch(/^ws:.*\/v1\/stream$/);
  expect(words).toEqual((await server.assess({ audio: readFileSync(RITTLE), text: BOAT })).words);
  await expect.poll(async () => (await server.list({ subject: 'cut' })).assessments).toMatchObject([{ id }]);
});

test('a connection that breaks is scored, and the webhook of its replacement has an id of its own', async () => {
  const { url, adminKey } = await sharedServer();
  const receiver = await standIn(() => [204]);
  const admin = new Phonemark({ url, key: adminKey });
  const tenant = await admin.request('POST', '/v1/tenants', { name: 'A school', webhookUrl: receiver.url });
  const { key } = await admin.request('POST', `/v1/tenants/${tenant.id}/keys`, {});
  const socket = new Ws(`${url.replace('http', 'ws')}/v1/stream`);
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'start', credential: key, text: BOAT, idempotencyKey: 'k' }));
  socket.send(samples.slice(0, 32_000));
  for await (const [data] of on(socket, 'message')) if (JSON.parse(data).seconds === 1.4) break;
  socket.terminate();
  await expect.poll(() => receiver.requests.length, { timeout: 10_000 }).toBe(1);
  await new Phonemark({ url, key }).assess({ audio: readFileSync(RITTLE), text: BOAT }, { idempotencyKey: 'k' });
  await expect.poll(() => receiver.requests.length).toBe(2);
  const [cut, whole] = receiver.requests.map(({ body, headers }) => [JSON.parse(body).data, headers['webhook-id']]);
  expect([cut[0].usage, whole[0].usage]).toEqual([{ billableSeconds: 2 }, { billableSeconds: 5 }]);
  expect(whole[0].id).toBe(cut[0].id);
  expect(whole[1]).not.toBe(cut[1]);
});

test('audio goes in whole steps, and the rest with the end', async () => {
  const lengths = [];
  class Counting extends WebSocket {
    send(data) {
      if (typeof data !== 'string') lengths.push(data.length / 2);
      super.send(data);
    }
  }
  const { server, app } = await candidate('steps', { WebSocket: Counting });
  const stream = app.stream({ text: BOAT });
  for (let at = 0; at < samples.length; at += 999) stream.write(samples.subarray(at, at + 999));
  const { audio } = await stream.end();
  const step = stepSamples(16_000);
  expect(lengths).toEqual([...Array(Math.floor(samples.length / step)).fill(step), samples.length % step]);
  expect(audio).toEqual((await server.assess({ audio: readFileSync(RITTLE), text: BOAT })).audio);
});

test('where no socket can be opened, the recording is uploaded', async () => {
  class Blocked {
    constructor() {
      throw new Error('Blocked.');
    }
  }
  const { app } = await candidate('blocked', { WebSocket: Blocked });
  const stream = app.stream({ text: BOAT });
  stream.write(samples);
  expect(await stream.end()).toMatchObject({ status: 'scored', subject: 'blocked' });
});

test('a refusal, a signal and floats each end a stream with their cause', async () => {
  const { app } = await candidate('refused');
  const refused = app.stream({ text: 'Another prompt.' });
  await expect(refused.result).rejects.toMatchObject({ name: 'PhonemarkError', code: 'forbidden', status: 403 });
  const controller = new AbortController();
  const cancelled = app.stream({ text: BOAT }, { signal: controller.signal });
  expect(() => cancelled.write(new Float32Array(9))).toThrow('Int16Array');
  controller.abort();
  await expect(cancelled.end()).rejects.toMatchObject({ name: 'AbortError' });
});
