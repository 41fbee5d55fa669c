// How a recording gets from its upload into its object's storage. The two may run in different isolates, so the object
// leases its own memory, and takes a long recording a row at a time.

import type { Chunks } from '../../engine/audio/chunks.ts';
import { MIB } from '../../shared/limits.ts';
import { Admission } from '../isolate/admission.ts';
import type { Owner } from '../isolate/budget.ts';
import { handOverSlots } from '../isolate/memory.ts';
import { LONGEST_HAND_OVER_MS } from './state.ts';
import type { Store } from './store.ts';

/** Up to half a minute of samples go inside the call, which saves a sentence the round trips of a stream. */
const MOST_INLINE_BYTES = MIB;

type Payload = Uint8Array | { size: number; stream: ReadableStream<Uint8Array> };

export interface Payloads {
  /** Packed. */
  submission: Payload;
  /** The file as it was sent, if that is to be kept. */
  audio?: Payload;
}

export function payloadOf(file: Chunks): Payload {
  if (file.size > MOST_INLINE_BYTES) return { size: file.size, stream: file.stream() };
  const bytes = new Uint8Array(file.size);
  file.read(bytes, 0);
  return bytes;
}

/** Throws a `busy` Problem if no memory could be leased. The caller removes what was stored before a failure. */
export async function receive(store: Store, owner: Owner, payloads: Payloads): Promise<void> {
  const slot = new Admission(handOverSlots, owner);
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), LONGEST_HAND_OVER_MS / 2);
  try {
    for (const name of ['submission', 'audio'] as const) {
      const payload = payloads[name] ?? new Uint8Array();
      if (payload instanceof Uint8Array) {
        store.writeBytes(name, payload);
        continue;
      }
      await slot.hold(1);
      const size = await store.writeStream(name, payload.stream, deadline.signal);
      if (size !== payload.size) throw new Error(`The hand-over ended after ${size} of ${payload.size} bytes.`);
    }
  } finally {
    clearTimeout(timer);
    slot.release();
  }
}
