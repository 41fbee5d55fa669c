// The accent reaches the lexicon on every route.

import { expect, test } from 'vitest';
import { wav } from '../../support/sound.ts';
import { call, post, samplesOf } from '../../support/worker.ts';

const FARM = 'The car was parked by the farm.';
const british = await samplesOf('test/fixtures/non-rhotic.flac');

test.each([
  ['en-US', ['Z IY1 B R AH0']],
  ['en-GB', ['Z EH1 B R AH0', 'Z IY1 B R AH0']],
])('a prompt check in %s', async (accent, phones) => {
  const headers = { 'Content-Type': 'application/json' };
  const body = JSON.stringify({ text: 'zebra', accent });
  const response = await call('/v1/prompts/check', { method: 'POST', headers, body });
  expect(await response.json()).toMatchObject({ parts: [{ readings: [{ phones }] }] });
});

test.each([
  ['en-US', ['f', 'ɑ', 'ɹ', 'm']],
  ['en-GB', ['f', 'ɑː', 'm']],
])('an assessment in %s has its phones and its IPA', async (accent, ipa) => {
  const { words } = await (await post({ audio: british, text: FARM, accent })).json();
  expect(words.at(-1).phones.map((phone) => phone.ipa)).toEqual(ipa);
});

test.each([
  ['en-US', ['f', 'ɑ', 'm']],
  ['en-GB', ['f', 'ɑː', 'm']],
])("Azure's language=%s takes a British reading", async (language, ipa) => {
  const parameters = { ReferenceText: FARM, Granularity: 'Phoneme', PhonemeAlphabet: 'IPA' };
  const response = await call(`/speech/recognition/conversation/cognitiveservices/v1?language=${language}`, {
    method: 'POST',
    headers: { 'Ocp-Apim-Subscription-Key': 'test-key', 'Pronunciation-Assessment': btoa(JSON.stringify(parameters)) },
    body: wav(british),
  });
  const [{ Words }] = (await response.json()).NBest;
  expect(Words.at(-1).Phonemes.map(({ Phoneme }) => Phoneme)).toEqual(ipa);
});
