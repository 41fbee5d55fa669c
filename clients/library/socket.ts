// One connection to GET /v1/stream. It reports what happens, and leaves the decisions to stream.ts.

import { stepSamples } from '../../shared/pcm.ts';
import type { ClientMessage, ServerMessage } from '../../shared/stream.ts';
import { credentialOf, type Options, type SocketClass } from './transport.ts';

/** The service answers `start`, each step of audio, and `end`. A socket that owes an answer this long is dead. */
const LONGEST_SILENCE_MS = 10_000;
/** After `end` the result may have to wait its turn. An upload then finds the same assessment. */
const LONGEST_END_MS = 30_000;
const ANSWERED_SECONDS = 1;
/** Some proxies and hosts take no larger message than a megabyte. */
const MOST_MESSAGE_BYTES = 65_536;

type Start = Omit<Extract<ClientMessage, { type: 'start' }>, 'type' | 'credential'> & { sampleRate: number };

export interface Listeners {
  onMessage(message: ServerMessage): void;
  /** It could not be opened, was closed, or has gone silent. Nothing is reported after this. */
  onFailure(): void;
}

export class StreamSocket {
  readonly #listeners: Listeners;
  readonly #bytesASecond: number;
  readonly #stepBytes: number;
  /** Less than a step. The service would not hear it yet, and each message costs it time. */
  #held = new Uint8Array();
  #socket: InstanceType<SocketClass> | undefined;
  /** Until the service is ready. */
  #waiting: (string | Uint8Array)[] | undefined = [];
  #unansweredBytes = 0;
  #watchdog: ReturnType<typeof setTimeout> | undefined;
  #hasEnded = false;
  #isClosed = false;

  constructor(options: Options, start: Start, listeners: Listeners) {
    this.#listeners = listeners;
    this.#bytesASecond = 2 * start.sampleRate;
    this.#stepBytes = 2 * stepSamples(start.sampleRate);
    this.#expectAnswer();
    this.#open(options, start).catch(() => this.#fail());
  }

  async #open(options: Options, start: Start): Promise<void> {
    const credential = await credentialOf(options);
    if (this.#isClosed) return;
    const base = new URL(`${options.url.replace(/\/+$/, '')}/v1/stream`, globalThis.location?.href).href;
    const socket: InstanceType<SocketClass> = new (options.WebSocket ?? WebSocket)(base.replace(/^http/, 'ws'));
    this.#socket = socket;
    socket.addEventListener('open', () => socket.send(JSON.stringify({ ...start, type: 'start', credential })));
    socket.addEventListener('message', ({ data }) => this.#receive(String(data)));
    socket.addEventListener('error', () => this.#fail());
    socket.addEventListener('close', () => this.#fail());
  }

  #receive(data: string): void {
    if (this.#isClosed) return;
    let message: ServerMessage;
    try {
      message = JSON.parse(data);
    } catch {
      this.#fail();
      return;
    }
    this.#unansweredBytes = 0;
    clearTimeout(this.#watchdog);
    this.#watchdog = undefined;
    if (this.#hasEnded) this.#expectAnswer();
    if (message.type === 'ready') {
      const waiting = this.#waiting ?? [];
      this.#waiting = undefined;
      for (const one of waiting) this.#send(one);
    }
    this.#listeners.onMessage(message);
  }

  #expectAnswer(): void {
    this.#watchdog ??= setTimeout(() => this.#fail(), this.#hasEnded ? LONGEST_END_MS : LONGEST_SILENCE_MS);
  }

  #send(data: string | Uint8Array): void {
    if (this.#isClosed) return;
    if (this.#waiting) this.#waiting.push(data);
    else this.#socket!.send(data as string | Uint8Array<ArrayBuffer>);
    this.#unansweredBytes += data.length;
    if (this.#hasEnded || this.#unansweredBytes > ANSWERED_SECONDS * this.#bytesASecond) this.#expectAnswer();
  }

  #sendAudio(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += MOST_MESSAGE_BYTES)
      this.#send(bytes.subarray(at, at + MOST_MESSAGE_BYTES));
  }

  write(bytes: Uint8Array): void {
    const all = new Uint8Array(this.#held.length + bytes.length);
    all.set(this.#held);
    all.set(bytes, this.#held.length);
    const whole = all.length - (all.length % this.#stepBytes);
    this.#held = all.slice(whole);
    this.#sendAudio(all.subarray(0, whole));
  }

  end(): void {
    this.#sendAudio(this.#held);
    this.#hasEnded = true;
    this.#send(JSON.stringify({ type: 'end' } satisfies ClientMessage));
  }

  #fail(): void {
    if (this.#isClosed) return;
    this.close();
    this.#listeners.onFailure();
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#watchdog);
    this.#socket?.close();
  }
}
