// What a candidate with a token could try.

import { env } from 'cloudflare:workers';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { engine } from '../../../functions/engine.ts';
import { silentFlac } from '../../../scripts/measure/flac.ts';
import { sleep } from '../../../shared/sleep.ts';
import { silence, wav } from '../../support/sound.ts';
import {
  admin,
  as,
  BOAT,
  call,
  expectProblem,
  heldBack,
  later,
  newTenant,
  shortReading,
} from '../../support/worker.ts';

const reading = await shortReading();
const school = await newTenant();
const ASYNC = { Prefer: 'respond-async' };
const bearer = ({ credential }) => ({ Authorization: `Bearer ${credential}` });

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test.each(['\uFEFF', '\r\n'])("the token's own text is judged, when the app's has %j for spaces", async (space) => {
  const token = await school.token({ subject: 'ann', text: BOAT });
  const { words, scores } = await school.assess({ ...reading, text: BOAT });
  expect(scores.completeness).toBeLessThan(50);
  const text = BOAT.replace(/ (?!think|the little)/g, space);
  expect(await token.assess({ ...reading, text })).toMatchObject({ text: BOAT, words, scores });
});

test('a token does not grow with its text, or show it', async () => {
  const { credential } = await school.token({ subject: 'ann', text: `${BOAT} `.repeat(80) });
  expect(credential.length).toBeLessThan(500);
});

describe('a request that was opened in time is refused when its audio comes', () => {
  test('after its token has expired', async () => {
    const upload = await heldBack(reading, 100, bearer(await school.token({ subject: 'bo', ttlSeconds: 5 })));
    later(7);
    await expectProblem(await upload.finish(), 401, 'token_expired');
  });

  test('after its key was revoked', async () => {
    const tenant = await newTenant();
    const upload = await heldBack(reading, 100, bearer(tenant));
    await admin.send('DELETE', `/v1/tenants/${tenant.id}/keys/${tenant.keyId}`);
    await expectProblem(await upload.finish(), 401, 'unauthorized', 'revoked');
  });
});

test('a token files results only under its own reference, unless it has anyReference', async () => {
  const exam = { ...reading, reference: 'exam' };
  await expectProblem(await (await school.token({ subject: 'cy' })).post(exam), 403, 'forbidden', 'anyReference');
  const free = await school.token({ subject: 'cy', reference: 'practice', anyReference: true });
  expect([(await free.assess(exam)).reference, (await free.assess(reading)).reference]).toEqual(['exam', 'practice']);
});

test("assessments carry their token's id, and lists filter on it until they are erased", async () => {
  const { token, tokenId } = await school.json('POST', '/v1/tokens', { subject: 'di', reference: 'exam' });
  const first = await as(token).assess(reading);
  await (await school.token({ subject: 'di', reference: 'exam' })).assess(reading);
  const second = await as(token).assess(reading);
  expect([first.tokenId, (await school.assess(reading)).tokenId]).toEqual([tokenId, undefined]);
  const list = (more = '', caller = school) => caller.json('GET', `/v1/assessments?tokenId=${tokenId}${more}`);
  const ids = async (...query) => (await list(...query)).assessments.map(({ id }) => id);
  await expect.poll(() => ids('&reference=exam')).toEqual([second.id, first.id]);
  expect(await ids(`&cursor=${(await list('&limit=1')).cursor}`)).toEqual([first.id]);
  expect([await ids('&subject=ann'), await ids('', await newTenant())]).toEqual([[], []]);
  await school.send('DELETE', '/v1/subjects/di');
  await expect
    .poll(() => env.DB.prepare('SELECT * FROM token_records WHERE token_id = ?').bind(tokenId).raw())
    .toEqual([]);
});

test("erasing a subject ends its tokens, and no one else's or later ones", async () => {
  const erased = await school.token({ subject: 'ed' });
  const other = await school.token({ subject: 'fay' });
  await sleep(5);
  await school.send('DELETE', '/v1/subjects/ed');
  const { id } = await (await school.token({ subject: 'ed' })).assess(reading);
  await expectProblem(await erased.post(reading), 401, 'unauthorized', 'erased');
  for (const path of ['/v1/assessments', `/v1/assessments/${id}`])
    await expectProblem(await erased.send('GET', path), 401, 'unauthorized', 'erased');
  expect((await other.post(reading)).status).toBe(200);
});

