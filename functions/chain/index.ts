import { DurableObject } from 'cloudflare:workers';
import type { Assessment, Summary } from '../../shared/assessment.ts';
import { Problem } from '../../shared/problem.ts';
import { sleep } from '../../shared/sleep.ts';
import { holdBackLongWork, letLongWorkGoOn } from '../isolate/turns.ts';
import { isInline, type Payloads, receiveInline, receiveStreams } from './hand-over.ts';
import { deletePersonalData, Outbox, type Recipient } from './outbox.ts';
import { present } from './present.ts';
import { Scoring, type Stages, type Timings, takeLeases } from './scoring.ts';
import {
  earlyTombstone,
  isExpired,
  isListed,
  isStreaming,
  mayRead,
  newState,
  type Reader,
  replacingState,
  type State,
  type Streamed,
  type Terms,
} from './state.ts';
import { type Changes, Store } from './store.ts';
import { type Appended, appendAudio, closeStream, type StreamEnd } from './streamed.ts';
import { type FiledTally, filedTallyOf } from './tally.ts';

/** How soon the alarm takes up work that has died. If the work is still going, the alarm only waits for it. */
const WATCHDOG_MS = 3000;
/** Between tries for a lease. A long wait so far means a long queue, so the alarm then tries less often. */
const WAIT_MS = { least: 250, most: 8000 };

export type { Reader, Terms };

/** What a repeated Idempotency-Key finds. */
export type Replay = Assessment | 'different' | 'gone' | 'streamed';

/** It has a `beginning` if it was cut, and can be replaced. */
export interface EndedStream extends Pick<Streamed, 'beginning'> {
  assessment: Assessment;
}

/**
 * Takes one assessment through the stages, storing each result, and keeps it until it expires.
 * The constructor writes nothing, so asking for an unknown id leaves nothing behind.
 */
export class AssessmentChain extends DurableObject<Cloudflare.Env> {
  readonly #id = this.ctx.id.toString();
  readonly #store = new Store(this.ctx.storage);
  readonly #scoring = new Scoring(this.#id, this.#store);
  readonly #outbox = new Outbox(this.ctx, this.env, this.#store);
  #receiving: Promise<unknown> | undefined;
  #running: Promise<void> | undefined;
  #sending: Promise<void> | undefined;
  // RPC's types widen tuples to arrays.
  entrypoints = this.ctx.exports as unknown as Stages & { Accounts: Recipient };

  /** Null if nothing was ever submitted here. */
  replay(fingerprint?: string): Replay | null {
    const state = this.#store.state;
    if (!state) return null;
    const isHeld = (state.heldUntil ?? 0) > Date.now();
    if (!state.facts || (isExpired(state) && !isHeld)) return 'gone';
    if (state.stream) return 'streamed';
    return state.facts.fingerprint === fingerprint ? present(this.#id, state, this.#store) : 'different';
  }

  /**
   * Stores a new assessment, and starts it if it can. Retries that race take turns here. `blockConcurrencyWhile` would
   * do that too, but it resets the object after 30 s, and a hand-over between isolates can take longer.
   */
  async submit(terms: Terms, payloads: Payloads): Promise<Replay | 'busy'> {
    while (this.#receiving) await this.#receiving;
    const earlier = this.replay(terms.facts.fingerprint);
    if (earlier && !(earlier === 'streamed' && terms.replacesCut)) return earlier;
    const stored = this.#receive(terms, payloads).finally(() => {
      this.#receiving = undefined;
    });
    this.#receiving = stored.catch(() => {});
    return stored;
  }

