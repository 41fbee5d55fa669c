import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { Phonemark, PhonemarkError } from '../../clients/library/index.ts';
import { BOAT, RITTLE } from '../support/cli.ts';
import { sharedServer, standIn } from '../support/server.ts';
import { wav } from '../support/sound.ts';

const reading = { audio: readFileSync(RITTLE), text: BOAT };
const problem = (status, code, headers) => [
  status,
  { status, code, detail: 'Why.' },
  { 'Content-Type': 'application/problem+json', ...headers },
];

test('a missing url, and a path in place of a recording, are named', async () => {
  expect(() => new Phonemark({ key: 'key' })).toThrow('url');
  const client = new Phonemark({ url: 'http://127.0.0.1:1', key: 'key' });
  await expect(client.assess({ audio: 'take.wav', text: BOAT })).rejects.toThrow("a file's bytes");
});

test("a server makes a token, an app scores with it, and the server reads and erases the subject's", async () => {
  const { url, key } = await sharedServer();
  const server = new Phonemark({ url, key });
  const app = new Phonemark({ url, token: async () => (await server.createToken({ subject: 'Zoë/1' })).token });
  const text = `${BOAT}\n`;
  const scored = await app.assess({ ...reading, text, practice: { firstLanguage: 'ja' } });
  expect(scored).toMatchObject({ text, subject: 'Zoë/1', words: { 3: { verdict: 'mispronounced' } } });
  const { id } = await server.submit({ ...reading, subject: 'Zoë/1', retainAudioSeconds: 60 });
  expect((await app.wait(id)).words).toEqual(scored.words);
  expect((await server.audio(id)).size).toBe(reading.audio.length);
  await expect.poll(async () => (await server.list({ subject: 'Zoë/1' })).assessments.length).toBe(2);
  await expect(app.erase(id)).rejects.toMatchObject({ name: 'PhonemarkError', code: 'forbidden', status: 403 });
  await server.eraseSubject('Zoë/1');
  await expect(server.get(id)).rejects.toBeInstanceOf(PhonemarkError);
});

test('an answer that is lost on the way is asked for again, and billed once', async () => {
  const { url, key } = await sharedServer();
  let lost = 0;
  const unreliable = async (...inputs) => {
    const response = await fetch(...inputs);
    if (lost++ < 2) throw new TypeError('connection reset');
    return response;
  };
  const client = new Phonemark({ url, key, fetch: unreliable });
  const before = (await new Phonemark({ url, key }).usage()).assessments;
  expect((await client.assess(reading)).status).toBe('scored');
  expect((await client.usage()).assessments).toBe(before + 1);
});

test('retries share one key, and wait as long as they are told', async () => {
  const times = [];
  const answers = [
    problem(429, 'rate_limited', { 'Retry-After': '2' }),
    [502, undefined, { 'Content-Type': 'text/html' }],
    [200, { id: 'a' }],
  ];
  const { url, requests } = await standIn(() => times.push(Date.now()) && answers.shift());
  expect(await new Phonemark({ url, key: 'k' }).assess(reading)).toEqual({ id: 'a' });
  expect(
    new Set(requests.map(({ headers }) => headers['idempotency-key'].length && headers['idempotency-key'])).size,
  ).toBe(1);
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(1990);
});

test.each([
  [problem(422, 'audio_empty'), 'audio_empty'],
  [problem(429, 'monthly_cap_reached', { 'Retry-After': '99999' }), 'monthly_cap_reached'],
  [[302, undefined, { Location: '/elsewhere' }], 'bad_response'],
])('%j is not tried again', async (answer, code) => {
  const { url, requests } = await standIn(() => answer);
  await expect(new Phonemark({ url, key: 'k' }).assess(reading)).rejects.toMatchObject({ code });
  expect(requests).toHaveLength(1);
});

test('a call times out, and can be cancelled while it runs or waits', async () => {
  const { url } = await standIn(({ url }) =>
    url.endsWith('busy') ? problem(503, 'busy', { 'Retry-After': '50' }) : new Promise(() => {}),
  );
  await expect(new Phonemark({ url, key: 'k', timeoutMs: 50, retries: 0 }).get('slow')).rejects.toMatchObject({
    code: 'timeout',
  });
  await expect(new Phonemark({ url, key: 'k' }).wait('slow', { timeoutMs: 50 })).rejects.toMatchObject({
    code: 'timeout',
  });
  for (const id of ['slow', 'busy'])
    await expect(new Phonemark({ url, key: 'k' }).get(id, { signal: AbortSignal.timeout(200) })).rejects.toMatchObject({
      name: 'TimeoutError',
    });
});

test('it bundles for a browser with no Node module, no schema and no model', async () => {
  const { outputFiles } = await build({
    entryPoints: ['dist/library.js'],
    bundle: true,
    minify: true,
    write: false,
    format: 'esm',
  });
  expect(outputFiles[0].contents.length).toBeLessThan(25_000);
});

test("an upload as Azure's samples make it: chunked, after 100 Continue, behind a header with no length", async () => {
  const { url, key } = await sharedServer();
  const sending = request(`${url}/speech/recognition/conversation/cognitiveservices/v1?language=en-us`, {
    method: 'POST',
    headers: {
      Accept: 'application/json;text/xml',
      'Content-Type': 'audio/wav; codecs=audio/pcm; samplerate=16000',
      'Ocp-Apim-Subscription-Key': key,
      'Pronunciation-Assessment': btoa(JSON.stringify({ ReferenceText: BOAT, Dimension: 'Comprehensive' })),
      Expect: '100-continue',
    },
  });
  await once(sending, 'continue', { signal: AbortSignal.timeout(20_000) });
  sending.write(wav(new Int16Array(), { length: 0, extension: new Uint8Array(2) }));
  for (let at = 44; at < reading.audio.length; at += 1024) sending.write(reading.audio.subarray(at, at + 1024));
  const [response] = await once(sending.end(), 'response');
  expect((await json(response)).NBest[0].Words[3]).toMatchObject({ Word: 'little', ErrorType: 'Mispronunciation' });
});

test("the docs' examples run against npm start", async () => {
  const { url, key } = await sharedServer();
  const env = { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined, PHONEMARK_URL: url, PHONEMARK_API_KEY: key };
  const example = (page, start) => new RegExp(`\\x60{3}\\w+\\n(${start}[^\\x60]*)`).exec(readFileSync(page, 'utf8'))[1];
  const run = async (...command) => (await promisify(execFile)(...command, { env })).stdout;
  expect(await run(process.execPath, ['--input-type=module', '--eval', example('docs/apps.md', 'import')])).toBe(
    "scored [ 'little' ]\n",
  );
  for (const [page, mark] of [
    ['README.md', '"mispronounced"'],
    ['docs/azure.md', '"Mispronunciation"'],
  ])
    expect(await run('sh', ['-c', example(page, 'curl').replace('http://127.0.0.1:8787', url)])).toContain(mark);
});
