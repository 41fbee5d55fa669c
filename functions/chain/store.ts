// What one assessment keeps in its object's SQLite storage. docs/architecture.md describes the format.

import type { Alignment, Classification, Submission } from '../../engine/artifacts.ts';
import { pack, unpack } from '../../engine/packing.ts';
import type { Judgement } from '../../shared/assessment.ts';
import { type Format1, type Format2, fromFormat1, fromFormat2 } from './formats.ts';
import { FORMAT, type State } from './state.ts';

/** A row holds 2 MB at most. */
const ROW_BYTES = 1_900_000;

/** The last stage's result. Each takes the place of the one before, since rows written cost more than CPU. */
export type Result =
  | { next: 'classify'; artifact: Alignment }
  | { next: 'aggregate'; artifact: Classification }
  | { next: null; artifact: Judgement };

interface Artifacts {
  submission: Submission;
  result: Result;
}

type Name = keyof Artifacts | 'audio';

export class Store {
  readonly #kv: SyncKvStorage;

  constructor(storage: DurableObjectStorage) {
    this.#kv = storage.kv;
  }

  get state(): State | undefined {
    const state = this.#kv.get<State | Format2 | Format1>('state');
    if (state?.format === 1) return this.#rewriteFormat1(state);
    if (state?.format === 2) return fromFormat2(state);
    const format: number = state?.format ?? FORMAT;
    if (format !== FORMAT) throw new Error(`This release cannot open stored format ${format}.`);
    return state;
  }

  set state(state: State) {
    this.#kv.put('state', state);
  }

  /** Format 1 kept each stage's artifact under its own name. */
  #rewriteFormat1(state: Format1): State {
    const artifact = this.#read<Judgement>('judgement');
    if (artifact) this.write('result', { next: null, artifact });
    for (const name of ['alignment', 'classification', 'judgement']) this.#trim(name, 0);
    this.state = fromFormat2(fromFormat1(state));
    return this.state;
  }

  /** An artifact's rows are `name/0`, `name/1` and so on. They are counted first, so that only one is in memory beside the whole. */
  #read<T>(name: string): T | undefined {
    const row = (index: number): Uint8Array | undefined => this.#kv.get(`${name}/${index}`);
    let count = 0;
    let last = row(0);
    if (!last) return undefined;
    for (let next = row(++count); next; next = row(++count)) last = next;
    if (count === 1) return unpack(last);
    const whole = new Uint8Array((count - 1) * ROW_BYTES + last.length);
    for (let index = 0; index < count; index++) whole.set(row(index)!, index * ROW_BYTES);
    return unpack(whole);
  }

  /** Deletes all but the first `rows`. */
  #trim(name: string, rows: number): void {
    for (let row = rows; this.#kv.delete(`${name}/${row}`); row++);
  }

  read<Kind extends keyof Artifacts>(name: Kind): Artifacts[Kind] | undefined {
    return this.#read(name);
  }

  write<Kind extends keyof Artifacts>(name: Kind, artifact: Artifacts[Kind]): void {
    this.writeBytes(name, pack(artifact));
  }

  writeBytes(name: Name, whole: Uint8Array): void {
    const rows = Math.ceil(whole.length / ROW_BYTES);
    for (let row = 0; row < rows; row++)
      this.#kv.put(`${name}/${row}`, whole.slice(row * ROW_BYTES, (row + 1) * ROW_BYTES));
    this.#trim(name, rows);
  }

  /** Holds one row in memory at a time. It returns the number of bytes. */
  async writeStream(name: Name, stream: ReadableStream<Uint8Array>, signal?: AbortSignal): Promise<number> {
    const buffer = new Uint8Array(ROW_BYTES);
    let rows = 0;
    let size = 0;
    const write = (piece: Uint8Array): void => {
      for (let at = 0; at < piece.length; ) {
        const filled = size % ROW_BYTES;
        const count = Math.min(piece.length - at, ROW_BYTES - filled);
        buffer.set(piece.subarray(at, at + count), filled);
        at += count;
        size += count;
        if (size % ROW_BYTES === 0) this.#kv.put(`${name}/${rows++}`, buffer);
      }
    };
    await stream.pipeTo(new WritableStream({ write }), { signal });
    if (size % ROW_BYTES) this.#kv.put(`${name}/${rows++}`, buffer.slice(0, size % ROW_BYTES));
    this.#trim(name, rows);
    return size;
  }

  remove(...names: Name[]): void {
    for (const name of names) this.#trim(name, 0);
  }

  /** A stream's rows may have any size under the limit. */
  writeAudioRow(row: number, bytes: Uint8Array): void {
    this.#kv.put(`audio/${row}`, bytes);
  }

  audioRow(row: number): Uint8Array | undefined {
    return this.#kv.get(`audio/${row}`);
  }
}
