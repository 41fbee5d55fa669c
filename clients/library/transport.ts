// Requests with timeouts, cancellation and retries. It uses only what browsers, Node and React Native all have.

import type { ProblemBody } from '../../shared/problem.ts';
import { PhonemarkError } from './error.ts';

/** What `stream` needs of a WebSocket. Those of browsers, Node, React Native and the package `ws` all have it. */
export type SocketClass = new (
  url: string,
) => {
  send(data: string | Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  addEventListener(type: 'open' | 'close' | 'error', listener: () => void): void;
};

export interface Options {
  url: string;
  /** A tenant's key. For servers alone: never put one in an app or a page. */
  key?: string;
  /** An app's token, or a function that gives a valid one. It is asked before each try. */
  token?: string | (() => string | Promise<string>);
  /** For each try. Default: 120,000. */
  timeoutMs?: number;
  /** Default: 3. */
  retries?: number;
  fetch?: typeof fetch;
  /** For `stream`, in place of the global one. */
  WebSocket?: SocketClass;
}

export interface CallOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
}

export interface Call extends CallOptions {
  method: string;
  path: string;
  body?: FormData | object;
  headers?: Record<string, string>;
  /** Doing it twice would do no harm, so it is tried again even where it may have got through. */
  repeatable: boolean;
  blob?: boolean;
  /** No try goes on, and none is waited for, past this time. */
  deadline?: number;
}

/** A longer wait, as for a monthly cap, is the caller's to decide on. */
const LONGEST_WAIT_SECONDS = 60;

export function cancelled(signal: AbortSignal): unknown {
  return signal.reason ?? Object.assign(new Error('The call was cancelled.'), { name: 'AbortError' });
}

export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const finish = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', finish);
      if (signal?.aborted) reject(cancelled(signal));
      else resolve();
    };
    const timer = setTimeout(finish, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener('abort', finish);
  });
}

async function answerOf(response: Response, blob?: boolean): Promise<unknown> {
  const { ok, status, headers } = response;
  if (status === 204) return undefined;
  if (ok && blob) return response.blob();
  const type = headers.get('Content-Type') ?? '';
  if (ok && type.includes('json')) return response.json();
  const after = headers.get('Retry-After') ?? '';
  const retryAfterSeconds =
    (/^\d+$/.test(after) ? Number(after) : (Date.parse(after) - Date.now()) / 1000) || undefined;
  if (!type.includes('problem+json'))
    throw new PhonemarkError('bad_response', `The answer was ${status}, and not as Phonemark gives it.`, {
      status,
      retryAfterSeconds,
    });
  const problem = (await response.json()) as ProblemBody;
  throw new PhonemarkError(problem.code, problem.detail, { status, retryAfterSeconds, problem });
}

export async function credentialOf({ key, token }: Options): Promise<string | undefined> {
  return (key ?? (typeof token === 'function' ? await token() : token))?.trim();
}

async function sendOnce(options: Options, call: Call): Promise<unknown> {
  const { method, path, body, signal, deadline = Infinity } = call;
  const timeoutMs = Math.min(call.timeoutMs ?? options.timeoutMs ?? 120_000, Math.max(deadline - Date.now(), 0));
  const credential = await credentialOf(options);
  if (signal?.aborted) throw cancelled(signal);
  const isJson = body !== undefined && !(body instanceof FormData);
  const headers = {
    Authorization: `Bearer ${credential}`,
    ...(isJson && { 'Content-Type': 'application/json' }),
    ...call.headers,
  };
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener('abort', abort);
  try {
    const init = {
      method,
      headers,
      body: isJson ? JSON.stringify(body) : body,
      signal: controller.signal,
      redirect: 'manual' as const,
    };
    return await answerOf(await (options.fetch ?? fetch)(options.url.replace(/\/+$/, '') + path, init), call.blob);
  } catch (cause) {
    if (signal?.aborted) throw cancelled(signal);
    if (cause instanceof PhonemarkError) throw cause;
    if (controller.signal.aborted) throw new PhonemarkError('timeout', `There was no answer within ${timeoutMs} ms.`);
    const { message } = ((cause as Error).cause ?? cause) as Error;
    throw new PhonemarkError('network', `Cannot reach ${options.url}: ${message}.`, { cause });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

function mayPass({ code, status, retryAfterSeconds = 0 }: PhonemarkError, repeatable: boolean): boolean {
  if (retryAfterSeconds > LONGEST_WAIT_SECONDS || code === 'not_configured') return false;
  return status === 408 || status === 429 || (repeatable && (status === undefined || status >= 500));
}

export async function send<T>(options: Options, call: Call): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return (await sendOnce(options, call)) as T;
    } catch (error) {
      if (!(error instanceof PhonemarkError)) throw error;
      // An earlier try got through, and its answer was lost.
      if (tries && call.method === 'DELETE' && error.code === 'not_found') return undefined as T;
      // With some chance in it, so that an exam hall does not come back all at once.
      const waitMs = 1000 * (error.retryAfterSeconds ?? 0.5 * 2 ** tries) * (1 + Math.random() / 4);
      const spent = tries >= (options.retries ?? 3) || Date.now() + waitMs > (call.deadline ?? Infinity);
      if (spent || !mayPass(error, call.repeatable)) throw error;
      await pause(waitMs, call.signal);
    }
  }
}
