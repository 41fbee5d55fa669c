import { runDurableObjectAlarm } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { bodyBudget, earlyWorkBudget } from '../../../functions/isolate/memory.ts';
import { streamSlots } from '../../../functions/isolate/turns.ts';
import { takesBack } from '../../../functions/upload/replacement.ts';
import { bytesOf } from '../../../shared/pcm.ts';
import { connect, start } from '../../support/socket.ts';
import { cut, join, silence, upsample, wav } from '../../support/sound.ts';
import {
  BOAT,
  call,
  expectProblem,
  GOAT,
  later,
  newTenant,
  occupy,
  post,
  samplesOf,
  shortReading,
  storedIn,
} from '../../support/worker.ts';

const boat = await samplesOf('docs/samples/right.wav');
const goat = await samplesOf('test/fixtures/goat.flac');
const { audio: short, text: SHORT } = await shortReading();

afterEach(() => vi.useRealTimers());

const content = ({ id, createdAt, expiresAt, tokenId, ...rest }) => rest;
const uploaded = async (fields) => content(await (await post(fields)).json());

async function ended(caller, id) {
  await expect.poll(async () => (await caller.json('GET', `/v1/assessments/${id}`)).status).toMatch(/scor|failed/);
  return caller.json('GET', `/v1/assessments/${id}`);
}

function expectUsage(tenant, assessments, billableSeconds) {
  return expect.poll(() => tenant.json('GET', '/v1/usage')).toMatchObject({ assessments, billableSeconds });
}

/** Streams the samples, and hangs up once they have been heard. */
async function dropped({ credential }, samples, fields) {
  const socket = await start({ credential, text: BOAT, ...fields });
  socket.send(samples);
  await socket.heard(samples.length / (fields?.sampleRate ?? 16_000));
  socket.hangUp();
  return socket.id;
}

describe("a stream has the upload's result", () => {
  test('wherever its bytes are cut into messages', async () => {
    const expected = await uploaded({ audio: short, text: SHORT });
    const lengths = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 30_000 })));
    const property = fc.asyncProperty(lengths, async (sizes) => {
      const socket = await start({ text: SHORT });
      let rest = bytesOf(short);
      for (const size of [...sizes, rest.length]) {
        socket.send(rest.subarray(0, size));
        rest = rest.subarray(size);
      }
      const assessment = await socket.end();
      expect([assessment.id, content(assessment)]).toEqual([socket.id, expected]);
    });
    await fc.assert(property, { numRuns: 6 });
  });

  test('at 48 kHz, with its progress, its record, its bill and its audio', async () => {
    const tenant = await newTenant();
    const samples = upsample(join(boat, goat), 48_000);
    const file = wav(samples, { rate: 48_000 });
    const fields = { text: `${BOAT} ${GOAT}`, subject: 'ann', metadata: { a: 1 }, retainAudioSeconds: 60 };
    const socket = await start({ ...fields, credential: tenant.credential, sampleRate: 48_000 });
    socket.send(samples);
    const assessment = await socket.end();
    expect(content(assessment)).toEqual(await uploaded({ ...fields, audio: file }));
    expect(await socket.closed).toBe(1000);
    const counts = socket.messages.flatMap(({ words }) => words?.length ?? []);
    expect(new Set(counts).size).toBeGreaterThan(10);
    expect(counts.at(-1)).toBe(assessment.words.length);
    expect(await tenant.json('GET', `/v1/assessments/${socket.id}`)).toEqual(assessment);
    const kept = await (await tenant.send('GET', `/v1/assessments/${socket.id}/audio`)).bytes();
    expect(kept.length === file.length && kept.every((byte, at) => byte === file[at])).toBe(true);
    await expectUsage(tenant, 1, assessment.usage.billableSeconds);
    expect((await tenant.json('GET', '/v1/assessments?subject=ann')).assessments).toHaveLength(1);
  });

  test('when there is no memory for work ahead of its end, and keeps no audio unasked', async () => {
    const release = occupy(earlyWorkBudget);
    const samples = upsample(short, 44_100);
    const socket = await start({ text: SHORT, sampleRate: 44_100 });
    socket.send(samples);
    const assessment = await socket.end().finally(release);
    expect(content(assessment)).toEqual(await uploaded({ text: SHORT, audio: wav(samples, { rate: 44_100 }) }));
    expect((await storedIn(socket.id)).keys).toEqual(['judgement', 'state']);
  });

  test('when autoEnd ends it', async () => {
    const samples = join(short, silence(5));
    const socket = await start({ text: SHORT, autoEnd: true });
    socket.send(samples);
    const { assessment } = await socket.last();
    const { durationSeconds } = assessment.audio;
    expect(durationSeconds).toBeLessThan(3.5);
    expect(content(assessment)).toEqual(await uploaded({ text: SHORT, audio: cut(samples, 0, durationSeconds) }));
  });

  test("under a token's texts, choices and clock", async () => {
    const tenant = await newTenant();
    const grants = [
      [{ texts: [GOAT, SHORT], timedSeconds: 60, strictness: 'strict' }, { text: SHORT }],
      [{ choices: [GOAT, SHORT] }, {}],
    ];
    for (const [grant, fields] of grants) {
      const token = await tenant.token({ subject: 'ann', ...grant });
      const socket = await start({ credential: token.credential, ...fields });
      socket.send(short);
      const assessment = await socket.end();
      const { texts, ...repeated } = grant;
      expect(assessment).toMatchObject({ status: 'scored', text: SHORT, subject: 'ann', ...repeated });
      expect(content(assessment)).toEqual(content(await token.assess({ audio: short, ...fields })));
    }
  });
});

