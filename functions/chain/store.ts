// What one assessment keeps in its object's SQLite storage. docs/architecture.md describes the format.

import type { Alignment, Classification, Submission } from '../../engine/artifacts.ts';
import { pack, unpack } from '../../engine/packing.ts';
import type { Judgement } from '../../shared/assessment.ts';
import { type Facts, FORMAT, type State } from './state.ts';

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

interface Format1 extends Pick<State, 'tenant' | 'createdAt' | 'expiresAt'>, Facts {
  format: 1;
  progress: object | null;
}

export class Store {
  readonly #kv: SyncKvStorage;

  constructor(storage: DurableObjectStorage) {
    this.#kv = storage.kv;
  }

  get state(): State | undefined {
    const state = this.#kv.get<State | Format1>('state');
    if (state?.format === 1) return this.#migrate(state);
    const format: number = state?.format ?? FORMAT;
    if (format !== FORMAT) throw new Error(`This release cannot open stored format ${format}.`);
    return state;
  }

  set state(state: State) {
    this.#kv.put('state', state);
  }

  /** One that had not ended starts again from its submission. One that had is older than the ledger, and stays out of it. */
  #migrate({ tenant, createdAt, expiresAt, text, audio, progress }: Format1): State {
    const artifact = this.#read<Judgement>('judgement');
    if (artifact) this.write('result', { next: null, artifact });
    for (const name of ['alignment', 'classification', 'judgement']) this.#trim(name, 0);
    const attempt = progress && { started: false, runsAlone: 0, stage: 'align' as const };
    this.state = {
      format: FORMAT,
      tenant,
      createdAt,
      expiresAt,
      facts: { text, audio },
      attempt,
      billableSeconds: 0,
      duties: {},
    };
    return this.state;
  }

  /** An artifact's rows are `name/0`, `name/1` and so on. They are counted first, so that none need be held. */
  #read<T>(name: string): T | undefined {
    const row = (index: number): Uint8Array | undefined => this.#kv.get(`${name}/${index}`);
    let [count, last] = [0, row(0)];
    if (!last) return undefined;
    for (let next = row(++count); next; next = row(++count)) last = next;
    if (count === 1) return unpack(last);
    const whole = new Uint8Array((count - 1) * ROW_BYTES + last.length);
    for (let index = 0; index < count; index++) whole.set(row(index)!, index * ROW_BYTES);
    return unpack(whole);
  }

  #trim(name: string, rows: number): void {
    for (let row = rows; this.#kv.delete(`${name}/${row}`); row++);
  }

  read<Name extends keyof Artifacts>(name: Name): Artifacts[Name] | undefined {
    return this.#read(name);
  }

  write<Name extends keyof Artifacts>(name: Name, artifact: Artifacts[Name]): void {
    const whole = pack(artifact);
    const rows = Math.ceil(whole.length / ROW_BYTES);
    for (let row = 0; row < rows; row++)
      this.#kv.put(`${name}/${row}`, whole.slice(row * ROW_BYTES, (row + 1) * ROW_BYTES));
    this.#trim(name, rows);
  }

  remove(...names: (keyof Artifacts | 'audio')[]): void {
    for (const name of names) this.#trim(name, 0);
  }

  /** The recording as it was sent, a row at a time. */
  async writeAudio(stream: ReadableStream<Uint8Array>): Promise<void> {
    const buffer = new Uint8Array(ROW_BYTES);
    let [rows, filled] = [0, 0];
    for await (let piece of stream) {
      while (piece.length) {
        const count = Math.min(piece.length, ROW_BYTES - filled);
        buffer.set(piece.subarray(0, count), filled);
        [piece, filled] = [piece.subarray(count), (filled + count) % ROW_BYTES];
        if (!filled) this.#kv.put(`audio/${rows++}`, buffer);
      }
    }
    if (filled) this.#kv.put(`audio/${rows++}`, buffer.slice(0, filled));
    this.#trim('audio', rows);
  }

  audioRow(row: number): Uint8Array | undefined {
    return this.#kv.get(`audio/${row}`);
  }
}
