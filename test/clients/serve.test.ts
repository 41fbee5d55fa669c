import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BOAT, phonemark, RITTLE, SOURCE } from '../support/cli.ts';
import { sharedServer, start } from '../support/server.ts';
import { join, wav } from '../support/sound.ts';

test('an assessment cut short by kill -9 finishes after a restart, as it would have', async () => {
  const samples = new Int16Array(new Uint8Array(readFileSync(RITTLE).subarray(44)).buffer);
  const body = new FormData();
  body.set('audio', new Blob([wav(join(...Array(25).fill(samples)))]));
  body.set('text', `${BOAT} `.repeat(25));

  const first = await start();
  const path = (
    await first.call('/v1/assessments', { method: 'POST', body, headers: { Prefer: 'respond-async' } })
  ).headers.get('Location');
  await new Promise((resolve) => setTimeout(resolve, 400));
  expect((await (await first.call(path)).json()).status).toBe('processing');
  await first.kill();

  const second = await start();
  expect(second.key).toBe(first.key);
  const read = async () => (await second.call(path)).json();
  await expect.poll(async () => (await read()).status, { timeout: 90_000, interval: 250 }).toBe('scored');
  expect((await read()).words).toEqual(
    (await (await second.call('/v1/assessments', { method: 'POST', body })).json()).words,
  );
});

test('the page is served with its policy, and the models beside it are not', async () => {
  const { url } = await sharedServer();
  for (const path of ['/', '/page.js', '/page.css', '/microphone.js', '/icon.svg']) {
    const { status, headers } = await fetch(url + path);
    expect([status, headers.get('Content-Security-Policy')]).toEqual([
      200,
      expect.stringContaining("default-src 'none'"),
    ]);
  }
  const { files } = JSON.parse(readFileSync('models/assets/manifest.json'));
  for (const name of ['manifest.json', files.lexicon.name, '/manifest.json', 'page.js/..%2Fmanifest.json', '_headers'])
    expect((await fetch(`${url}/${name}`)).status).toBe(404);
});

test('kill -9 of the Node process alone frees the port', async () => {
  const { pid, call } = await start();
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => call('/health').then(String, () => 'gone'), { timeout: 30_000 }).toBe('gone');
});

test('a client that is still sending gets the cause of its refusal', async () => {
  const { call } = await sharedServer();
  const form = new FormData();
  form.set('audio', new Blob([new Uint8Array(60e6)]));
  const { body, headers } = new Response(form);
  const codeOf = async (init) => (await (await call('/v1/assessments', { method: 'POST', ...init })).json()).code;
  expect(await codeOf({ body: form })).toBe('audio_too_large');
  expect(await codeOf({ body, headers: Object.fromEntries(headers), duplex: 'half' })).toBe('audio_too_large');
});

test('--url scores on a running server, with its key alone', async () => {
  const { url, key } = await sharedServer();
  const score = (PHONEMARK_API_KEY) =>
    phonemark(['score', RITTLE, '--text', BOAT, '--url', url], { PHONEMARK_API_KEY });
  expect(await score(key)).toMatchObject({ code: 0, stdout: expect.stringContaining('[little]') });
  expect(await score('wrong')).toMatchObject({ code: 2, stderr: expect.stringContaining('key is not known') });
  expect(await phonemark(['serve', '--port', new URL(url).port])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('in use'),
  });
});

test("the operator's commands take a tenant from its first key to its bill, and the log keeps no secret", async () => {
  const { url, adminKey, printed } = await start(SOURCE);
  const run = (args, more) => phonemark(args, { PHONEMARK_URL: url, PHONEMARK_ADMIN_KEY: adminKey, ...more });
  const json = async (...args) => JSON.parse((await run([...args, '--json'])).stdout);
  const { id } = await json('tenants', 'create', 'A school', '--monthly-cap-seconds', '600');
  expect(
    await json('tenants', 'set', id, '--monthly-cap-seconds', 'none', '--origins', 'https://a.example'),
  ).toMatchObject({
    monthlyCapSeconds: null,
    origins: ['https://a.example'],
  });
  const first = await json('keys', 'create', id);
  const { key } = await json('keys', 'rotate', id, first.id, '--grace-seconds', '0');
  const score = (PHONEMARK_API_KEY) => run(['score', RITTLE, '--text', BOAT, '--url', url], { PHONEMARK_API_KEY });
  expect((await score(first.key)).stderr).toContain('revoked');
  expect((await score(key)).code).toBe(0);
  expect((await run(['usage', id, '--csv'])).stdout).toMatch(/^date,assessments,billableSeconds\n[\d-]+,1,5\n$/);
  expect(await run(['keys', 'list', 'nobody'])).toMatchObject({
    code: 1,
    stderr: 'Refused: There is no such tenant.\n',
  });

  const lines = printed()
    .split('\n')
    .filter((line) => line.startsWith('{'));
  expect(lines.map((line) => JSON.parse(line)).filter(({ route }) => route === '/v1/assessments')).toMatchObject([
    { event: 'request', status: 401, code: 'unauthorized' },
    { status: 200, tenant: id, outcome: 'scored', stages: { upload: expect.any(Number), align: expect.any(Number) } },
  ]);
  for (const secret of [key, adminKey, 'little']) expect(lines.join()).not.toContain(secret);
});
