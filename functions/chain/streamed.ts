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
import { ABANDONED_MS, isStreaming, type State, type Streamed } from './state.ts';
import type { Changes, Store } from './store.ts';

export interface StreamEnd {
  /** It did not reach its end. */
  isCut: boolean;
  /** Where the stream did the align stage itself: the recording's length, and that stage's `Result`, packed. */
  aligned?: { seconds: number; result: Uint8Array };
}

/** `gone`: it was erased. `closed`: its object had given it up. */
export type Appended = 'stored' | 'gone' | 'closed';

function refusalOf(state?: State): Appended {
  return state?.facts ? 'closed' : 'gone';
}

/** Stores the piece. The caller saves the stream's new count with it. */
function withPiece(store: Store, stream: Streamed, piece: Uint8Array): Streamed {
  if (!piece.length) return stream;
  store.long.writeRow('audio', stream.rows, piece);
  return { ...stream, rows: stream.rows + 1, bytes: stream.bytes + piece.length };
}

export function appendAudio(store: Store, piece: Uint8Array): Appended {
  const { state } = store;
  if (!isStreaming(state)) return refusalOf(state);
  store.save({ ...state, stream: { ...withPiece(store, state.stream, piece), openUntil: Date.now() + ABANDONED_MS } });
  return 'stored';
}

function* storedPieces({ long }: Store): Generator<Uint8Array> {
  for (let index = 1, row = long.row('audio', index); row; row = long.row('audio', ++index)) yield row;
}

function* wholeFile(store: Store, header: Uint8Array, last: Uint8Array): Generator<Uint8Array> {
  yield header;
  yield* storedPieces(store);
  yield last;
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

interface Closing extends StreamEnd {
  /** The last piece of audio. */
  last: Uint8Array;
  save: (state: State, changes: Changes) => void;
}

/** Makes it an assessment like any other that waits for its stages, in one commit with what `save` writes. */
export async function closeStream(store: Store, { last, isCut, aligned, save }: Closing): Promise<Appended> {
  const open = store.state;
  if (!isStreaming(open)) return refusalOf(open);
  const { sampleRate } = open.stream;
  const bytes = open.stream.bytes + last.length;
  const header = wavHeader(sampleRate, bytes);
  const hash = await sha256(wholeFile(store, header, last));
  const { state } = store;
  if (!isStreaming(state) || state.stream.bytes !== open.stream.bytes) return refusalOf(state);
  const { facts, attempt } = state;
  const stream = withPiece(store, state.stream, last);
  if (state.audioUntil) store.long.writeRow('audio', 0, header);
  const seconds = aligned?.seconds ?? bytes / 2 / sampleRate;
  const closed = {
    ...begunAgain(state, Date.now()),
    facts: { ...facts, audio: { ...facts.audio, durationSeconds: round(seconds, 3), sha256: hash } },
    attempt: { ...attempt, memoryBytes: attempt.memoryBytes + workBytes(seconds) - workBytes(0) },
    stream: { ...stream, openUntil: undefined, isCut },
  };
  save(closed, { result: aligned?.result });
  return 'stored';
}

/** The recording at 16 kHz, for the align stage. This also notes its exact length, and how a cut one begins. */
export async function readStreamed(store: Store): Promise<Int16Array> {
  const { sampleRate, bytes, isCut } = store.state!.stream!;
  const resampler = await engine.resampler(sampleRate);
  const pieces: Int16Array[] = [];
  for (const row of storedPieces(store)) {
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
