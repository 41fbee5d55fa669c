// Microsoft's own JavaScript SDK against `npm start`, with only the host and the key changed.

import { once } from 'node:events';
import * as sdk from 'microsoft-cognitiveservices-speech-sdk';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { bytesOf } from '../../shared/pcm.ts';
import { BOAT, file, GOAT, samplesOf } from '../support/engine.ts';
import { sharedServer } from '../support/server.ts';
import { cut, join, noise, silence, stereo, upsample, wav } from '../support/sound.ts';

const { ResultReason, CancellationReason, CancellationErrorCode } = sdk;
sdk.Recognizer.enableTelemetry(false);

let server = null;
let host = null;
beforeEach(async () => {
  server = await sharedServer();
  host = new URL(server.url.replace('http', 'ws'));
});

const rittleFile = await file('docs/samples/rittle.wav');
const rittle = await samplesOf('docs/samples/rittle.wav');
const right = await samplesOf('docs/samples/right.wav');

const fromFile = (bytes) => sdk.AudioConfig.fromWavFileInput(Buffer.from(bytes));
const stored = async ({ json }) => (await server.call(`/v1/assessments/${JSON.parse(json).Id}`)).json();
const wordsOf = (result) => sdk.PronunciationAssessmentResult.fromResult(result).detailResult.Words;
const errorsOf = (result) =>
  wordsOf(result)
    .map(({ Word, PronunciationAssessment }) => `${Word}: ${PronunciationAssessment.ErrorType}`)
    .filter((entry) => !entry.endsWith('None'));

/** It stays open, as a microphone does, until `close`. */
function pushStream(format) {
  const stream = sdk.AudioInputStream.createPushStream(format);
  return {
    audio: sdk.AudioConfig.fromStreamInput(stream),
    write: (samples) => stream.write(bytesOf(samples).slice().buffer),
    close: () => stream.close(),
  };
}

function recogniser(
  audio,
  { key = server.key, config = sdk.SpeechConfig.fromHost(host, key), language, ...asked } = {},
) {
  if (language) config.speechRecognitionLanguage = language;
  // Past five seconds it would send at twice the pace of speech.
  config.setProperty('SPEECH-TransmitLengthBeforThrottleMs', '60000');
  const made = new sdk.SpeechRecognizer(config, audio);
  const parameters = { referenceText: BOAT, gradingSystem: 'HundredMark', ...asked };
  if (parameters.referenceText) sdk.PronunciationAssessmentConfig.fromJSON(JSON.stringify(parameters)).applyTo(made);
  onTestFinished(() => new Promise((resolve) => made.close(resolve, resolve)));
  const seen = { order: [], recognizing: [], recognized: [], canceled: [] };
  const stopped = Promise.withResolvers();
  for (const name of ['speechStartDetected', 'recognizing', 'recognized', 'speechEndDetected', 'canceled'])
    made[name] = (_, event) => {
      if (seen.order.at(-1) !== name) seen.order.push(name);
      seen[name]?.push(event.result ?? event);
    };
  made.sessionStopped = stopped.resolve;
  const call = (name) => () => new Promise((resolve, reject) => made[name](resolve, reject));
  return {
    seen,
    stopped: stopped.promise,
    once: call('recognizeOnceAsync'),
    start: call('startContinuousRecognitionAsync'),
    stop: call('stopContinuousRecognitionAsync'),
  };
}

