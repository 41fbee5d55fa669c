// A WebSocket in a plain Worker, for any protocol. It hands messages on in order, and bounds what a caller can do with
// the socket itself. What they can do with a stream is bounded in session.ts.

import type { Context } from 'hono';
import { MAX_FIELD_BYTES } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import type { Api } from '../api/context.ts';
import { problemOf } from '../api/problems.ts';
import { Admission, noMemory } from '../isolate/admission.ts';
import { Budget } from '../isolate/budget.ts';
import { bodyBudget } from '../isolate/memory.ts';
import { log } from '../log.ts';

/** Until a session is open, a socket may be anyone's. */
const STRANGER = { tenant: 'unknown' };
const waitingSockets = new Budget({ capacity: 500 });
const LONGEST_WAIT_MS = 10_000;
const WATCH_MS = 1000;
const MOST_TEXT_CHARACTERS = 3 * MAX_FIELD_BYTES;
/** A flood is more than the first number of messages, and one more for each so many bytes: a millisecond at 16 kHz. */
const FLOOD = { messages: 20_000, bytes: 32 };
/** Messages that wait for an earlier one take a lease beyond this. Each counts for some bytes of its own. */
const UNLEASED_BYTES = 32_768;
const MESSAGE_BYTES = 200;

export interface Socket {
  /** Neither this nor `close` does anything once the socket is closed. */
  send(text: string): void;
  close(code: number, reason?: string): void;
  /** A session is open, and keeps its own time from now on. */
  started(): void;
  /** Runs a step after the messages that have come. What it throws goes to `onProblem`. */
  inTurn(step: () => unknown): void;
}

export interface Protocol {
  /** The next message waits for this one. What it throws goes to `onProblem`. */
  onMessage(data: string | Uint8Array): void | Promise<void>;
  /** Should send it, and close. No message follows. */
  onProblem(problem: Problem): void;
  /** Once, after the last message, whichever side closed. */
  onClose(): void;
}

/** Anything that was thrown, as the caller is told it. A fault of our own goes to the log. */
export function reported(error: unknown): Problem {
  const problem = problemOf(error as Error);
  if (problem !== error) log('stream_failed', { code: problem.code, error: (error as Error).stack });
  return problem;
}

class Connection implements Socket {
  readonly #socket: WebSocket;
  readonly #protocol: Protocol;
  readonly #waiting = new Admission(waitingSockets, STRANGER);
  readonly #memory = new Admission(bodyBudget, STRANGER);
  readonly #timer: ReturnType<typeof setInterval>;
  readonly #context: Context<Api>;
  #turn: Promise<void> = Promise.resolve();
  #queuedBytes = 0;
  #messagesLeft = FLOOD.messages;
  #hasFailed = false;
  #isClosed = false;

  constructor(c: Context<Api>, socket: WebSocket, protocolOf: (socket: Socket) => Protocol) {
    this.#context = c;
    this.#socket = socket;
    const deadline = Date.now() + LONGEST_WAIT_MS;
    this.#timer = setInterval(() => Date.now() > deadline && this.inTurn(() => this.#requireStarted()), WATCH_MS);
    this.#protocol = protocolOf(this);
    socket.addEventListener('message', ({ data }) => this.#receive(data));
    for (const name of ['close', 'error'] as const) socket.addEventListener(name, () => this.close(1000));
    if (!this.#waiting.tryToHold(1))
      this.#fail(new Problem('busy', 'Too many sockets are waiting to start. Try again.'));
  }

  /** It takes its turn, so a start that has come is never cut short. */
  #requireStarted(): void {
    if (this.#waiting.lease.size)
      throw new Problem('upload_timeout', `No stream was started within ${LONGEST_WAIT_MS / 1000} s.`);
  }

  inTurn(step: () => unknown): void {
    this.#turn = this.#turn.then(step).then(
      () => {},
      (error: unknown) => this.#fail(reported(error)),
    );
  }

  #fail(problem: Problem): void {
    if (this.#hasFailed) return;
    this.#hasFailed = true;
    this.#protocol.onProblem(problem);
  }

  #refusal(data: string | Uint8Array): Problem | undefined {
    const isText = typeof data === 'string';
    this.#messagesLeft += (isText ? 0 : data.length / FLOOD.bytes) - (isText ? 1 + data.length / FLOOD.bytes : 1);
    if (isText && data.length > MOST_TEXT_CHARACTERS)
      return new Problem('invalid_request', `A text message may have ${MOST_TEXT_CHARACTERS / 1024} KiB.`);
    if (this.#messagesLeft < 0)
      return new Problem('rate_limited', 'The socket has sent too many messages. Send about 100 ms of audio in each.');
    return this.#queuedBytes > UNLEASED_BYTES && !this.#memory.tryToHold(this.#queuedBytes) ? noMemory() : undefined;
  }

  #receive(message: string | ArrayBuffer): void {
    if (this.#hasFailed || this.#isClosed) return;
    const data = typeof message === 'string' ? message : new Uint8Array(message);
    const refusal = this.#refusal(data);
    if (refusal) {
      this.#fail(refusal);
      return;
    }
    const bytes = data.length + MESSAGE_BYTES;
    this.#queuedBytes += bytes;
    this.inTurn(async () => {
      this.#queuedBytes -= bytes;
      if (this.#queuedBytes <= UNLEASED_BYTES) this.#memory.release();
      if (!this.#hasFailed) await this.#protocol.onMessage(data);
    });
  }

  send(text: string): void {
    if (this.#socket.readyState === WebSocket.READY_STATE_OPEN && !this.#isClosed) this.#socket.send(text);
  }

  started(): void {
    clearInterval(this.#timer);
    this.#waiting.release();
  }

  close(code: number, reason?: string): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.started();
    if (this.#socket.readyState !== WebSocket.READY_STATE_CLOSED) this.#socket.close(code, reason);
    this.inTurn(() => this.#protocol.onClose());
    this.#context.executionCtx.waitUntil(this.#turn);
  }
}

export function requireUpgrade(c: Context<Api>): void {
  if (c.req.header('Upgrade')?.toLowerCase() !== 'websocket')
    throw new Problem('invalid_request', 'This route is a WebSocket. Open it with a ws: or wss: address.');
}

/** The answer to a request for a WebSocket. */
export function serveSocket(
  c: Context<Api>,
  protocolOf: (socket: Socket) => Protocol,
  headers?: HeadersInit,
): Response {
  requireUpgrade(c);
  const { 0: webSocket, 1: own } = new WebSocketPair();
  own.binaryType = 'arraybuffer';
  own.accept();
  new Connection(c, own, protocolOf);
  return new Response(null, { status: 101, webSocket, headers });
}
