import { DurableObject } from 'cloudflare:workers';
import type { Grant } from '../../shared/accounts.ts';
import type { AssessmentChain } from './index.ts';
import { LONGEST_HAND_OVER_MS, type Reader } from './state.ts';

/**
 * Rows are kept this much longer than seems needed. An assessment can outlive its retention by its time in the queue,
 * a day of webhook retries and a day of waiting to be fetched; and a token lasts up to a day.
 */
const MARGIN_MS = 3 * 86_400_000;
const ERASED_AT_ONCE = 20;

/** Under the key `assessment/ID`, `token/ID`, `prompt/ID` (a token's) or `erasure`. */
interface Row {
  format: 1;
  addedAt: number;
  keptUntil: number;
  /** Under `token/`: the assessments that have used its attempts. */
  ids?: string[];
  /** Under `prompt/`. It is kept here because a token must fit in a link, and must not show an exam's text. */
  text?: string;
}

/** What the subject's object knows of a token that is still good. */
export interface TokenRecord {
  /** The prompt that it was made for. */
  text?: string;
  /** Once it has no attempts left: the assessments that used them. */
  spentOn?: string[];
}

interface NewEntry {
  id: string;
  retainSeconds: number;
  /** When its upload began. */
  startedAt: number;
  grant?: Grant;
}

/**
 * One person's tokens and assessments, the latter by id alone. Each is entered here before it is stored, so that
 * erasure finds those in flight too, and a token's attempts are counted exactly.
 */
export class SubjectIndex extends DurableObject<Cloudflare.Env> {
  #row(key: string): Row | undefined {
    return this.ctx.storage.kv.get<Row>(key);
  }

  async #put(key: string, keepMs: number, more?: Pick<Row, 'ids' | 'text'>): Promise<void> {
    const { storage } = this.ctx;
    const row: Row = { format: 1, addedAt: Date.now(), keptUntil: Date.now() + keepMs + MARGIN_MS, ...more };
    storage.kv.put(key, row);
    if (row.keptUntil < ((await storage.getAlarm()) ?? Infinity)) await storage.setAlarm(row.keptUntil);
  }

  #wasErasedSince(time: number): boolean {
    return time < (this.#row('erasure')?.addedAt ?? 0);
  }

  keepPrompt(tokenId: string, text: string): Promise<void> {
    return this.#put(`prompt/${tokenId}`, 0, { text });
  }

  /** Null if the subject has been erased since the token was made. */
  readToken({ id, issuedAt = 0, maxAssessments = Infinity }: Grant): TokenRecord | null {
    if (this.#wasErasedSince(issuedAt)) return null;
    const ids = this.#row(`token/${id}`)?.ids ?? [];
    return { text: this.#row(`prompt/${id}`)?.text, spentOn: ids.length >= maxAssessments ? ids : undefined };
  }

  /** Entering an id again is no new attempt. */
  async enter({ id, retainSeconds, startedAt, grant }: NewEntry): Promise<'entered' | 'erased' | 'no_attempts'> {
    if (this.#wasErasedSince(startedAt)) return 'erased';
    if (grant?.maxAssessments) {
      const ids = [...new Set([...(this.#row(`token/${grant.id}`)?.ids ?? []), id])];
      if (ids.length > grant.maxAssessments) return 'no_attempts';
      await this.#put(`token/${grant.id}`, 0, { ids });
    }
    // Twice the retention, because it begins again if scoring was slow.
    await this.#put(`assessment/${id}`, 2 * 1000 * retainSeconds);
    return 'entered';
  }

  /** Ends the subject's tokens and erases its assessments. If it fails half-way, calling it again does the rest. */
  async erase(reader: Reader): Promise<void> {
    const { ASSESSMENTS } = this.env;
    const { kv } = this.ctx.storage;
    await this.#put('erasure', 0);
    for (const prefix of ['token/', 'prompt/']) for (const [key] of [...kv.list({ prefix })]) kv.delete(key);
    const rows = [...kv.list<Row>({ prefix: 'assessment/' })];
    const eraseOne = async ([key, { addedAt }]: [string, Row]): Promise<void> => {
      const chain: DurableObjectStub<AssessmentChain> = ASSESSMENTS.get(ASSESSMENTS.idFromString(key.split('/')[1]!));
      await chain.erase(reader, Date.now() - addedAt < LONGEST_HAND_OVER_MS);
      kv.delete(key);
    };
    while (rows.length) await Promise.all(rows.splice(0, ERASED_AT_ONCE).map(eraseOne));
  }

  /** Deletes the rows that have expired, at most once in MARGIN_MS. */
  override async alarm(): Promise<void> {
    const { storage } = this.ctx;
    let next = Infinity;
    for (const [key, { keptUntil }] of [...storage.kv.list<Row>()]) {
      if (keptUntil <= Date.now()) storage.kv.delete(key);
      else next = Math.min(next, keptUntil);
    }
    await (next === Infinity ? storage.deleteAll() : storage.setAlarm(Math.max(next, Date.now() + MARGIN_MS)));
  }
}
