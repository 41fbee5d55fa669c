// What one assessment keeps in its object's SQLite storage. docs/architecture.md describes the format.
// Cloudflare bills each row that is written or deleted, whatever its size, so most of what fits shares the state's row.

import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Alignment, Classification, Submission } from '../../engine/artifacts.ts';
import { pack, unpack } from '../../engine/packing.ts';
import type { Judgement } from '../../shared/assessment.ts';
import { MIB } from '../../shared/limits.ts';
import { free } from '../isolate/free.ts';
import { type Format1, type Format2, type Format3, upgraded } from './formats.ts';
import { LongValues, tight } from './long-values.ts';
import type { State } from './state.ts';

/** The most of each that goes in the state's row. Together they leave enough for the largest state. */
const MOST_SHARED_BYTES = { submission: MIB, result: MIB / 4, judgement: MIB / 4 };

type Name = keyof typeof MOST_SHARED_BYTES;
type Shared = Partial<Record<Name, Uint8Array>>;
/** Each that is named is replaced by its bytes, or deleted by null. */
export type Changes = Partial<Record<Name, Uint8Array | null>>;

/** The last stage's result. Each takes the place of the one before. */
export type Result =
  | { next: 'classify'; artifact: Alignment }
  | { next: 'aggregate'; artifact: Classification }
  | { next: null; artifact: Judgement };

export const NO_ARTIFACTS: Changes = { submission: null, result: null, judgement: null };

/** It is kept for weeks, and so takes a tenth of the space. */
export function packJudgement(judgement: Judgement): Uint8Array {
  return deflateRawSync(JSON.stringify(judgement));
}

export class Store {
  /** The audio, and artifacts that are too large for the state's row. */
  readonly long: LongValues;
  readonly #storage: DurableObjectStorage;
  /** Without its row's artifacts: a thousand objects may be waiting in one isolate. */
  #state: State | undefined;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
    this.long = new LongValues(storage.kv);
  }

  get state(): State | undefined {
    this.#state ??= this.#open();
    return this.#state;
  }

  #open(): State | undefined {
    const row = this.#storage.kv.get<(State | Format3 | Format2 | Format1) & { artifacts?: Shared }>('state');
    if (!row) return undefined;
    const { artifacts, ...state } = row;
    if (state.format === 1) this.#rewriteFormat1(state);
    return upgraded(state);
  }

  /** Format 1 kept each stage's artifact under its own name, as MessagePack. */
  #rewriteFormat1(state: Format1): void {
    const packed = this.long.read('judgement');
    for (const name of ['alignment', 'classification', 'judgement']) this.long.remove(name);
    this.save(upgraded(state), { judgement: packed && packJudgement(unpack(packed)) });
  }

  #shared(): Shared {
    return this.#storage.kv.get<{ artifacts?: Shared }>('state')?.artifacts ?? {};
  }

  #read(name: Name): Uint8Array | undefined {
    return this.#shared()[name] ?? this.long.read(name);
  }

  submission(): Submission {
    const bytes = this.#read('submission')!;
    const submission = unpack<Submission>(bytes);
    free(bytes);
    return submission;
  }

  result(): Result | undefined {
    const bytes = this.#read('result');
    return bytes && unpack(bytes);
  }

  /** Of an assessment that has ended. Formats 2 and 3 kept it as the last stage's result. */
  judgement(): Judgement | undefined {
    const bytes = this.#read('judgement');
    if (!bytes) return this.result()?.artifact as Judgement | undefined;
    return JSON.parse(new TextDecoder().decode(inflateRawSync(bytes)));
  }

  /** Deletes the rows that the changes leave over, and gives those that are to be written. */
  #rowsFor(state: State, changes: Changes): [key: string, value: unknown][] {
    const keepsNone = Object.keys(MOST_SHARED_BYTES).every((name) => changes[name as Name] !== undefined);
    const artifacts = keepsNone ? {} : this.#shared();
    const rows: [string, unknown][] = [];
    for (const [name, bytes] of Object.entries(changes) as [Name, Uint8Array | null | undefined][]) {
      if (bytes === undefined) continue;
      const isShared = bytes !== null && bytes.length <= MOST_SHARED_BYTES[name];
      if (isShared) artifacts[name] = tight(bytes);
      else delete artifacts[name];
      if (bytes && !isShared) rows.push(...this.long.rowsFor(name, bytes));
      else this.long.remove(name);
    }
    this.#state = state;
    return [...rows, ['state', { ...state, artifacts }]];
  }

  /** All that is written before the next await is one commit, and nothing leaves the object until that is durable. */
  save(state: State, changes: Changes = {}): void {
    for (const [key, value] of this.#rowsFor(state, changes)) this.#storage.kv.put(key, value);
  }

  /** The next stage does not wait for this commit. If a crash loses it, the stage that made it runs again. */
  checkpoint(result: Result): Promise<void> {
    const [state, bytes] = [this.state!, pack(result)];
    // An upload's row has its samples, which would all be written again. A stream's state may have changed.
    const rows = state.stream ? this.#rowsFor(state, { result: bytes }) : this.long.rowsFor('result', bytes);
    return this.#storage.put(Object.fromEntries(rows), { allowUnconfirmed: true });
  }

  /** For a change that is safe to lose, and so not worth a row. It is written with the next one. */
  remember(state: State): void {
    this.#state = state;
  }

  /** The alarm too. */
  deleteAll(): Promise<void> {
    this.#state = undefined;
    return this.#storage.deleteAll();
  }
}
