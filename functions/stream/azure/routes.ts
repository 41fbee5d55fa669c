// The WebSocket of Microsoft's Speech SDKs. One socket carries any number of turns, one after another.

import { type Context, Hono } from 'hono';
import { Problem } from '../../../shared/problem.ts';
import { admit } from '../../api/authenticate.ts';
import { AZURE_ROLES, RECOGNITION } from '../../api/azure/routes.ts';
import { type Api, ownerOf } from '../../api/context.ts';
import { Admission } from '../../isolate/admission.ts';
import { Budget } from '../../isolate/budget.ts';
import { type Protocol, reported, requireUpgrade, type Socket, serveSocket } from '../socket.ts';
import { type Address, readContext, type TurnRequest } from './context.ts';
import { type Message, readMessage, writeMessage } from './framing.ts';
import { Turn } from './turn.ts';

/** The SDKs keep a socket open before and between turns. Each holds a prompt and a second of audio at most. */
const openSockets = new Budget({ capacity: 200, keptForOtherTenants: 20, keptForOtherCallers: 20 });
const LONGEST_IDLE_MS = 180_000;
/** The JavaScript SDK cancels on these two, and gives its user the reason. On most others it connects again. */
const CLOSE_CODES = { idle: 1000, badRequest: 1007, refused: 4000 };
const BAD_REQUEST_STATUSES = [400, 413, 422];
const MOST_REASON_BYTES = 123;
const OTHER_SERVICES = [
  '/speech/translation/cognitiveservices/v1',
  '/speech/recognition/multiaudio',
  '/cognitiveservices/websocket/v1',
  '/tts/cognitiveservices/websocket/v1',
];

function cancel(socket: Socket, problem: Problem): void {
  const { status, detail } = problem.toJSON();
  const { read } = new TextEncoder().encodeInto(detail, new Uint8Array(MOST_REASON_BYTES));
  const code = BAD_REQUEST_STATUSES.includes(status) ? CLOSE_CODES.badRequest : CLOSE_CODES.refused;
  socket.close(code, detail.slice(0, read));
}

class SpeechProtocol implements Protocol {
  readonly #c: Context<Api>;
  readonly #socket: Socket;
  readonly #slot: Admission;
  readonly #address: Address;
  #request: TurnRequest | undefined;
  #turn: Turn | undefined;
  #requestId: string | undefined;
  #idle: ReturnType<typeof setTimeout> | null = null;

  constructor(c: Context<Api>, socket: Socket, slot: Admission) {
    this.#c = c;
    this.#socket = socket;
    this.#slot = slot;
    this.#address = { mode: c.req.param('mode'), query: c.req.query() };
    // The caller is known already, and may connect long before a turn.
    socket.inTurn(() => socket.started());
    this.#keepOpen();
  }

  #keepOpen(): void {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => {
      if (this.#turn?.isReading) this.#keepOpen();
      else if (this.#turn?.isOver !== false) this.#socket.close(CLOSE_CODES.idle);
      else this.onProblem(new Problem('upload_timeout', `No audio came for ${LONGEST_IDLE_MS / 1000} s.`));
    }, LONGEST_IDLE_MS);
  }

  /** Other messages, such as "speech.config" and "telemetry", need no answer. */
  async onMessage(data: string | Uint8Array): Promise<void> {
    const message = readMessage(data);
    const { path, body } = message;
    if (path === 'audio' && typeof body !== 'string') await this.#onAudio(message, body);
    if (path === 'speech.context' && typeof body === 'string') this.#request = readContext(body, this.#address);
  }

  async #onAudio({ requestId, contentType }: Message, bytes: Uint8Array): Promise<void> {
    const turn = this.#turn;
    if (!this.#request) throw new Problem('invalid_request', 'Audio came before any "speech.context".');
    if (turn && requestId === this.#requestId) {
      if (!turn.isOver) this.#keepOpen();
      return bytes.length ? turn.write(bytes) : turn.endAudio();
    }
    // A turn's first message alone has a type. Any other is late for the turn before.
    if (turn && !contentType) return;
    turn?.endAudio();
    this.#requestId = requestId;
    this.#turn = new Turn(this.#c, {
      request: this.#request,
      header: bytes,
      send: (path, body) => this.#socket.send(writeMessage(path, requestId, body)),
      inTurn: (step) => this.#socket.inTurn(step),
    });
  }

  onProblem(problem: Problem): void {
    this.#turn?.drop(problem);
    cancel(this.#socket, problem);
  }

  onClose(): void {
    this.#turn?.drop();
    this.#slot.release();
    clearTimeout(this.#idle);
  }
}

/** The JavaScript SDK puts its headers in the query, since a browser can send none. */
function credentialInQuery(c: Context<Api>): string | undefined {
  const token = c.req.query('Authorization')?.replace(/^Bearer +/i, '');
  return token || c.req.query('Ocp-Apim-Subscription-Key')?.trim() || undefined;
}

/** It is refused at its first message, since the JavaScript SDK may miss a close that comes sooner. */
function refuse(c: Context<Api>, problem: Problem): Response {
  c.set('logged', { code: problem.code });
  return serveSocket(c, (socket) => {
    const close = (): void => cancel(socket, problem);
    return { onMessage: close, onProblem: close, onClose() {} };
  });
}

async function recognise(c: Context<Api>): Promise<Response> {
  requireUpgrade(c);
  c.set('credential', credentialInQuery(c));
  try {
    await admit(c, AZURE_ROLES);
    const slot = new Admission(openSockets, ownerOf(c.var.caller));
    if (!slot.tryToHold(1)) throw new Problem('busy', 'The service has too many sockets open. Try again.');
    return serveSocket(c, (socket) => new SpeechProtocol(c, socket, slot));
  } catch (error) {
    // The native SDKs show a refused handshake's status and body. The JavaScript one can see neither.
    if (!c.var.credential) throw error;
    return refuse(c, reported(error));
  }
}

function refuseOtherService(c: Context<Api>): Response {
  return refuse(c, new Problem('invalid_request', 'Only recognition with pronunciation assessment is served.'));
}

export const speechSdk = new Hono<Api>()
  .on('GET', [RECOGNITION, `/stt${RECOGNITION}`], recognise)
  .on('GET', ['/speech/universal/v2', '/stt/speech/universal/v2'], recognise)
  .on('GET', OTHER_SERVICES, refuseOtherService);
