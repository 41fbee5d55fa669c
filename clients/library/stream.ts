// A stream keeps what it is given. So when its socket fails, it goes on taking samples and uploads them at the end,
// under the same idempotency key: the service then has one assessment, of the whole recording.

import type { Assessment } from '../../shared/assessment.ts';
import { SAMPLE_RATE } from '../../shared/limits.ts';
import { bytesOf, requireSamples, wavHeader } from '../../shared/pcm.ts';
import type { ProblemCode } from '../../shared/problem.ts';
import type { Progress, ServerMessage, StreamFields } from '../../shared/stream.ts';
import { PhonemarkError } from './error.ts';
import type { Phonemark } from './index.ts';
import { StreamSocket } from './socket.ts';
import { type CallOptions, cancelled, type Options } from './transport.ts';

export interface StreamRequest extends StreamFields {
  onProgress?: (progress: Progress) => void;
  /** The socket has failed, so there will be no more progress and no `autoEnd`. Go on writing, and call `end`. */
  onInterrupted?: () => void;
}

export interface Stream {
  /** Mono samples at the stream's rate. Those that come after its end are ignored. */
  write(samples: Int16Array): void;
  end(): Promise<Assessment>;
  /** What `end` gives. It also settles when `autoEnd` ends the stream, or the service refuses it. */
  readonly result: Promise<Assessment>;
  readonly idempotencyKey: string;
  /** All that was written, as WAV. After a failure, `assess` can send it with the same fields and key. */
  recording(): Blob;
}

/** An upload may yet pass: it waits its turn, asks for a new token, and finds what an earlier try left. */
const WORTH_UPLOADING: ProblemCode[] = [
  'busy',
  'idempotency_mismatch',
  'internal_error',
  'rate_limited',
  'upload_timeout',
];

export function openStream(
  client: Phonemark,
  { onProgress, onInterrupted, ...request }: StreamRequest & { idempotencyKey: string },
  options: Options & CallOptions,
): Stream {
  const { sampleRate = SAMPLE_RATE, autoEnd, idempotencyKey, ...given } = request;
  const fields = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)) as typeof given;
  const { signal, timeoutMs } = options;
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  let bytes = 0;
  let id: string | undefined;
  let hasEnded = false;
  let isInterrupted = false;
  let settle!: (outcome: Promise<Assessment>) => void;
  const result = new Promise<Assessment>((resolve) => {
    settle = resolve;
  });
  // A caller may look at it only in `end`.
  result.catch(() => {});

  const recording = (): Blob => new Blob([wavHeader(sampleRate, bytes), ...pieces], { type: 'audio/wav' });

  async function upload(): Promise<Assessment> {
    try {
      return await client.assess({ ...fields, audio: recording() }, { idempotencyKey, signal, timeoutMs });
    } catch (error) {
      // The stream's own result stands, as when `autoEnd` had ended it just as the socket failed.
      if (id && error instanceof PhonemarkError && error.code === 'idempotency_mismatch')
        return client.wait(id, { signal });
      throw error;
    }
  }

  function finish(outcome: Promise<Assessment>): void {
    hasEnded = true;
    socket.close();
    signal?.removeEventListener('abort', abort);
    settle(outcome);
  }

  function abort(): void {
    finish(Promise.reject(cancelled(signal!)));
  }

  function onFailure(): void {
    isInterrupted = true;
    socket.close();
    if (hasEnded) finish(upload());
    else onInterrupted?.();
  }

  function onMessage(message: ServerMessage): void {
    if (message.type === 'ready') id = message.id;
    if (message.type === 'assessment') finish(Promise.resolve(message.assessment));
    if (message.type === 'progress') {
      const { type: _, ...progress } = message;
      onProgress?.(progress);
    }
    if (message.type !== 'problem') return;
    const { problem, retryAfterSeconds } = message;
    const canRenew = problem.code === 'token_expired' && typeof options.token === 'function';
    const more = { status: problem.status, retryAfterSeconds, problem };
    if (canRenew || WORTH_UPLOADING.includes(problem.code)) onFailure();
    else finish(Promise.reject(new PhonemarkError(problem.code, problem.detail, more)));
  }

  const socket = new StreamSocket(
    options,
    { ...fields, sampleRate, autoEnd, idempotencyKey },
    { onMessage, onFailure },
  );
  if (signal?.aborted) abort();
  else signal?.addEventListener('abort', abort);

  return {
    result,
    idempotencyKey,
    recording,
    write(samples) {
      requireSamples(samples);
      if (hasEnded) return;
      // A copy, because recorders fill one buffer again and again.
      const piece = bytesOf(samples).slice();
      pieces.push(piece);
      bytes += piece.length;
      socket.write(piece);
    },
    end() {
      if (hasEnded) return result;
      hasEnded = true;
      if (isInterrupted) finish(upload());
      else socket.end();
      return result;
    },
  };
}
