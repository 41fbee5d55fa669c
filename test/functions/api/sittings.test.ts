// One token for a whole sitting.

import { describe, expect, test } from 'vitest';
import { tokenStatusSchema } from '../../../shared/requests.ts';
import { silence, wav } from '../../support/sound.ts';
import { admin, BOAT, expectProblem, newTenant, shortReading } from '../../support/worker.ts';

const reading = await shortReading();
const quiet = { audio: silence(0.3) };
const school = await newTenant();
const statusOf = async (token) => tokenStatusSchema.strict().parse(await token.json('GET', '/v1/tokens/current'));
const phonesOf = ({ words }, text) => words.find((word) => word.text === text).phones.map(({ phone }) => phone);

test('each text has its own attempts, counted exactly when uploads race, and no other text is scored', async () => {
  const token = await school.token({ subject: 'ann', texts: ['Good day.', 'I  think\nso'], maxAssessments: 2 });
  const raced = await Promise.all([1, 2, 3, 4].map(() => token.post({ ...quiet, text: 'Good day.' })));
  expect(raced.map(({ status }) => status).sort()).toEqual([200, 200, 403, 403]);
  const once = { 'Idempotency-Key': 'second-text' };
  for (const _ of [1, 2])
    expect((await token.assess({ ...quiet, text: 'I think so' }, once)).text).toBe('I  think\nso');
  expect((await statusOf(token)).attemptsLeft).toEqual([0, 1]);
  await expectProblem(await token.post({ ...quiet, text: 'Good day.' }), 403, 'attempts_used');
  await expectProblem(await token.post({ ...quiet, text: 'Good' }), 403, 'forbidden', 'another prompt');
  await expectProblem(await token.post({ ...quiet, text: '' }), 403, 'forbidden', 'another prompt');
  await expectProblem(await token.post(quiet), 400, 'invalid_request', '"text" is missing');
});

test('a token with a hundred texts still fits in a link, and shows them only if it was made to', async () => {
  const texts = Array.from({ length: 100 }, (_, index) => `${BOAT} ${index}`);
  const pronunciations = [{ word: 'water', accept: ['W AO1 T ER0'] }];
  const asked = { subject: 'bo', reference: 'exam', texts, pronunciations, strictness: 'strict', maxAssessments: 1 };
  const token = await school.token(asked);
  expect(token.credential.length).toBeLessThan(500);
  expect(await statusOf(token)).toEqual({
    tokenId: expect.any(String),
    expiresAt: expect.any(String),
    subject: 'bo',
    reference: 'exam',
    fixed: ['text', 'accent', 'strictness', 'timedSeconds', 'choices'],
    accent: 'any',
    strictness: 'strict',
    attemptsLeft: Array(100).fill(1),
  });
  const shown = await school.token({ subject: 'bo', texts: texts.slice(0, 2), showTexts: true });
  expect((await statusOf(shown)).texts).toEqual(texts.slice(0, 2));
  expect(await statusOf(await school.token({ subject: 'bo' }))).toMatchObject({ fixed: [], attemptsLeft: null });
  await expectProblem(await school.send('GET', '/v1/tokens/current'), 403, 'forbidden');
});

test("the publisher's pronunciations hold in each text that has their word", async () => {
  const pronunciations = [
    { word: 'boat', accept: ['B UW1 T'] },
    { word: 'live', accept: ['L AY1 V'] },
  ];
  for (const texts of [[reading.text, 'Live music'], undefined]) {
    const token = await school.token({ subject: 'cy', texts, pronunciations });
    expect(phonesOf(await token.assess(reading), 'boat')).toEqual(['B', 'UW', 'T']);
  }
});