describe('a stream is admitted as an upload is', () => {
  test('by its credential, its page and its fields', async () => {
    const tenant = await newTenant({ origins: ['https://school.example'] });
    const { credential } = await tenant.token({ subject: 'ann', text: SHORT });
    const refusals = [
      [{ credential: undefined, text: SHORT }, 'unauthorized', '"credential"'],
      [{ credential: 'wrong', text: SHORT }, 'unauthorized'],
      [{ credential: 'admin-key', text: SHORT }, 'forbidden'],
      [{ credential, text: GOAT }, 'forbidden', 'another prompt'],
      [{ credential, retainSeconds: 0 }, 'forbidden'],
      [{ text: ' ' }, 'prompt_empty'],
      [{ text: SHORT, sampleRate: 16 }, 'invalid_request', 'sampleRate'],
      [{ text: SHORT, model: 'other' }, 'model_unavailable'],
      [{ text: SHORT, txet: 1 }, 'invalid_request', 'txet'],
    ];
    for (const [fields, ...problem] of refusals) await (await start(fields)).expectProblem(...problem);
    await (await start({ credential }, { Origin: 'https://other.example' })).expectProblem('origin_not_allowed');
    await expectProblem(await call('/v1/stream'), 400, 'invalid_request', 'WebSocket');
  });

  test('and is an attempt only once audio has come', async () => {
    const tenant = await newTenant();
    const token = await tenant.token({ subject: 'ann', text: SHORT, maxAssessments: 1 });
    const [empty, first, second] = await Promise.all([1, 2, 3].map(() => start({ credential: token.credential })));
    empty.send({ type: 'end' });
    await empty.expectProblem('audio_empty');
    expect((await storedIn(empty.id)).keys).toEqual([]);
    first.send(short);
    await first.heard(1);
    second.send(short);
    await second.expectProblem('attempts_used');
    first.hangUp();
    await (await start({ credential: token.credential })).expectProblem('attempts_used');
    expect(await ended(tenant, first.id)).toMatchObject({ status: 'scored', subject: 'ann' });
  });

  test('and counts toward the monthly cap while it is open', async () => {
    const tenant = await newTenant({ monthlyCapSeconds: 1 });
    const socket = await start({ credential: tenant.credential, text: SHORT });
    socket.send(short);
    await socket.heard(1.6);
    await (await start({ credential: tenant.credential, text: SHORT })).expectProblem('monthly_cap_reached');
    expect(await socket.end()).toMatchObject({ status: 'scored' });
  });

  test('and ends when its subject is erased', async () => {
    const tenant = await newTenant();
    const socket = await start({ credential: tenant.credential, text: SHORT, subject: 'ann' });
    socket.send(short);
    await socket.heard(1);
    await tenant.send('DELETE', '/v1/subjects/ann');
    socket.send({ type: 'end' });
    await socket.expectProblem('gone');
    expect((await storedIn(socket.id)).keys.filter((key) => key !== 'state')).toEqual([]);
  });
});

