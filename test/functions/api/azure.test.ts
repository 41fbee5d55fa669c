import { expect, test } from 'vitest';
import { silence, wav } from '../../support/sound.ts';
import { BOAT, call, expectProblem, file, GOAT, newTenant } from '../../support/worker.ts';

const PATH = '/speech/recognition/conversation/cognitiveservices/v1';
const rittle = await file('docs/samples/rittle.wav');
const tenant = await newTenant();

function send(parameters, { body = rittle, query = '?language=en-us', headers } = {}) {
  const header =
    typeof parameters === 'string' ? parameters : new TextEncoder().encode(JSON.stringify(parameters)).toBase64();
  const key = { Authorization: '', 'Ocp-Apim-Subscription-Key': tenant.credential };
  return call(PATH + query, {
    method: 'POST',
    body,
    headers: { ...key, 'Pronunciation-Assessment': header, ...headers },
  });
}
const best = async (parameters) => (await (await send(parameters)).json()).NBest[0];

test('a comprehensive result has the scores of the assessment that it was billed as', async () => {
  const response = await send({
    referenceText: `“${BOAT}”`,
    gradingsystem: 'hundredmark',
    Dimension: 'Comprehensive',
    EnableProsodyAssessment: 'True',
    NBestPhonemeCount: '5',
    ScenarioId: '',
  });
  const { scores, words, audio } = await tenant.json(
    'GET',
    `/v1/assessments/${response.headers.get('Phonemark-Assessment')}`,
  );
  const result = await response.json();
  expect(result).toMatchObject({
    RecognitionStatus: 'Success',
    Offset: Math.round(1e7 * words[0].start),
    DisplayText: `“${BOAT}”`,
    SNR: audio.quality.snrDb,
  });
  expect(result.NBest).toMatchObject([
    {
      Lexical: BOAT.toLowerCase().slice(0, -1),
      AccuracyScore: scores.accuracy,
      FluencyScore: scores.fluency,
      ProsodyScore: scores.prosody,
      CompletenessScore: 100,
      PronScore: scores.overall,
    },
  ]);
  expect(result.NBest[0].Words[3]).toMatchObject({
    Word: 'little',
    ErrorType: 'Mispronunciation',
    Duration: Math.round(1e7 * (words[3].end - words[3].start)),
    Syllables: [{ Syllable: 'lih' }, { Syllable: 'taxl' }],
    Phonemes: { 0: { Phoneme: 'l', NBestPhonemes: [{ Phoneme: 'r' }, { Phoneme: 'l' }] } },
  });
  expect((await tenant.json('GET', '/v1/usage')).billableSeconds).toBe(5);
});

test("the defaults are Azure's: five points, accuracy alone, phonemes", async () => {
  const result = await best({ ReferenceText: BOAT });
  expect(Object.keys(result).filter((key) => key.endsWith('Score'))).toEqual(['AccuracyScore']);
  expect(result.AccuracyScore).toBeCloseTo(4.8, 0);
  expect(Object.keys(result.Words[0])).toEqual([
    'Word',
    'Offset',
    'Duration',
    'Confidence',
    'AccuracyScore',
    'Syllables',
    'Phonemes',
  ]);
  expect((await best({ ReferenceText: BOAT, Granularity: 'Word' })).Words[0]).not.toHaveProperty('Phonemes');
  expect(await best({ ReferenceText: BOAT, Granularity: 'FullText' })).not.toHaveProperty('Words');
  expect((await best({ ReferenceText: BOAT, PhonemeAlphabet: 'IPA' })).Words[1].Phonemes[0].Phoneme).toBe('θ');
});

test('omissions and insertions are named only with EnableMiscue', async () => {
  const errors = async (EnableMiscue) => {
    const { Words } = await best({
      ReferenceText: BOAT.replace('think ', '').replace('water', 'green water'),
      Dimension: 'Comprehensive',
      EnableMiscue,
    });
    return Words.map((word) => word.ErrorType).filter((type) => type !== 'None');
  };
  expect(await errors(true)).toEqual(['Insertion', 'Mispronunciation', 'Omission']);
  expect(await errors('false')).toEqual(['Mispronunciation', 'Mispronunciation']);
});

test('what cannot be judged has a status and no scores, with a token too', async () => {
  const token = await (await tenant.send('POST', '/sts/v1.0/issuetoken')).text();
  const silent = await send(
    { ReferenceText: BOAT },
    { body: wav(silence(1)), headers: { Authorization: `Bearer ${token}` } },
  );
  expect(await silent.json()).toEqual({ RecognitionStatus: 'InitialSilenceTimeout', Offset: 0, Duration: 1e7, SNR: 0 });
  expect(
    (await (await send({ ReferenceText: GOAT }, { headers: { Prefer: 'respond-async' } })).json()).RecognitionStatus,
  ).toBe('NoMatch');
});

test.each([
  [{ ReferenceText: BOAT }, { query: '?language=de-DE' }, 'unsupported_language', 'de-DE'],
  [{ ReferenceText: BOAT }, { query: '' }, 'unsupported_language', 'none'],
  [{ ReferenceText: BOAT }, { body: 'hello' }, 'audio_unreadable', 'not audio'],
  [{ ReferenceText: BOAT, Granularity: 'Letter' }, {}, 'invalid_request', 'Granularity'],
  [{ ReferenceText: '' }, {}, 'invalid_request', 'Unscripted'],
  ['', {}, 'invalid_request', 'Unscripted'],
  ['{"ReferenceText": "go"}', {}, 'invalid_request', 'base64'],
])('%j with %j is a 400', async (parameters, options, code, cause) => {
  await expectProblem(await send(parameters, options), 400, code, cause);
});

test('a GET that is no WebSocket is told so', async () => {
  await expectProblem(await call(`${PATH}?language=en-US`), 400, 'invalid_request', 'WebSocket');
});
