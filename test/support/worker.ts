import { applyD1Migrations, runInDurableObject } from 'cloudflare:test';
import { env, exports } from 'cloudflare:workers';
import { expect, vi } from 'vitest';
import { Chunks } from '../../engine/audio/chunks.ts';
import decoder from '../../engine/audio/ffmpeg/decoder.wasm';
import { decodeRecording } from '../../engine/audio/recording.ts';
import { Admission } from '../../functions/isolate/admission.ts';
import { sleep } from '../../shared/sleep.ts';
import { wav } from './sound.ts';

await applyD1Migrations(env.DB, env.MIGRATIONS);

export { BOAT, faults, GOAT } from './prompts.ts';

export async function file(path) {
  return new Uint8Array(await (await env.FILES.fetch(`http://files/${path}`)).arrayBuffer());
}

export async function json(path) {
  return JSON.parse(new TextDecoder().decode(await file(path)));
}

export function decode(bytes) {
  return decodeRecording(decoder, new Chunks([bytes]));
}

export async function samplesOf(path) {
  return (await decode(await file(path))).samples;
}

export async function call(path, init = {}) {
  const headers = { Authorization: 'Bearer test-key', ...init.headers };
  const response = await exports.default.fetch(`http://phonemark${path}`, { ...init, headers });
  // As while an answer crosses a network, the outbox gets a turn to begin, and one to finish.
  if (init.method === 'POST') for (const _ of [1, 2]) await sleep(0);
  return response;
}

export function form(fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (value instanceof Int16Array) body.set(name, new Blob([wav(value)]));
    else if (value instanceof Uint8Array) body.set(name, new Blob([value]));
    else if (value !== undefined)
      body.set(name, typeof value === 'string' || value instanceof Blob ? value : JSON.stringify(value));
  }
  return body;
}

export function post(fields, headers) {
  return call('/v1/assessments', { method: 'POST', body: form(fields), headers });
}

export async function assess(audio, text, pronunciations) {
  return (await post({ audio, text, pronunciations })).json();
}

export async function expectProblem(response, status, code, cause = '') {
  expect(response.headers.get('Content-Type')).toBe('application/problem+json');
  expect(await response.json()).toMatchObject({ status, code, detail: expect.stringContaining(cause) });
  expect(response.status).toBe(status);
}

/** The API as one key or token has it. */
export function as(credential) {
  const bearer = { Authorization: `Bearer ${credential}` };
  const send = (method, path, body, headers) =>
    call(path, { method, body: body && JSON.stringify(body), headers: { ...bearer, ...headers } });
  return {
    credential,
    send,
    json: async (...request) => (await send(...request)).json(),
    post: (fields, headers) => post(fields, { ...bearer, ...headers }),
    assess: async (fields, headers) => (await post(fields, { ...bearer, ...headers })).json(),
    token: async (request) => as((await (await send('POST', '/v1/tokens', request)).json()).token),
  };
}

export const admin = as('admin-key');

export async function newTenant(settings) {
  const { id } = await admin.json('POST', '/v1/tenants', { name: 'A school', ...settings });
  const made = await admin.json('POST', `/v1/tenants/${id}/keys`);
  return { id, keyId: made.id, ...as(made.key) };
}

/** Two seconds that are scored, and cost little to score. */
export async function shortReading() {
  return { audio: (await samplesOf('docs/samples/right.wav')).slice(0, 25_600), text: 'I think the little boat' };
}

/** `keys` has its rows' keys, and the names of the artifacts that share the state's row. */
export function storedIn(id) {
  return runInDurableObject(env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(id)), async (_, { storage }) => ({
    keys: [...storage.kv.list()].flatMap(([key, row]) => [...Object.keys(row.artifacts ?? {}), key]),
    alarm: await storage.getAlarm(),
  }));
}

/** Each billed assessment's id and seconds, oldest first. */
export function billsOf(tenant) {
  return env.DB.prepare('SELECT substr(position, 15), seconds FROM bills WHERE tenant = ?').bind(tenant).raw();
}

/** Moves the clock on, and stops it there until `vi.useRealTimers`. */
export function later(seconds) {
  vi.setSystemTime(Date.now() + 1000 * seconds);
}

/** Takes all of a budget but `spare`, as other tenants' work would. It gives the function that releases it. */
export function occupy(budget, spare = 0) {
  const admission = new Admission(budget, { tenant: 'others' });
  expect(admission.tryToHoldWhole()).toBe(true);
  admission.lease.size -= spare;
  return () => admission.release();
}

/** Sends the first bytes of a form, more of them at each `send`, and the rest at `finish`. */
export async function heldBack(fields, bytes, headers) {
  const encoded = new Response(form(fields));
  const whole = await encoded.bytes();
  const { readable, writable } = new FixedLengthStream(whole.length);
  const all = {
    'Content-Type': encoded.headers.get('Content-Type'),
    'Content-Length': String(whole.length),
    ...headers,
  };
  const response = call('/v1/assessments', { method: 'POST', body: readable, headers: all });
  const writer = writable.getWriter();
  writer.closed.catch(() => {});
  let sent = 0;
  const send = async (count) => {
    const from = sent;
    sent = Math.min(Math.round(sent + count), whole.length);
    await writer.write(whole.slice(from, sent));
    await sleep(20);
  };
  await send(bytes);
  await sleep(200);
  const finish = async () => {
    await send(Infinity);
    await writer.close();
    return response;
  };
  return { response, send, finish };
}