describe('a stream that is cut', () => {
  const key = { 'Idempotency-Key': 'k' };

  test('is scored from what came, and is replaced once by the whole recording', async () => {
    const tenant = await newTenant();
    const token = await tenant.token({ subject: 'ann', text: BOAT, maxAssessments: 1 });
    const id = await dropped(token, short, { idempotencyKey: 'k' });
    const before = await ended(tenant, id);
    expect(content(before)).toEqual(await uploaded({ audio: short, text: BOAT, subject: 'ann' }));
    await expectUsage(tenant, 1, 2);

    const changed = boat.map((sample, at) => sample + Number(at === short.length - 1));
    for (const audio of [changed, short.slice(0, -1)])
      await expectProblem(await token.post({ audio, text: BOAT }, key), 422, 'idempotency_mismatch', 'begin');
    await expectProblem(await token.post({ audio: boat, text: BOAT, metadata: {} }, key), 422, 'idempotency_mismatch');
    expect(await ended(tenant, id)).toEqual(before);

    const [whole, again] = await Promise.all([1, 2].map(() => token.assess({ audio: boat, text: BOAT }, key)));
    expect(again).toEqual(whole);
    expect(whole).toMatchObject({ id, createdAt: before.createdAt });
    expect(content(whole)).toEqual(await uploaded({ audio: boat, text: BOAT, subject: 'ann' }));
    await expectUsage(tenant, 1, whole.usage.billableSeconds);
    const summary = await tenant.json('GET', '/v1/subjects/ann/summary');
    expect(summary).toMatchObject({ assessments: 1, scores: { completeness: { value: 100 } } });
    const longer = join(boat, silence(1));
    await expectProblem(await token.post({ audio: longer, text: BOAT }, key), 422, 'idempotency_mismatch');
  });

  test('is replaced at another rate, by an upload that waits for the socket to close', async () => {
    const tenant = await newTenant();
    const samples = upsample(short, 44_100);
    const socket = await start({ credential: tenant.credential, text: SHORT, sampleRate: 44_100, idempotencyKey: 'k' });
    socket.send(samples.subarray(0, 40_001));
    await socket.heard(0.8);
    const whole = tenant.assess({ audio: wav(samples, { rate: 44_100 }), text: SHORT }, key);
    await scheduler.wait(100);
    socket.hangUp();
    expect(await whole).toMatchObject({ id: socket.id, status: 'scored', audio: { durationSeconds: 1.6 } });
    await expectUsage(tenant, 1, 2);
  });

  test('cannot be taken back by a token, with a second reading or by making it unscorable', async () => {
    const tenant = await newTenant();
    const token = await tenant.token({ subject: 'ann', text: BOAT, maxAssessments: 1 });
    const wrong = await samplesOf('docs/samples/rittle.wav');
    const before = await ended(token, await dropped(token, wrong, { idempotencyKey: 'k' }));
    expect(before.words.map(({ verdict }) => verdict)).toContain('mispronounced');
    await expectProblem(
      await token.post({ audio: join(wrong, boat), text: BOAT }, key),
      422,
      'idempotency_mismatch',
      'undo',
    );
    expect(takesBack(before, { refusal: 'too_noisy', words: [] })).toBe(true);
    expect(await ended(token, before.id)).toEqual(before);
  });

  test('is scored from what was stored if its Worker dies', async () => {
    const tenant = await newTenant();
    const socket = await start({ credential: tenant.credential, text: BOAT });
    socket.send(short);
    await socket.heard(1.6);
    later(11);
    await expect.poll(async () => (await storedIn(socket.id)).keys).toContain('audio/1');
    // The object cannot tell a dead Worker from one whose clock has stopped.
    const object = env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(socket.id));
    later(31);
    await runDurableObjectAlarm(object);
    vi.useRealTimers();
    expect(await ended(tenant, socket.id)).toMatchObject({ status: 'scored', audio: { durationSeconds: 1.4 } });
    socket.hangUp();
  });
});

