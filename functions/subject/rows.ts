// What a subject's object stores. docs/architecture.md describes the format.

import type { Pronunciations } from '../../shared/pronunciations.ts';
import type { FiledTally } from '../chain/tally.ts';

/**
 * Rows are kept this much longer than seems needed. An assessment can outlive its retention by its time in the queue,
 * a day of webhook retries and a day of waiting to be fetched; and a token lasts up to a day.
 */
const MARGIN_MS = 3 * 86_400_000;

/** The part of a token's grant that is not in the token, which must fit in a link and must not show an exam's texts. */
export interface KeptGrant {
  text?: string;
  /** Each with its `promptDigest`. */
  texts?: { prompt: string; text: string }[];
  choices?: string[];
  pronunciations?: Pronunciations;
}

interface Contents extends KeptGrant {
  /** Under `token/`: the assessments that have used the attempts. */
  ids?: string[];
  /** Under `assessment/`, once it has ended. */
  tally?: FiledTally;
}

export interface Row extends Contents {
  format: 1;
  addedAt: number;
  keptUntil: number;
}

type Kind = 'assessment' | 'token' | 'prompt';
export type RowKey = `${Kind}/${string}` | 'erasure';

export class Rows {
  readonly #storage: DurableObjectStorage;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
  }

  get(key: RowKey): Row | undefined {
    return this.#storage.kv.get<Row>(key);
  }

  /** Each row of one kind, with the rest of its key. They are read one at a time. */
  *list(kind: Kind): Generator<[id: string, row: Row]> {
    for (const [key, row] of this.#storage.kv.list<Row>({ prefix: `${kind}/` }))
      yield [key.slice(kind.length + 1), row];
  }

  async put(key: RowKey, contents: Contents = {}, keepMs = 0): Promise<void> {
    const storage = this.#storage;
    const row: Row = { format: 1, addedAt: Date.now(), keptUntil: Date.now() + keepMs + MARGIN_MS, ...contents };
    storage.kv.put(key, row);
    if (row.keptUntil < ((await storage.getAlarm()) ?? Infinity)) await storage.setAlarm(row.keptUntil);
  }

  /** A row that has been deleted stays so. */
  update(key: RowKey, contents: Contents): void {
    const row = this.get(key);
    if (row) this.#storage.kv.put(key, { ...row, ...contents });
  }

  delete(key: RowKey): void {
    this.#storage.kv.delete(key);
  }

  /** Deletes the rows that have expired, and sets the alarm to do so again, at most once in MARGIN_MS. */
  prune(): Promise<void> {
    const storage = this.#storage;
    const expired: string[] = [];
    let next = Infinity;
    for (const [key, { keptUntil }] of storage.kv.list<Row>()) {
      if (keptUntil <= Date.now()) expired.push(key);
      else next = Math.min(next, keptUntil);
    }
    for (const key of expired) storage.kv.delete(key);
    return next === Infinity ? storage.deleteAll() : storage.setAlarm(Math.max(next, Date.now() + MARGIN_MS));
  }
}
