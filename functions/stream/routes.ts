// Our own protocol: JSON and PCM messages, to and from a session. shared/stream.ts has the messages.

import { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { Problem } from '../../shared/problem.ts';
import { clientMessageSchema, type ServerMessage, type Start, serverMessageSchema } from '../../shared/stream.ts';
import { validate } from '../../shared/validate.ts';
import { admit, credentialOf } from '../api/authenticate.ts';
import type { Api } from '../api/context.ts';
import { addRoute, answer } from '../api/openapi.ts';
import { parseJson } from '../api/validate.ts';
import { requireFieldSizes } from '../upload/form.ts';
import { openSession, type Session } from './session.ts';
import { type Protocol, reported, type Socket, serveSocket } from './socket.ts';

const CLOSE_CODES = { done: 1000, refused: 1008, failed: 1011 };

function outOfOrder(detail: string): Problem {
  return new Problem('invalid_request', detail);
}

function protocolOf(c: Context<Api>, socket: Socket): Protocol {
  const send = (message: ServerMessage): void => socket.send(JSON.stringify(message));
  let session: Session | undefined;

  function onProblem(problem: Problem): void {
    const body = problem.toJSON();
    const retryAfterSeconds = [429, 503].includes(body.status) ? problem.retryAfterSeconds : undefined;
    session?.drop(problem);
    send({ type: 'problem', problem: body, retryAfterSeconds });
    socket.close(body.status < 500 ? CLOSE_CODES.refused : CLOSE_CODES.failed, problem.code);
  }

  async function start({ type: _, credential, sampleRate, autoEnd, idempotencyKey, ...fields }: Start): Promise<void> {
    if (session) throw outOfOrder('A socket carries one stream, and this one has been started.');
    c.set('credential', credential?.trim() || undefined);
    if (!credentialOf(c)) throw new Problem('unauthorized', 'Send your key or token as "credential" in "start".');
    await admit(c, ['key', 'token']);
    requireFieldSizes(fields);
    session = await openSession(c, {
      fields,
      sampleRate,
      autoEnd,
      idempotencyKey: idempotencyKey || undefined,
      onProgress: (progress) => send({ type: 'progress', ...progress }),
    });
    socket.started();
    send({ type: 'ready', id: session.id });
    session.result.then(
      (assessment) => {
        send({ type: 'assessment', assessment });
        socket.close(CLOSE_CODES.done);
      },
      (error: unknown) => onProblem(reported(error)),
    );
  }

  return {
    onProblem,
    onClose: () => session?.drop(),
    onMessage(data) {
      const message =
        typeof data === 'string' && validate('The message', parseJson('The message', data), clientMessageSchema);
      if (message && message.type === 'start') return start(message);
      if (!session) throw outOfOrder('The first message must be "start", as JSON text.');
      return typeof data === 'string' ? session.end() : session.write(data);
    },
  };
}

export const stream = new OpenAPIHono<Api>();

stream.openAPIRegistry.register('StreamClientMessage', clientMessageSchema.meta({ id: 'StreamClientMessage' }));
addRoute(
  stream,
  {
    name: 'stream',
    method: 'get',
    path: '/v1/stream',
    summary: 'Score a recording as it is made, over a WebSocket',
    roles: [],
    responses: {
      101: {
        ...answer('StreamServerMessage', serverMessageSchema),
        description:
          'A WebSocket. Send a StreamClientMessage "start" with the credential, then 16-bit little-endian mono PCM in binary messages, then "end". These are the answers.',
      },
    },
  },
  async (c) => serveSocket(c, (socket) => protocolOf(c, socket)),
);
