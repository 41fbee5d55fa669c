import { expect, test } from 'vitest';
import { wav } from '../../support/sound.ts';
import { call, expectProblem, newTenant, shortReading } from '../../support/worker.ts';

const reading = await shortReading();
const tenant = await newTenant();
const DEFAULTS = { accent: 'any', strictness: 'standard' };
const CHOSEN = { accent: 'en-GB', strictness: 'strict' };

test('an assessment repeats the accent and strictness that were used', async () => {
  expect(await tenant.assess(reading)).toMatchObject(DEFAULTS);
  const { id } = await tenant.assess({ ...reading, ...CHOSEN });
  expect(await tenant.json('GET', `/v1/assessments/${id}`)).toMatchObject(CHOSEN);
  const body = { ...reading, ...CHOSEN, audio: wav(reading.audio).toBase64() };
  expect(await tenant.json('POST', '/v1/assessments', body, { 'Content-Type': 'application/json' })).toMatchObject(
    CHOSEN,
  );
  await expectProblem(await tenant.post({ ...reading, accent: 'en-AU' }), 400, 'invalid_request', 'en-GB');
});

test('the app chooses only what its token leaves open', async () => {
  const open = await tenant.token({ subject: 'ann', accent: 'en-US' });
  expect(await open.assess({ ...reading, strictness: 'lenient' })).toMatchObject({
    accent: 'en-US',
    strictness: 'lenient',
  });
  await expectProblem(await open.post({ ...reading, accent: 'any' }), 403, 'forbidden', 'accent');

  const exam = await tenant.token({ subject: 'ann', text: reading.text });
  expect(await exam.assess({ ...reading, accent: 'any' })).toMatchObject(DEFAULTS);
  await expectProblem(await exam.post({ ...reading, strictness: 'lenient' }), 403, 'forbidden', 'strictness');
});

test.each([
  ['en-US', {}, DEFAULTS],
  ['en-gb', { strictness: 'Strict' }, CHOSEN],
])("Azure's language=%s and %o", async (language, parameters, used) => {
  const { headers } = await call(`/speech/recognition/conversation/cognitiveservices/v1?language=${language}`, {
    method: 'POST',
    body: wav(reading.audio),
    headers: { 'Pronunciation-Assessment': btoa(JSON.stringify({ ReferenceText: reading.text, ...parameters })) },
  });
  expect(await (await call(`/v1/assessments/${headers.get('Phonemark-Assessment')}`)).json()).toMatchObject(used);
});

test('scores.judged leaves out the words whose pronunciation was guessed', async () => {
  expect((await tenant.assess(reading)).scores.judged).toBe(100);
  expect((await tenant.assess({ ...reading, text: 'I think the littul boat' })).scores.judged).toBe(80);
});
