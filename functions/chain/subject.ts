import { DurableObject } from 'cloudflare:workers';
import type { Grant } from '../../shared/accounts.ts';
import type { AssessmentChain } from './index.ts';
import { HAND_OVER_MS, type Reader } from './state.ts';

/** An assessment outlives its retention by its time in the queue and its webhook's retries; a token lasts a day. */
const MARGIN_MS = 3 * 86_400_000;
const AT_ONCE = 20;

interface Row {
  format: 1;
  addedAt: number;
  keptUntil: number;
  /** A token's row lists its assessments. */
  ids?: string[];
}

/**
 * One person's assessments, by id alone. Each is entered here before it is stored, so that erasure finds those in
 * flight too, and a token's attempts are counted exactly.
 */
export class SubjectIndex extends DurableObject<Cloudflare.Env> {
  /** `startedAt` is when its upload began. Entering an id again is no new attempt. */
  async enter(
    id: string,
    retainSeconds: number,
    startedAt: number,
    grant?: Grant,
  ): Promise<'entered' | 'erased' | 'no_attempts'> {
    const { storage } = this.ctx;
    if (startedAt < (storage.kv.get<Row>('erasure')?.addedAt ?? 0)) return 'erased';
    const row: Row = { format: 1, addedAt: Date.now(), keptUntil: Date.now() + 2000 * retainSeconds + MARGIN_MS };
    if (grant?.maxAssessments) {
      const ids = [...new Set([...(storage.kv.get<Row>(`token/${grant.id}`)?.ids ?? []), id])];
      if (ids.length > grant.maxAssessments) return 'no_attempts';
      storage.kv.put(`token/${grant.id}`, { ...row, keptUntil: row.addedAt + MARGIN_MS, ids });
    }
    storage.kv.put(`assessment/${id}`, row);
    const dueAt = grant?.maxAssessments ? row.addedAt + MARGIN_MS : row.keptUntil;
    if (dueAt < ((await storage.getAlarm()) ?? Infinity)) await storage.setAlarm(dueAt);
    return 'entered';
  }

  /** Tokens keep their counts. If it fails half-way, calling it again does the rest. */
  async erase(reader: Reader): Promise<void> {
    const { ASSESSMENTS } = this.env;
    this.ctx.storage.kv.put<Row>('erasure', { format: 1, addedAt: Date.now(), keptUntil: Date.now() + MARGIN_MS });
    const rows = [...this.ctx.storage.kv.list<Row>({ prefix: 'assessment/' })];
    const eraseOne = async ([key, { addedAt }]: [string, Row]): Promise<void> => {
      const chain: DurableObjectStub<AssessmentChain> = ASSESSMENTS.get(ASSESSMENTS.idFromString(key.split('/')[1]!));
      await chain.erase(reader, Date.now() - addedAt < HAND_OVER_MS);
      this.ctx.storage.kv.delete(key);
    };
    while (rows.length) await Promise.all(rows.splice(0, AT_ONCE).map(eraseOne));
    await this.alarm();
  }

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