describe('an Azure token', () => {
  const issue = async () => as(await (await school.send('POST', '/sts/v1.0/issueToken')).text());
  const recognise = (caller, { text = reading.text, headers, ...parameters } = {}) =>
    call('/speech/recognition/conversation/cognitiveservices/v1?language=en-US', {
      method: 'POST',
      body: wav(reading.audio),
      headers: {
        ...bearer(caller),
        'Pronunciation-Assessment': btoa(JSON.stringify({ ReferenceText: text, ...parameters })),
        ...headers,
      },
    });

  test("has a token's rate, and one of its own", async () => {
    const noisy = await issue();
    const path = '/speech/recognition/conversation/cognitiveservices/v1';
    let response = new Response();
    for (let sent = 0; sent < 700 && response.status !== 429; sent++) response = await noisy.send('POST', path);
    await expectProblem(response, 429, 'rate_limited', 'token');
    expect((await (await issue()).send('POST', path)).status).toBe(400);
  });

  test("has Idempotency-Keys apart from the backend's and from another token's", async () => {
    const headers = { 'Idempotency-Key': 'order-1' };
    const token = await issue();
    const idOf = async (caller) => (await recognise(caller, { headers })).headers.get('Phonemark-Assessment');
    const first = await idOf(token);
    expect(await idOf(token)).toBe(first);
    expect(await idOf(await issue())).not.toBe(first);
    expect((await school.assess({ ...reading, subject: 'gil' }, headers)).status).toBe('scored');
  });

  test('gets no score for a word that was not judged', async () => {
    const response = await recognise(await issue(), { text: 'I think the littul boat', NBestPhonemeCount: 2 });
    const { Words } = (await response.json()).NBest[0];
    expect(Words.map((word) => 'AccuracyScore' in word)).toEqual([true, true, true, false, true]);
    expect(JSON.stringify(Words[3])).not.toContain('Score');
  });
});

test('a spent token is refused before its file is decoded', async () => {
  const token = await school.token({ subject: 'hal', maxAssessments: 1 });
  const decode = vi.spyOn(engine, 'decode');
  await token.assess(reading);
  const costly = { ...reading, audio: silentFlac({ rate: 192_000, channels: 2, seconds: 299 }) };
  for (const headers of [{}, { 'Idempotency-Key': 'two' }])
    await expectProblem(await token.post(costly, headers), 403, 'attempts_used');
  expect(decode).toHaveBeenCalledOnce();
});

describe('unbilled work', () => {
  const silent = { ...reading, audio: silence(300) };

  test('is bounded for each token, until a quarter of an hour has passed', async () => {
    const token = await school.token({ subject: 'ivy', ttlSeconds: 3600 });
    for (const _ of [1, 2]) expect((await token.assess(silent)).reason).toBe('no_speech');
    const refused = await token.post(reading);
    expect(Number(refused.headers.get('Retry-After'))).toBeGreaterThan(600);
    await expectProblem(refused, 429, 'rate_limited', 'could not be scored');
    expect((await (await school.token({ subject: 'ivy' })).post(reading)).status).toBe(200);
    later(901);
    expect((await token.post(reading)).status).toBe(200);
  });

  test('counts prompts that are checked', async () => {
    const token = await school.token({ subject: 'jo' });
    const statuses = [];
    for (let sent = 0; sent < 8; sent++)
      statuses.push((await token.send('POST', '/v1/prompts/check', { text: 'go'.padEnd(19_000) })).status);
    expect(statuses).toEqual([...Array(7).fill(200), 429]);
  });

  test.each([
    ['unscorable', silence(1), 429],
    ['scored', reading.audio, 202],
  ])('is learned from the objects when no request waited: %s', async (status, audio, afterwards) => {
    const token = await school.token({ subject: 'kim' });
    // White space makes each count as 95 s, and costs nothing to score.
    const fields = { audio, text: reading.text.padEnd(19_000) };
    for (let sent = 0; sent < 7; sent++) {
      const { id } = await token.assess(fields, ASYNC);
      await expect
        .poll(async () => (await token.json('GET', `/v1/assessments/${id}`)).status, { timeout: 60_000 })
        .toBe(status);
    }
    expect((await token.post(fields, ASYNC)).status).toBe(afterwards);
  });
});