test('recognizeOnce from a file gives the scores of an ordinary assessment, nested, after its events', async () => {
  const { once, seen } = recogniser(fromFile(rittleFile), { nbestPhonemeCount: 2, phonemeAlphabet: 'IPA' });
  const result = await once();
  expect([result.reason, result.text]).toEqual([ResultReason.RecognizedSpeech, BOAT]);
  const { scores, words } = await stored(result);
  expect(sdk.PronunciationAssessmentResult.fromResult(result)).toMatchObject({
    accuracyScore: scores.accuracy,
    fluencyScore: scores.fluency,
    completenessScore: 100,
    pronunciationScore: scores.overall,
  });
  expect(wordsOf(result)[3]).toMatchObject({
    Word: 'little',
    Offset: Math.round(1e7 * words[3].start),
    PronunciationAssessment: { AccuracyScore: words[3].score, ErrorType: 'Mispronunciation' },
    Syllables: words[3].syllables.map(({ score }) => ({ PronunciationAssessment: { AccuracyScore: score } })),
    Phonemes: { 0: { Phoneme: 'l', PronunciationAssessment: { NBestPhonemes: [{ Phoneme: 'ɹ' }, { Phoneme: 'l' }] } } },
  });
  expect(seen.order.slice(0, 4)).toEqual(['speechStartDetected', 'recognizing', 'speechEndDetected', 'recognized']);
  expect(seen.recognizing.at(-1).text).toBe(BOAT.toLowerCase().slice(0, -1));
});

test('with a source that stays open, words come as they are read, and each recognizeOnce ends by itself', async () => {
  const microphone = pushStream();
  const { once, seen } = recogniser(microphone.audio);
  const first = once();
  microphone.write(cut(right, 0, 2));
  await expect.poll(() => seen.recognizing.at(-1)?.text).toMatch(/^i think the little/);
  microphone.write(join(cut(right, 2), silence(1.5)));
  expect(errorsOf(await first)).toEqual([]);

  const second = once();
  microphone.write(join(cut(rittle, 0, 2), silence(6)));
  expect(errorsOf(await second)).toContain('little: Mispronunciation');

  const third = once();
  microphone.write(silence(6));
  expect(sdk.NoMatchDetails.fromResult(await third).reason).toBe(sdk.NoMatchReason.InitialSilenceTimeout);
});

test('continuous recognition of a file names miscues, waits through a long pause, and ends with the file', async () => {
  const referenceText = `${BOAT.replace('think ', '').replace('water', 'green water')} ${BOAT}`;
  const samples = join(rittle, silence(6), right, noise(3, 20));
  const { start, stopped, seen } = recogniser(fromFile(wav(samples)), { referenceText, enableMiscue: true });
  await start();
  await stopped;
  expect(seen.recognized.map(errorsOf)).toEqual([
    [expect.stringMatching(/Insertion$/), 'little: Mispronunciation', 'green: Omission'],
  ]);
  expect(seen.canceled).toMatchObject([{ reason: CancellationReason.EndOfStream }]);
  expect((await stored(seen.recognized[0])).usage.billableSeconds).toBe(Math.ceil(samples.length / 16_000));
});

test('continuous recognition of a push stream gives each reading as it ends, and the last when it is stopped', async () => {
  const microphone = pushStream(sdk.AudioStreamFormat.getWaveFormatPCM(24_000, 16, 1));
  const { start, stop, seen } = recogniser(microphone.audio);
  await start();
  const first = join(rittle, silence(3));
  microphone.write(upsample(first, 24_000));
  await expect.poll(() => seen.recognized.map(errorsOf)).toEqual([['little: Mispronunciation']]);
  microphone.write(upsample(cut(right, 0, 2), 24_000));
  await expect.poll(() => seen.recognizing.at(-1).offset).toBeGreaterThan((1e7 * first.length) / 16_000);
  await stop();
  expect(seen.recognized).toHaveLength(2);
  const [{ Offset }] = wordsOf(seen.recognized[1]);
  expect((Offset - seen.recognized[0].offset) / 1e7).toBeCloseTo(first.length / 16_000, 0);
  expect(errorsOf(seen.recognized[1]).at(-1)).toBe('dark: Mispronunciation');
});

test('a stereo file is heard as its upload is, even with its channels in opposite phase', async () => {
  const bytes = wav(
    stereo(
      rittle,
      rittle.map((sample) => -sample),
    ),
    { channels: 2 },
  );
  expect(errorsOf(await recogniser(fromFile(bytes)).once())).toEqual(['little: Mispronunciation']);
});

