// Reads a request's body within limits on its size, its speed and the isolate's memory.

import { MIB } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import { sleep } from '../../shared/sleep.ts';
import { type Admission, noMemory } from '../isolate/admission.ts';

/** What a request holds beside its body, such as its prompt's readings. */
export const REQUEST_BYTES = 100_000;
/** Leased at first for a body of unknown length, so that a crowd of them queues instead of growing all at once. */
const USUAL_BYTES = MIB / 2;
/** After this a body leases only what has arrived, so that a slow network keeps no one else out. */
const RESERVED_MS = 2000;
const WATCH_MS = 250;
/** A fast sender always has bytes ready, so its reads would never let another request have the thread. */
const BYTES_A_TURN = MIB / 4;

/** A body makes progress each time that this much more has arrived. */
const PROGRESS_BYTES = 4096;
/** Without progress for the first it may be evicted, and after the second it is refused. */
const STALLED_MS = 5000;
const LONGEST_STALL_MS = 30_000;
const LONGEST_UPLOAD_MS = 15 * 60_000;

export interface BodyOptions {
  /** On the budget for bodies. The caller releases it when it has finished with what was read. */
  admission: Admission;
  mostBytes: number;
  tooLarge: () => Problem;
  /** How many times its own size the body takes once it is parsed. By default 1. */
  copies?: number;
}

function clientClosed(): Problem {
  return new Problem('client_closed', 'The connection was closed before the whole body had arrived.');
}

function timedOut(cause: string): Problem {
  return new Problem('upload_timeout', `${cause}. Nothing was stored; send it again.`);
}

/** Lets `read` have the body, as fast as memory can be leased for it. */
export async function readBody<T>(
  request: Request,
  { admission, mostBytes, tooLarge, copies = 1 }: BodyOptions,
  read: (body: ReadableStream<Uint8Array>) => Promise<T>,
): Promise<T> {
  const declared = Number(request.headers.get('Content-Length'));
  if (declared > mostBytes) throw tooLarge();
  let reserved = request.body ? copies * (declared || Math.min(USUAL_BYTES, mostBytes)) : 0;
  let received = 0;
  const lease = (): Promise<void> | undefined => admission.hold(REQUEST_BYTES + Math.max(reserved, received));
  await lease();

  const began = Date.now();
  let progress = { bytes: 0, at: began };
  let failure: Problem | undefined;
  const reader = (request.body ?? new Blob([]).stream()).getReader();
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    const { done, value } = await reader.read().catch(() => Promise.reject(clientClosed()));
    if (failure) return;
    if (done) return controller.close();
    received += value.length;
    if (received > mostBytes) throw tooLarge();
    if (received >= progress.bytes + PROGRESS_BYTES) progress = { bytes: received, at: Date.now() };
    if (received % BYTES_A_TURN < value.length) await sleep(1);
    if (!failure) await lease();
    controller.enqueue(value);
  };

  const findFailure = (now: number): Problem | undefined => {
    if (now - progress.at > LONGEST_STALL_MS)
      return timedOut(`The upload brought less than ${PROGRESS_BYTES / 1024} KiB in ${LONGEST_STALL_MS / 1000} s`);
    if (now - began > LONGEST_UPLOAD_MS) return timedOut(`The upload took over ${LONGEST_UPLOAD_MS / 60_000} minutes`);
    return admission.lease.upload === 'evicted' ? noMemory() : undefined;
  };
  let watchdog: ReturnType<typeof setInterval> | null = null;
  const start = (controller: ReadableStreamDefaultController<Uint8Array>): void => {
    watchdog = setInterval(() => {
      const now = Date.now();
      failure ??= findFailure(now);
      if (failure) return controller.error(failure);
      if (now - began < RESERVED_MS) return;
      reserved = 0;
      admission.tryToHold(REQUEST_BYTES + received);
      admission.lease.upload = now - progress.at > STALLED_MS ? 'stalled' : 'slow';
    }, WATCH_MS);
  };

  try {
    return await read(new ReadableStream({ start, pull }, { highWaterMark: 0 }));
  } finally {
    clearInterval(watchdog);
    admission.lease.upload = undefined;
    // A lock cannot be released while a read is waiting.
    if (failure) reader.cancel().catch(() => {});
    else reader.releaseLock();
  }
}

export async function readText(body: ReadableStream<Uint8Array>): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const piece of body) text += decoder.decode(piece, { stream: true });
  return text + decoder.decode();
}
