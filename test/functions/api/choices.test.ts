import { expect, test } from 'vitest';
import { wav } from '../../support/sound.ts';
import { expectProblem, GOAT, newTenant, shortReading } from '../../support/worker.ts';

const { audio, text } = await shortReading();
const tenant = await newTenant();
const choices = [GOAT, text];

test('choices are billed once, and the one that was said is the text when it is read again', async () => {
  const plain = await tenant.assess({ audio, text });
  // An HTML form sends its blank fields too.
  const { id } = await tenant.assess({ audio, choices, text: '' });
  const { words, usage, reading } = plain;
  expect(await tenant.json('GET', `/v1/assessments/${id}`)).toMatchObject({
    text,
    choices,
    choice: { index: 1 },
    words,
    usage,
    reading,
  });
});

test('none of them is not billed, and a request needs a text or choices', async () => {
  const body = { audio: wav(audio).toBase64(), choices: [GOAT, 'Nobody came home.'] };
  const headers = { 'Content-Type': 'application/json' };
  expect(await tenant.json('POST', '/v1/assessments', body, headers)).toMatchObject({
    reason: 'off_prompt',
    text: '',
    reading: null,
    usage: { billableSeconds: 0 },
  });
  await expectProblem(await tenant.post({ audio }), 400, 'invalid_request', '"text" is missing');
  await expectProblem(await tenant.post({ audio, choices: 'ship|sheep' }), 400, 'invalid_request', 'choices');
});

test('a timed reading goes through the chain', async () => {
  const { timedSeconds, reading, words } = await tenant.assess({ audio, text: `${text}. ${GOAT}`, timedSeconds: 30 });
  expect([timedSeconds, reading.seconds, words.at(-1).verdict]).toEqual([30, 30, 'unreached']);
});
