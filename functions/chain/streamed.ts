// A stream's audio in its assessment's object. The socket is held by a plain Worker, which stores what it has heard
// every few seconds, so the object is idle meanwhile. The rows are a WAV file: its header, then the pieces as they came.

import { unsettledSamples } from '../../engine/audio/resampler.ts';
import { concatenate, round } from '../../engine/numbers.ts';
import { SAMPLE_RATE } from '../../shared/limits.ts';
import { bytesOf, wavHeader } from '../../shared/pcm.ts';
import { engine } from '../engine.ts';
import { workBytes } from '../isolate/memory.ts';
import { giveWay } from '../isolate/turns.ts';
import { sha256 } from '../sha256.ts';
import { ABANDONED_MS, isStreaming, type State } from './state.ts';
import type { Changes, Store } from './store.ts';

export interface StreamEnd {
  /** It did not reach its end. */
  isCut: boolean;
  /** Where the stream did the align stage itself: the recording's length, and that stage's `Result`, packed. */
  aligned?: { seconds: number; result: Uint8Array };
}

/** `gone`: it was erased. `closed`: its object had given it up. */
export type Appended = 'stored' | 'gone' | 'closed';

export function appendAudio(store: Store, bytes: Uint8Array): Appended {
  const { state } = store;
  if (!isStreaming(state)) return state?.facts ? 'closed' : 'gone';
  const { stream } = state;
  const rows = stream.rows + Number(bytes.length > 0);
  if (bytes.length) store.long.writeRow('audio', stream.rows, bytes);
  store.save({
    ...state,
    stream: { ...stream, rows, bytes: stream.bytes + bytes.length, openUntil: Date.now() + ABANDONED_MS },
  });
  return 'stored';
}

function* audioRows(store: Store, first: number): Generator<Uint8Array> {
  for (let index = first, row = store.long.row('audio', index); row; row = store.long.row('audio', ++index)) yield row;
}

/** An upload's times count from the end of its body, and so do a stream's. */
function begunAgain(state: State, now: number): State {
  const later = now - Date.parse(state.createdAt);
  return {
    ...state,
    createdAt: new Date(now).toISOString(),
    expiresAt: new Date(Date.parse(state.expiresAt) + later).toISOString(),
    audioUntil: state.audioUntil && state.audioUntil + later,
  };
}

/** Makes it an assessment like any other that waits for its stages, and has `save` store that. */
export async function closeStream(
  store: Store,
  { isCut, aligned }: StreamEnd,
  save: (state: State, changes: Changes) => void,
): Promise<void> {
  const open = store.state;
  if (!isStreaming(open)) return;
  const { sampleRate, bytes } = open.stream;
  store.long.writeRow('audio', 0, wavHeader(sampleRate, bytes));
  const hash = await sha256(audioRows(store, 0));
  const { state } = store;
  if (!isStreaming(state) || state.stream.bytes !== bytes) return;
  const { facts, attempt, stream } = state;
  const seconds = aligned?.seconds ?? bytes / 2 / sampleRate;
  const closed = {
    ...begunAgain(state, Date.now()),
    facts: { ...facts, audio: { ...facts.audio, durationSeconds: round(seconds, 3), sha256: hash } },
    attempt: { ...attempt, memoryBytes: attempt.memoryBytes + workBytes(seconds) - workBytes(0) },
    stream: { ...stream, openUntil: undefined, isCut },
  };
  save(closed, { result: aligned?.result });
}

/** The recording at 16 kHz, for the align stage. This also notes its exact length, and how a cut one begins. */
export async function readStreamed(store: Store): Promise<Int16Array> {
  const { sampleRate, bytes, isCut } = store.state!.stream!;
  const resampler = await engine.resampler(sampleRate);
  const pieces: Int16Array[] = [];
  for (const row of audioRows(store, 1)) {
    pieces.push(resampler.push(new Int16Array(row.slice().buffer)));
    await giveWay(bytes / 2 / sampleRate);
  }
  const samples = concatenate([...pieces.splice(0), resampler.push(new Int16Array(), { isLast: true })]);
  const settled = samples.subarray(0, Math.max(samples.length - unsettledSamples(sampleRate), 0));
  const beginning = isCut ? { samples: settled.length, sha256: await sha256([bytesOf(settled)]) } : undefined;
  const { state } = store;
  if (state?.facts) {
    const audio = { ...state.facts.audio, durationSeconds: round(samples.length / SAMPLE_RATE, 3) };
    // Stored with the stage's result. Without that result, this is worked out again.
    store.remember({ ...state, facts: { ...state.facts, audio }, stream: { ...state.stream!, beginning } });
  }
  return samples;
}
