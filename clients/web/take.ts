// One recording on its way to the service: from the microphone, from a file, or for a second time.

import type { Span } from '../../shared/assessment.ts';
import type { Fields } from '../../shared/requests.ts';
import { type Assessment, listen, type Phonemark } from '../library/index.ts';
import { codeOf } from './messages.ts';

/** Sent again with the same fields and key, it counts as one try. */
export interface Take {
  fields: Fields;
  key: string;
  /** There once the recording is whole. */
  audio?: Blob;
}

/** The service, and what to tell the reader on the way. */
export interface Journey {
  service: Phonemark;
  signal: AbortSignal;
  onStarting(): void;
  onRecording(stop: () => void): void;
  onLevel(peak: number, seconds: number): void;
  onProgress(read: Span[]): void;
  /** The socket has failed, so no more words will light up, and the reader must press Stop. */
  onInterrupted(): void;
  onSending(): void;
}

export type Source = (take: Take, journey: Journey) => Promise<Assessment>;

/** A refusal at the start leaves less than this, which is not worth keeping. */
const SHORTEST_SECONDS = 1;

export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

export function fromFile(audio: Blob): Source {
  return async (take, { service, signal, onSending }) => {
    take.audio = audio;
    onSending();
    try {
      return await service.assess({ ...take.fields, audio }, { signal, idempotencyKey: take.key });
    } catch (error) {
      if (codeOf(error) === 'idempotency_mismatch') take.key = newKey();
      throw error;
    }
  };
}

export function fromEarlier({ audio, fields, key }: Take): Source {
  return (take, journey) => {
    if (JSON.stringify(take.fields) === JSON.stringify(fields)) take.key = key;
    return fromFile(audio!)(take, journey);
  };
}

export async function fromMicrophone(take: Take, journey: Journey): Promise<Assessment> {
  const { service, signal, onInterrupted } = journey;
  let recorded = 0;
  journey.onStarting();
  const microphone = await listen(
    service,
    {
      ...take.fields,
      idempotencyKey: take.key,
      autoEnd: true,
      onInterrupted,
      onProgress: ({ words }) => journey.onProgress(words.map(({ span }) => span)),
      onLevel(peak, seconds) {
        recorded = seconds;
        journey.onLevel(peak, seconds);
      },
    },
    { signal, workletUrl: '/microphone.js' },
  );
  journey.onRecording(microphone.stop);
  await microphone.stopped;
  signal.throwIfAborted();
  take.audio = microphone.recording();
  journey.onSending();
  return microphone.result.catch((error) => {
    if (recorded < SHORTEST_SECONDS) take.audio = undefined;
    throw error;
  });
}