test('a token works at an endpoint, and a word that was not judged has no score', async () => {
  const config = sdk.SpeechConfig.fromEndpoint(new URL('/stt/speech/universal/v2', host));
  config.authorizationToken = await (await server.call('/sts/v1.0/issueToken', { method: 'POST' })).text();
  const referenceText = BOAT.replace('boat', 'bowtt');
  const result = await recogniser(fromFile(rittleFile), { config, referenceText, language: 'en-GB' }).once();
  const { PronunciationAssessment, Phonemes } = wordsOf(result)[4];
  expect([PronunciationAssessment, Phonemes]).toEqual([{ ErrorType: 'None' }, []]);
  expect(await stored(result)).toMatchObject({ accent: 'en-GB', tokenId: expect.any(String) });
  expect(server.printed()).not.toContain(config.authorizationToken);
});

test('another text is no match, and so is a stream that is closed with nothing in it', async () => {
  expect((await recogniser(fromFile(rittleFile), { referenceText: GOAT }).once()).reason).toBe(ResultReason.NoMatch);
  const empty = pushStream();
  empty.close();
  expect((await recogniser(empty.audio).once()).reason).toBe(ResultReason.NoMatch);
});

test.each([
  ['plain recognition', { referenceText: '' }, 'plain recognition are not served'],
  ['another language', { language: 'de-DE' }, 'de-DE'],
  ['a bad parameter', { granularity: 'Letter' }, 'Granularity'],
  ['a prompt that is too long', { referenceText: 'go '.repeat(1500) }, 'words'],
  ['a wrong key', { key: 'wrong-key' }, 'That key is not known here'],
])('%s is a cancellation with its cause', async (_, options, cause) => {
  const result = await recogniser(fromFile(rittleFile), options).once();
  expect(sdk.CancellationDetails.fromResult(result)).toMatchObject({
    reason: CancellationReason.Error,
    errorDetails: expect.stringContaining(cause),
  });
});

test('so is audio that cannot be read, in continuous recognition', async () => {
  const stream = pushStream(sdk.AudioStreamFormat.getWaveFormatPCM(16_000, 16, 10));
  stream.write(silence(1));
  stream.close();
  const { start, seen } = recogniser(stream.audio);
  await start();
  await expect
    .poll(() => seen.canceled)
    .toMatchObject([
      { errorCode: CancellationErrorCode.BadRequestParameters, errorDetails: expect.stringContaining('8 channels') },
    ]);
});

test('so is speech synthesis', async () => {
  const synthesiser = new sdk.SpeechSynthesizer(sdk.SpeechConfig.fromHost(host, server.key), null);
  onTestFinished(() => synthesiser.close());
  const { errorDetails } = await new Promise((resolve, reject) => synthesiser.speakTextAsync(BOAT, resolve, reject));
  expect(errorDetails).toContain('pronunciation assessment');
});

test.each([
  ['text', 'hello'],
  ['bytes', Uint8Array.of(255, 255, 0)],
])("a message of %s that is not in the SDK's protocol closes the socket with the cause", async (_, data) => {
  const socket = new WebSocket(new URL(`/stt/speech/universal/v2?Ocp-Apim-Subscription-Key=${server.key}`, host));
  await once(socket, 'open');
  socket.send(data);
  expect((await once(socket, 'close'))[0]).toMatchObject({ code: 1007, reason: expect.stringContaining('protocol') });
});

test('the keys in the addresses reached no log', () => {
  const log = server.printed().split(/#token=\S+\n/)[1];
  expect(log).toMatch(/"route":"\/speech\/.*"code":"unauthorized"/);
  expect(log).toContain('"event":"stream"');
  for (const key of [server.key, 'wrong-key']) expect(log).not.toContain(key);
});
