import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, expect, onTestFinished } from 'vitest';
import { COMPILED, scratch } from './cli.ts';

async function serve(folder, atTheEnd, main = COMPILED) {
  const env = { ...process.env, PHONEMARK_API_KEY: undefined, PHONEMARK_ADMIN_KEY: undefined };
  const server = spawn(process.execPath, [main, 'serve', '--port', '0', '--persist-to', `${scratch}/${folder}`], {
    env,
    detached: true,
  });
  const exited = once(server, 'exit');
  const kill = async () => {
    if (server.exitCode === null && server.signalCode === null) process.kill(-server.pid, 'SIGKILL');
    await exited;
  };
  atTheEnd(kill);
  let printed = '';
  server.stdout.on('data', (more) => {
    printed += more;
  });
  await expect.poll(() => printed, { timeout: 60_000 }).toMatch(/#token=\S+\n/);
  const [, url, key, adminKey] = /URL=(\S+)[\s\S]*API_KEY=(\S+)[\s\S]*ADMIN_KEY=(\S+)/.exec(printed);
  return {
    url,
    key,
    adminKey,
    printed: () => printed,
    pid: server.pid,
    kill,
    call: (path, init) => fetch(url + path, { ...init, headers: { Authorization: `Bearer ${key}`, ...init?.headers } }),
  };
}

/** `phonemark serve`, until the test ends. A later one in the file has the same storage. */
export function start(main) {
  return serve('data', onTestFinished, main);
}

const shared = {};
afterAll(() => shared.kill?.());

/** One server for all of a file's tests that leave it running. */
export function sharedServer() {
  shared.server ??= serve('shared-data', (kill) => Object.assign(shared, { kill }));
  return shared.server;
}

/** A stand-in on loopback, until the test ends. `answer` gives [status, body, headers], or nothing to drop the connection. */
export async function standIn(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const seen = { method: request.method, url: request.url, headers: request.headers, body: await text(request) };
    const [status, body, headers] = (await answer(seen, requests.push(seen))) ?? [];
    if (!status) return request.socket.destroy();
    response.writeHead(status, { 'Content-Type': 'application/json', ...headers }).end(body && JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
