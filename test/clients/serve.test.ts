import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { BOAT, MAIN, phonemark, RITTLE, scratch } from '../support/cli.ts';
import { join, wav } from '../support/sound.ts';

async function start() {
  const env = { ...process.env, PHONEMARK_API_KEY: undefined };
  const server = spawn(process.execPath, [MAIN, 'serve', '--port', '0', '--persist-to', `${scratch}/data`], {
    env,
    detached: true,
  });
  const exited = once(server, 'exit');
  const kill = async () => {
    if (server.exitCode === null && server.signalCode === null) process.kill(-server.pid, 'SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  let printed = '';
  server.stdout.on('data', (text) => {
    printed += text;
  });
  await expect.poll(() => printed, { timeout: 60_000 }).toMatch(/KEY=\S+\n/);
  const [, url, key] = /(http\S+)[\s\S]*KEY=(\S+)/.exec(printed);
  return {
    url,
    key,
    pid: server.pid,
    kill,
    call: (path, init) => fetch(url + path, { ...init, headers: { Authorization: `Bearer ${key}`, ...init?.headers } }),
  };
}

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

test('kill -9 of the Node process alone frees the port', async () => {
  const { pid, call } = await start();
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => call('/health').then(String, () => 'gone'), { timeout: 30_000 }).toBe('gone');
});

test('a client that is still sending gets the cause of its refusal', async () => {
  const { call } = await start();
  const form = new FormData();
  form.set('audio', new Blob([new Uint8Array(60e6)]));
  const { body, headers } = new Response(form);
  const codeOf = async (init) => (await (await call('/v1/assessments', { method: 'POST', ...init })).json()).code;
  expect(await codeOf({ body: form })).toBe('audio_too_large');
  expect(await codeOf({ body, headers: Object.fromEntries(headers), duplex: 'half' })).toBe('audio_too_large');
});

test('--url scores on a running server, with its key alone', async () => {
  const { url, key } = await start();
  const score = (PHONEMARK_API_KEY) =>
    phonemark(['score', RITTLE, '--text', BOAT, '--url', url], { PHONEMARK_API_KEY });
  expect(await score(key)).toMatchObject({ code: 0, stdout: expect.stringContaining('[little]') });
  expect(await score('wrong')).toMatchObject({ code: 2, stderr: expect.stringContaining('key is not known') });
  expect(await phonemark(['serve', '--port', new URL(url).port])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('in use'),
  });
});