test('a stream that ended is never replaced, and its own recording is answered with it', async () => {
  const tenant = await newTenant();
  const fields = { credential: tenant.credential, text: SHORT, idempotencyKey: 'k' };
  const key = { 'Idempotency-Key': 'k' };
  const socket = await start(fields);
  socket.send(short);
  const assessment = await socket.end();
  expect(await tenant.assess({ audio: short, text: SHORT }, key)).toEqual(assessment);
  await expectProblem(await tenant.post({ audio: boat, text: SHORT }, key), 422, 'idempotency_mismatch');
  await (await start(fields)).expectProblem('idempotency_mismatch');
  await expectUsage(tenant, 1, 2);
});

describe('a problem and a close answer', () => {
  test('silence before start, and an idle stream, which is scored', async () => {
    const tenant = await newTenant();
    const silent = await connect();
    const idle = await start({ credential: tenant.credential, text: SHORT });
    idle.send(short);
    await idle.heard(1.6);
    later(16);
    await silent.expectProblem('upload_timeout', 'started');
    await idle.expectProblem('upload_timeout', 'No audio');
    vi.useRealTimers();
    expect(await ended(tenant, idle.id)).toMatchObject({ status: 'scored' });
  });

  test('odd messages', async () => {
    for (const message of [short, 'hello', '[]', { type: 'end' }, { type: 'other' }, ' '.repeat(800_000)]) {
      const socket = await connect();
      socket.send(message);
      await socket.expectProblem('invalid_request');
      expect(await socket.closed).toBe(1008);
    }
    const [twice, half] = await Promise.all([start({ text: SHORT }), start({ text: SHORT })]);
    twice.send({ type: 'start', credential: 'test-key', text: SHORT });
    await twice.expectProblem('invalid_request', 'one stream');
    half.send(new Uint8Array(3));
    half.send({ type: 'end' });
    await half.expectProblem('invalid_request', 'middle of a sample');
  });

  test('a flood of messages', async () => {
    const socket = await start({ text: SHORT });
    for (let count = 0; count < 20_001; count++) socket.send(new Uint8Array());
    await socket.expectProblem('rate_limited', 'too many messages');
  });

  test('audio past five minutes, of which five are scored', async () => {
    const tenant = await newTenant();
    const socket = await start({ credential: tenant.credential, text: SHORT });
    for (let minute = 0; minute < 6; minute++) socket.send(silence(60));
    await socket.expectProblem('audio_too_long');
    expect(await ended(tenant, socket.id)).toMatchObject({ reason: 'no_speech', audio: { durationSeconds: 300 } });
  });

  test('too many streams, and more audio than there is memory for', async () => {
    const release = occupy(streamSlots);
    const refused = await start({ text: SHORT }).finally(release);
    await refused.expectProblem('busy', 'too many streams');
    expect(refused.messages[0].retryAfterSeconds).toBeGreaterThan(0);

    await expect.poll(() => bodyBudget.leases()).toEqual([]);
    const releaseMemory = occupy(bodyBudget, 1_000_000);
    const socket = await start({ text: SHORT });
    socket.send(silence(20));
    await socket.expectProblem('busy', 'memory').finally(releaseMemory);
  });

  test('and no lease is left', async () => {
    const leases = () => [streamSlots, bodyBudget, earlyWorkBudget].flatMap((budget) => budget.leases());
    await expect.poll(leases, { timeout: 3000 }).toEqual([]);
  });
});
