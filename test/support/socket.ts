// A client of GET /v1/stream, inside workerd.

import { exports } from 'cloudflare:workers';
import { expect } from 'vitest';
import { bytesOf, STEP_SECONDS } from '../../shared/pcm.ts';

export async function connect(headers) {
  const { webSocket } = await exports.default.fetch('http://phonemark/v1/stream', {
    headers: { Upgrade: 'websocket', ...headers },
  });
  const messages = [];
  const first = Promise.withResolvers();
  const closed = Promise.withResolvers();
  webSocket.addEventListener('message', ({ data }) => first.resolve(messages.at(messages.push(JSON.parse(data)) - 1)));
  webSocket.addEventListener('close', ({ code }) => closed.resolve(code));
  webSocket.accept();
  const send = (data) =>
    webSocket.send(
      ArrayBuffer.isView(data) ? bytesOf(data).slice() : typeof data === 'string' ? data : JSON.stringify(data),
    );
  /** The message that came just before the service closed the socket. */
  const last = () => closed.promise.then(() => messages.at(-1));
  return {
    messages,
    first: first.promise,
    closed: closed.promise,
    send,
    last,
    async end() {
      send({ type: 'end' });
      return (await last()).assessment;
    },
    hangUp: () => webSocket.close(1001),
    heard: (seconds) => expect.poll(() => messages.at(-1).seconds).toBeGreaterThan(seconds - STEP_SECONDS - 0.01),
    async expectProblem(code, cause = '') {
      const problem = { code, detail: expect.stringContaining(cause) };
      expect(await last()).toMatchObject({ type: 'problem', problem });
    },
  };
}

/** A socket that has had its answer to `start`. */
export async function start(fields, headers) {
  const socket = await connect(headers);
  socket.send({ type: 'start', credential: 'test-key', ...fields });
  return { ...socket, id: (await socket.first).id };
}