test("a candidate cannot change a sitting's settings, nor add one that it lacks", async () => {
  const token = await school.token({ subject: 'di', texts: ['ship', 'sheep'], accent: 'en-GB' });
  const changes = { accent: 'any', strictness: 'lenient', timedSeconds: 1, choices: ['ship', 'cat'] };
  for (const [name, value] of Object.entries(changes))
    await expectProblem(await token.post({ ...quiet, text: 'ship', [name]: value }), 403, 'forbidden', name);
  expect(await token.assess({ ...quiet, text: 'ship', strictness: 'standard' })).toMatchObject({ accent: 'en-GB' });
});

test("a token's choices and time are used for each of its assessments", async () => {
  const own = { choices: ['ship', 'sheep'], timedSeconds: 60 };
  const token = await school.token({ subject: 'ed', ...own, showTexts: true });
  expect(await statusOf(token)).toMatchObject({ ...own, fixed: ['timedSeconds', 'choices'] });
  for (const sent of [{}, own])
    expect(await token.assess({ ...quiet, ...sent, accent: 'en-US' })).toMatchObject({ ...own, accent: 'en-US' });
  await expectProblem(await token.post({ ...quiet, choices: ['ship', 'cat'] }), 403, 'forbidden', 'choices');
  await expectProblem(await token.post({ ...quiet, text: 'cat' }), 400, 'invalid_request', 'one of "choices"');
});

test.each([
  [{ text: 'a', texts: ['b'] }, 400, 'invalid_request', 'not both'],
  [{ texts: ['a', 'b'], choices: ['a', 'b'] }, 400, 'invalid_request', 'no "texts"'],
  [{ texts: Array.from({ length: 101 }, (_, index) => `${index}`) }, 400, 'invalid_request', 'texts'],
  [{ texts: ['a cat', 'b', ' a  cat'] }, 400, 'invalid_request', 'texts[2] is the same as texts[0]'],
  [{ texts: ['a cat', '...'] }, 422, 'prompt_empty', 'texts[1]'],
  [{ texts: ['a', 'b'], pronunciations: [{ word: 'cta', accept: ['K'] }] }, 422, 'invalid_pronunciation', 'cta'],
  [{ pronunciations: [{ word: 'cat', accept: ['KAT'] }] }, 422, 'invalid_pronunciation', 'KAT'],
  [{ retainAudioSeconds: 31 * 86_400 }, 400, 'invalid_request', 'retainAudioSeconds'],
])('a token that could never be used as meant is not made: %#', async (asked, ...problem) => {
  await expectProblem(await school.send('POST', '/v1/tokens', { subject: 'fay', ...asked }), ...problem);
});

describe('audio for an appeal', () => {
  const take = { audio: wav(quiet.audio), text: 'ship' };
  const isKept = async (tenant, caller, more) => {
    const { id } = await caller.assess({ ...take, ...more });
    const response = await tenant.send('GET', `/v1/assessments/${id}/audio`);
    if (response.ok) expect(await response.bytes()).toEqual(new Uint8Array(take.audio));
    return response.ok;
  };

  test('is kept when the token asks, and the candidate cannot prevent it', async () => {
    const token = await school.token({ subject: 'gil', retainAudioSeconds: 600 });
    expect(await isKept(school, token)).toBe(true);
    expect(await isKept(school, await school.token({ subject: 'gil' }))).toBe(false);
    await expectProblem(await token.post({ ...take, retainAudioSeconds: 0 }), 403, 'forbidden');
  });

  test('is kept when the tenant asks, unless a request or a token says otherwise', async () => {
    const tenant = await newTenant({ retainAudioSeconds: 600 });
    expect([
      await isKept(tenant, await tenant.token({ subject: 'hal' })),
      await isKept(tenant, tenant, { retainSeconds: 60 }),
      await isKept(tenant, tenant, { retainAudioSeconds: 0 }),
      await isKept(tenant, await tenant.token({ subject: 'hal', retainAudioSeconds: 0 })),
    ]).toEqual([true, true, false, false]);
    const shortened = await admin.send('PATCH', `/v1/tenants/${tenant.id}`, { retainSeconds: 60 });
    await expectProblem(shortened, 400, 'invalid_request', 'retainAudioSeconds');
  });
});
