// How a recording gets from its upload into its object's storage. The two may run in different isolates, so the object
// leases its own memory, and takes a long recording a row at a time.

import type { Chunks } from '../../engine/audio/chunks.ts';
import { MIB } from '../../shared/limits.ts';
import { Admission } from '../isolate/admission.ts';
import type { Owner } from '../isolate/budget.ts';
import { handOverSlots } from '../isolate/memory.ts';
import { giveWay } from '../isolate/turns.ts';
import { LONGEST_HAND_OVER_MS } from './state.ts';
import { type Changes, NO_ARTIFACTS, type Store } from './store.ts';

/** Up to half a minute of samples go inside the call, which saves a sentence the round trips of a stream. */
const MOST_INLINE_BYTES = MIB;

type Payload = Uint8Array | { size: number; stream: ReadableStream<Uint8Array> };

export interface Payloads {
  /** Packed. */
  submission: Payload;
  /** The file as it was sent, if that is to be kept. */
  audio?: Payload;
}

/** `seconds` is the recording's length. Without pauses, the call would copy all of a stream in one turn of the thread. */
export function payloadOf(file: Chunks, seconds = 0): Payload {
  if (file.size > MOST_INLINE_BYTES) return { size: file.size, stream: file.stream(() => giveWay(seconds)) };
  const bytes = new Uint8Array(file.size);
  file.read(bytes, 0);
  return bytes;
}

/** Whether it is all here, and so can be stored in one commit with the state. */
export function isInline({ submission, audio = submission }: Payloads): boolean {
  return submission instanceof Uint8Array && audio instanceof Uint8Array;
}

/**
 * Stores the payloads that come as streams. Throws a `busy` Problem if no memory could be leased. The caller removes
 * what was stored before a failure.
 */
export async function receiveStreams(store: Store, owner: Owner, payloads: Payloads): Promise<void> {
  const slot = new Admission(handOverSlots, owner);
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), LONGEST_HAND_OVER_MS / 2);
  try {
    for (const name of ['submission', 'audio'] as const) {
      const payload = payloads[name];
      if (!payload || payload instanceof Uint8Array) continue;
      await slot.hold(1);
      const size = await store.long.writeStream(name, payload.stream, deadline.signal);
      if (size !== payload.size) throw new Error(`The hand-over ended after ${size} of ${payload.size} bytes.`);
    }
  } finally {
    clearTimeout(timer);
    slot.release();
  }
}

/** Stores the audio if it came inside the call, and gives the changes that go with the new state. */
export function receiveInline(store: Store, { submission, audio = new Uint8Array() }: Payloads): Changes {
  if (audio instanceof Uint8Array) store.long.write('audio', audio);
  return { ...NO_ARTIFACTS, submission: submission instanceof Uint8Array ? submission : undefined };
}