  async #receive(terms: Terms, payloads: Payloads): Promise<Replay | 'busy'> {
    const isWhole = isInline(payloads);
    if (!isWhole) {
      // The alarm comes first, to clear up after a hand-over that dies half-way.
      await this.#setWatchdog();
      try {
        await receiveStreams(this.#store, { tenant: terms.tenant, tokenId: terms.tokenId }, payloads);
      } catch (error) {
        this.#dropReceived();
        // RPC would carry the Problem as a plain error.
        if (error instanceof Problem) return 'busy';
        throw error;
      }
    }
    const before = this.#store.state;
    const wasErased = terms.replacesCut ? !before?.facts : before !== undefined;
    if (wasErased) {
      this.#dropReceived();
      return 'gone';
    }
    const state = before ? replacingState(terms, before) : newState(terms, Date.now());
    // No await comes between these writes, so they are one commit.
    const alarm = isWhole && this.#setWatchdog(state.stream?.openUntil);
    this.#saveAndStart(state, receiveInline(this.#store, payloads));
    const assessment = present(this.#id, state, this.#store);
    await alarm;
    return assessment;
  }

  #dropReceived(): void {
    for (const name of ['submission', 'audio']) this.#store.long.remove(name);
  }

  #setWatchdog(time = Date.now() + WATCHDOG_MS): Promise<void> {
    return this.ctx.storage.setAlarm(time);
  }

  #saveAndStart(state: State, changes: Changes): void {
    if (isStreaming(state) || !this.#start(state, changes)) this.#store.save(state, changes);
  }

  /** The next piece of a stream that `submit` opened. */
  append(bytes: Uint8Array): Appended {
    return appendAudio(this.#store, bytes);
  }

  /** The last piece. The caller goes on to `advance`. If it dies, the alarm for an abandoned stream is still set. */
  close(last: Uint8Array, end: StreamEnd): Promise<Appended> {
    return closeStream(this.#store, { ...end, last, save: (state, changes) => this.#saveAndStart(state, changes) });
  }

  /** The stream that is stored here, if it was made with that request. */
  streamed(request: string): EndedStream | 'unfinished' | undefined {
    const state = this.#store.state;
    if (state?.stream?.request !== request) return undefined;
    if (state.attempt) return 'unfinished';
    return { assessment: present(this.#id, state, this.#store), beginning: state.stream.beginning };
  }

  /** Null for another's assessment, as for one that is gone. */
  #find(reader: Reader): Assessment | null {
    const state = this.#store.state;
    return mayRead(state, reader) && !isExpired(state) ? present(this.#id, state, this.#store) : null;
  }

  /** A result that was kept for a webhook's receiver goes once a key has fetched it. A token's reading does not count. */
  read(reader: Reader): Assessment | null {
    const assessment = this.#find(reader);
    const state = this.#store.state;
    if (assessment && state?.fetchableUntil && reader.subject === undefined) {
      this.#store.save({ ...state, fetchableUntil: undefined });
      this.#sendSoon();
    }
    return assessment;
  }

  summary(reader: Reader): Summary | null {
    const { words, delivery, practice, ...summary } = this.#find(reader) ?? {};
    return words ? (summary as Summary) : null;
  }

  /** For its subject's object, which will be told when this is gone. */
  async tally(reader: Reader, subjectIndex: string): Promise<FiledTally | 'absent' | 'expired' | 'gone'> {
    const state = this.#store.state;
    if (!state) return 'absent';
    if (!mayRead(state, reader)) return 'gone';
    if (!state.attempt && !isListed(state)) return 'expired';
    if (!state.subjectIndex) this.#store.save({ ...state, subjectIndex });
    return filedTallyOf(present(this.#id, state, this.#store));
  }

  /** Null past the last row, and where no audio is kept. */
  audioRow(reader: Reader, row: number): Uint8Array | null {
    const state = this.#store.state;
    const kept = mayRead(state, reader) && !isExpired(state) && (state.audioUntil ?? 0) > Date.now();
    return (kept && !isStreaming(state) && this.#store.long.row('audio', row)) || null;
  }

  /** For the limits that an upload's isolate keeps. Null if nothing is stored here. */
  billing(): 'scoring' | 'billed' | 'unbilled' | null {
    const state = this.#store.state;
    if (!state) return null;
    if (state.attempt) return 'scoring';
    return state.billableSeconds ? 'billed' : 'unbilled';
  }

  /** Runs the stages now, or joins the run. The answer is still "processing" if no lease could be had. */
  async advance(reader: Reader): Promise<{ assessment: Assessment; timings: Timings } | null> {
    await this.#run();
    const state = this.#store.state;
    if (!mayRead(state, reader)) return null;
    const assessment = present(this.#id, state, this.#store);
    // This answer may never reach the caller. With an Idempotency-Key a retry could follow, so the result stays held.
    const isOnlyHeld = !state.attempt && (state.heldUntil ?? 0) > Date.parse(state.expiresAt);
    if (isOnlyHeld && !state.facts.fingerprint) {
      this.#store.save({ ...state, heldUntil: undefined });
      this.#sendSoon();
    }
    return { assessment, timings: this.#scoring.timings };
  }

  /** The subject is told at once, so that a summary which is asked for next does not have it. */
  async erase(reader: Reader): Promise<boolean> {
    const state = this.#store.state;
    if (!mayRead(state, reader)) return false;
    deletePersonalData(this.#store, state);
    await Promise.all([this.#outbox.tellSubject(this.#store.state!), this.#sendErasure()]);
    return !isExpired(state);
  }

  /** For its subject's object. If it is `expected`, an assessment may be on its way here, and is refused when it arrives. */
  async eraseWithSubject(reader: Reader, expected: boolean): Promise<void> {
    const state = this.#store.state;
    if (mayRead(state, reader)) deletePersonalData(this.#store, { ...state, subjectIndex: undefined });
    else if (state || !expected) return;
    else this.#store.save(earlyTombstone(reader.tenant, Date.now()));
    await this.#sendErasure();
  }

  async #sendErasure(): Promise<void> {
    await this.#setWatchdog();
    this.#sendSoon();
  }

  override async alarm(): Promise<void> {
    const { storage } = this.ctx;
    const state = this.#store.state;
    if (!state) return this.#receiving ? this.#setWatchdog() : this.#store.deleteAll();
    const openUntil = state.stream?.openUntil;
    if (openUntil && openUntil > Date.now()) return storage.setAlarm(openUntil);
    if (state.attempt) {
      // The next alarm is stored first, because the platform gives up on one that keeps dying.
      const waited = state.attempt.started ? 0 : Math.min((Date.now() - Date.parse(state.createdAt)) / 2, WAIT_MS.most);
      await storage.setAlarm(
        Math.max(Date.now() + WAIT_MS.least + Math.round(waited * Math.random()), this.#scoring.pausedUntil),
      );
      if (openUntil) await this.close(new Uint8Array(), { isCut: true });
      await this.#run();
    }
    await this.#send();
  }

  async #run(): Promise<void> {
    const state = this.#store.state;
    const isDue = state?.attempt && !state.stream?.openUntil && this.#scoring.pausedUntil <= Date.now();
    if (isDue && !this.#running) this.#start(state);
    await this.#running;
  }

  /** False if it must wait for a lease, which does not count as a run. */
  #start(state: State, changes?: Changes): boolean {
    const release = takeLeases(state);
    if (!release) return false;
    this.#running = this.#score(state, changes, release).finally(() => {
      this.#running = undefined;
    });
    return true;
  }

  async #score(state: State, changes: Changes | undefined, release: () => void): Promise<void> {
    try {
      if (this.#scoring.begin(state, changes)) await this.#scoring.run(this.entrypoints);
    } finally {
      release();
      holdBackLongWork(this);
    }
    this.#sendSoon();
  }

  #send(): Promise<void> {
    this.#sending ??= this.#outbox.process(this.entrypoints.Accounts).finally(() => {
      this.#sending = undefined;
      letLongWorkGoOn(this);
    });
    return this.#sending;
  }

  /** The caller's answer goes first, and waits for no database or webhook. An alarm is set already, in case this dies. */
  #sendSoon(): void {
    this.ctx.waitUntil(sleep(0).then(() => this.#send()));
  }
}
