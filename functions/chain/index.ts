import { DurableObject } from 'cloudflare:workers';
import type { Submission } from '../../engine/artifacts.ts';
import type { Assessment, Summary } from '../../shared/assessment.ts';
import { workBudget } from '../isolate/budget.ts';
import { expectHops, turns } from '../isolate/turns.ts';
import { type Bookkeeper, drop, settle } from './duties.ts';
import { present } from './present.ts';
import { type Room, Scoring, type Stages, type Timings, takeRoom } from './scoring.ts';
import { barredState, isExpired, mayRead, newState, type Reader, type State, type Terms } from './state.ts';
import { Store } from './store.ts';

/** How soon the alarm takes up work that has died. If the work is still going, the alarm only waits for it. */
const WATCHDOG_MS = 3000;
/** The longer it has waited for room, the longer the queue, and the less often it asks. */
const WAIT_MS = { least: 250, most: 8000 };

export type { Reader, Terms };

/** What a repeated Idempotency-Key finds. */
export type Earlier = Assessment | 'different' | 'gone';

/**
 * Takes one assessment through the stages, storing each result, and keeps it until it expires.
 * The constructor writes nothing, so asking for an unknown id leaves nothing behind.
 */
export class AssessmentChain extends DurableObject<Cloudflare.Env> {
  readonly #id = this.ctx.id.toString();
  readonly #store = new Store(this.ctx.storage);
  readonly #scoring = new Scoring(this.#id, this.#store);
  #running: Promise<void> | undefined;
  #settling: Promise<void> | undefined;
  // RPC's types widen tuples to arrays.
  entrypoints = this.ctx.exports as unknown as Stages & { Accounts: Bookkeeper };

  /** Null if nothing was ever submitted here. */
  recall(fingerprint?: string): Earlier | null {
    const state = this.#store.state;
    if (!state) return null;
    const uncollected = (state.heldUntil ?? 0) > Date.now();
    if (!state.facts || (isExpired(state) && !uncollected)) return 'gone';
    return state.facts.fingerprint === fingerprint ? present(this.#id, state, this.#store) : 'different';
  }

  submit(terms: Terms, submission: Submission, audio?: ReadableStream<Uint8Array>): Promise<Earlier> {
    return this.ctx.blockConcurrencyWhile(async () => {
      const earlier = this.recall(terms.facts.fingerprint);
      if (earlier) return earlier;
      // The alarm comes first, to clear up after a hand-over that dies half-way.
      await this.ctx.storage.setAlarm(Date.now() + WATCHDOG_MS);
      if (audio) await this.#store.writeAudio(audio);
      const state = newState(terms, Date.now());
      this.#store.write('submission', submission);
      if (!this.#start(state)) this.#store.state = state;
      return present(this.#id, state, this.#store);
    });
  }

  /** Null for another's assessment, as for one that is gone. */
  read(reader: Reader): Assessment | null {
    const state = this.#store.state;
    return mayRead(state, reader) && !isExpired(state) ? present(this.#id, state, this.#store) : null;
  }

  summary(reader: Reader): Summary | null {
    const { words, delivery, practice, ...summary } = this.read(reader) ?? {};
    return words ? (summary as Summary) : null;
  }

  /** Null past the last row, and where no audio is kept. */
  audioRow(reader: Reader, row: number): Uint8Array | null {
    const state = this.#store.state;
    const kept = mayRead(state, reader) && !isExpired(state) && (state.audioUntil ?? 0) > Date.now();
    return (kept && this.#store.audioRow(row)) || null;
  }

  /** Runs the stages now, or joins the run. The answer is still "processing" if the isolate had no room. */
  async advance(reader: Reader): Promise<{ assessment: Assessment; timings: Timings } | null> {
    await this.#run();
    const state = this.#store.state;
    if (!mayRead(state, reader)) return null;
    const assessment = present(this.#id, state, this.#store);
    if (!state.attempt && (state.heldUntil ?? 0) > Date.parse(state.expiresAt)) {
      this.#store.state = { ...state, heldUntil: undefined };
      this.#settleSoon();
    }
    return { assessment, timings: this.#scoring.timings };
  }

  /** With `expected`, an assessment may be on its way here, and is turned away when it comes. */
  async erase(reader: Reader, expected = false): Promise<boolean> {
    const [state, now] = [this.#store.state, Date.now()];
    const found = mayRead(state, reader);
    if (found) drop(this.#store, state);
    else if (state || !expected) return false;
    else this.#store.state = barredState(reader.tenant, now);
    await this.ctx.storage.setAlarm(now + WATCHDOG_MS);
    this.#settleSoon();
    return found && !isExpired(state);
  }

  override async alarm(): Promise<void> {
    const state = this.#store.state;
    if (!state) return this.ctx.storage.deleteAll();
    if (state.attempt) {
      // The next alarm is stored first, because the platform gives up on one that keeps dying.
      const waited = state.attempt.started ? 0 : Math.min((Date.now() - Date.parse(state.createdAt)) / 2, WAIT_MS.most);
      await this.ctx.storage.setAlarm(
        Math.max(Date.now() + WAIT_MS.least + Math.round(waited * Math.random()), this.#scoring.pausedUntil),
      );
      await this.#run();
    }
    await this.#settle();
  }

  async #run(): Promise<void> {
    const state = this.#store.state;
    if (!this.#running && state?.attempt && this.#scoring.pausedUntil <= Date.now()) this.#start(state);
    await this.#running;
  }

  /** False if there is no room. Waiting is no attempt. */
  #start(state: State): boolean {
    const room = takeRoom(state);
    if (!room) return false;
    this.#running = this.#score(state, room).finally(() => {
      this.#running = undefined;
    });
    return true;
  }

  async #score(state: State, { work, turn }: Room): Promise<void> {
    try {
      if (this.#scoring.begin(state)) await this.#scoring.run(this.entrypoints);
    } finally {
      workBudget.release(work);
      turns.release(turn);
      expectHops();
    }
    this.#settleSoon();
  }

  #settle(): Promise<void> {
    this.#settling ??= settle(this.#id, this.ctx.storage, this.#store, this.entrypoints.Accounts).finally(() => {
      this.#settling = undefined;
    });
    return this.#settling;
  }

  /** No caller waits for the database or a webhook. An alarm is set already, in case this dies. */
  #settleSoon(): void {
    this.ctx.waitUntil(this.#settle());
  }
}
