// The Worker with a meter on all that Cloudflare bills, and a clock that can be put forward, so that an assessment's
// whole life is counted: from its request until its last row is deleted. bill.ts reads it.

import { env, exports } from 'cloudflare:workers';
import { sum } from '../../engine/numbers.ts';
import { bill } from '../../functions/accounts/ledger.ts';
import { record } from '../../functions/accounts/records.ts';
import worker, { Accounts, AssessmentChain as Chain, SubjectIndex as Subject } from '../../functions/index.ts';
import type { Entry } from '../../shared/accounts.ts';
import { randomHex } from '../../shared/digest.ts';
import { sleep } from '../../shared/sleep.ts';
import { NOTHING_USED } from './used.ts';

export * from '../../functions/index.ts';

const DAY_MS = 86_400_000;
const MONTH_MS = 30 * DAY_MS;
/** The ledger's rows are deleted by then, and a usual record sooner. */
const DATABASE_MS = 41 * DAY_MS;
/** Enough that D1's growth by whole pages does not show. */
const COPIES = 2000;
const COPIES_A_BATCH = 100;
/** The answers that a caller waits for. */
const AWAITED_METHODS = ['submit', 'close', 'advance', 'enter'];

const realNow = Date.now;
let aheadMs = 0;
Date.now = () => realNow() + aheadMs;

let used = { ...NOTHING_USED };
let listedEntry: Entry | undefined;

// biome-ignore lint/suspicious/noExplicitAny: it wraps methods of every kind.
type Method = (...inputs: any[]) => any;

/** `around` is given the call to make, and its inputs. */
function wrap(owner: object, name: string, around: (call: () => ReturnType<Method>, ...inputs: never[]) => unknown) {
  const original: Method = Reflect.get(owner, name);
  Reflect.set(owner, name, function (this: object, ...inputs: never[]) {
    return around.call(this, () => original.apply(this, inputs), ...inputs);
  });
}

/** One Durable Object's. It outlives the object's instance. */
class Meter {
  alarmAt = Infinity;
  calls = 0;
  commits = 0;
  #isUncommitted = false;
  #isEmpty = true;
  #activeSince = 0;
  #size = { bytes: 0, since: 0 };
  readonly ring: () => Promise<void>;

  constructor(ring: () => Promise<void>) {
    this.ring = ring;
  }

  /** Cloudflare bills each of these as a row. Emptying an object is counted as one too. */
  watch(context: DurableObjectState): void {
    const { storage } = context;
    const { kv } = storage;
    const write = <T>(call: () => T, rows = 1, options?: DurableObjectPutOptions): T => {
      used.objectRows += rows;
      this.#isEmpty = false;
      this.#isUncommitted ||= !options?.allowUnconfirmed;
      return call();
    };
    wrap(kv, 'put', (call) => write(call));
    wrap(kv, 'delete', (call) => {
      const wasThere = call();
      return write(() => wasThere, Number(wasThere));
    });
    wrap(kv, 'get', (call) => {
      used.rowsRead++;
      return call();
    });
    wrap(storage, 'put', (call, rows: object, options: DurableObjectPutOptions) =>
      write(call, Object.keys(rows).length, options),
    );
    wrap(storage, 'setAlarm', (call, time: number) => {
      this.alarmAt = time;
      return write(call);
    });
    wrap(storage, 'deleteAll', (call) => {
      const done = write(call);
      this.alarmAt = Infinity;
      this.#isEmpty = true;
      return done;
    });
    wrap(context, 'waitUntil', (call, work: Promise<unknown>) => {
      void this.whileActive(storage, () => work);
      return call();
    });
  }

  /** Nothing leaves an object until its writes are durable, unless they were made with `allowUnconfirmed`. */
  noteOutput(isAwaited: boolean): void {
    this.commits += Number(this.#isUncommitted && isAwaited);
    this.#isUncommitted = false;
  }

  async whileActive<T>(storage: DurableObjectStorage, work: () => Promise<T>): Promise<T> {
    if (this.calls++ === 0) this.#activeSince = realNow();
    try {
      return await work();
    } finally {
      if (--this.calls === 0) used.objectSeconds += (realNow() - this.#activeSince) / 1000;
      used.objectKbMonths += (this.#size.bytes / 1000) * ((Date.now() - this.#size.since) / MONTH_MS);
      this.#size = { bytes: this.#isEmpty ? 0 : storage.sql.databaseSize, since: Date.now() };
    }
  }
}

const meters = new Map<string, Meter>();
const metered = new WeakMap<object, { meter: Meter; storage: DurableObjectStorage }>();

function attachMeter(object: object, context: DurableObjectState, ring: () => Promise<void>): Meter {
  const meter = meters.get(context.id.toString()) ?? new Meter(ring);
  meters.set(context.id.toString(), meter);
  metered.set(object, { meter, storage: context.storage });
  meter.watch(context);
  return meter;
}

/** A method that an object calls on itself is no request. */
let isInsideCall = false;
for (const { prototype } of [Chain, Subject]) {
  for (const name of Object.getOwnPropertyNames(prototype).filter((one) => one !== 'constructor')) {
    wrap(prototype, name, function (this: object, call) {
      if (isInsideCall) return call();
      const { meter, storage } = metered.get(this)!;
      used.objectRequests++;
      if (name === 'alarm') meter.alarmAt = Infinity;
      // A stream's caller begins to wait at its end.
      if (name === 'close') meter.commits = 0;
      const answer = meter.whileActive(storage, () => {
        isInsideCall = true;
        try {
          return call();
        } finally {
          isInsideCall = false;
        }
      });
      return answer.finally(() => meter.noteOutput(AWAITED_METHODS.includes(name)));
    });
  }
}

/** `alarm` itself cannot be called from outside. */
interface Rings {
  ring(): Promise<void>;
}

function ringerOf(namespace: DurableObjectNamespace<never>, id: string): () => Promise<void> {
  return () => (namespace.get(namespace.idFromString(id)) as Rings).ring();
}

export class AssessmentChain extends Chain implements Rings {
  constructor(context: DurableObjectState, bindings: Cloudflare.Env) {
    super(context, bindings);
    const meter = attachMeter(this, context, ringerOf(env.ASSESSMENTS as never, context.id.toString()));
    const { Accounts, Align, Classify, Aggregate } = this.entrypoints;
    const stage = <In, Out>(entrypoint: { run(input: In): Out }) => ({
      run(input: In): Out {
        meter.noteOutput(true);
        return entrypoint.run(input);
      },
    });
    this.entrypoints = { Accounts, Align: stage(Align), Classify: stage(Classify), Aggregate: stage(Aggregate) };
  }

  ring(): Promise<void> {
    return this.alarm();
  }
}

export class SubjectIndex extends Subject implements Rings {
  constructor(context: DurableObjectState, bindings: Cloudflare.Env) {
    super(context, bindings);
    attachMeter(this, context, ringerOf(env.SUBJECTS as never, context.id.toString()));
  }

  ring(): Promise<void> {
    return this.alarm();
  }
}

async function countInDatabase(call: () => Promise<D1Result | D1Result[]>): Promise<unknown> {
  const results = await call();
  for (const { meta } of [results].flat()) {
    used.databaseRows += meta.rows_written;
    used.rowsRead += meta.rows_read;
  }
  return results;
}

wrap(Object.getPrototypeOf(env.DB), 'batch', countInDatabase);
wrap(Object.getPrototypeOf(env.DB.prepare('SELECT 1')), 'run', countInDatabase);
wrap(Accounts.prototype, 'enter', (call, entry: Entry) => {
  if (entry.labels) listedEntry = entry;
  return call();
});
wrap(console, 'log', (call) => {
  used.logEvents++;
  return call();
});

async function pruneLater(): Promise<void> {
  aheadMs += DATABASE_MS;
  await exports.Accounts.runHourly();
}

/** Rings each alarm at its time until none is left, and has the ledger pruned. */
async function liveOut(): Promise<void> {
  const all = [...meters.values()];
  const nextDue = (): Meter | undefined => all.toSorted((a, b) => a.alarmAt - b.alarmAt)[0];
  while (all.some(({ calls }) => calls)) await sleep(10);
  for (let due = nextDue(); due && due.alarmAt < Infinity; due = nextDue()) {
    aheadMs = Math.max(aheadMs, due.alarmAt - realNow());
    await due.ring();
  }
  await pruneLater();
}

/** How much D1 grows for each assessment like this one, indexes included. */
async function databaseBytes(entry: Entry): Promise<number> {
  const { DB } = env;
  const size = async (): Promise<number> => (await DB.prepare('SELECT 1').run()).meta.size_after;
  const before = await size();
  for (let count = 0; count < COPIES; count += COPIES_A_BATCH) {
    const copies = Array.from({ length: COPIES_A_BATCH }, (_, index) => {
      const time = Date.now() + index;
      const times = { createdAt: new Date(time).toISOString(), expiresAt: new Date(time + MONTH_MS).toISOString() };
      return { ...entry, ...times, id: randomHex(32) };
    });
    const records = await Promise.all(copies.map((copy) => record(DB, copy)));
    await DB.batch([...copies.map((copy) => bill(DB, copy)), ...records.flat()]);
  }
  return ((await size()) - before) / COPIES;
}

/** What was used since the last reading. Nothing that was stored then is counted again. */
async function read(): Promise<Response> {
  const reading = { ...used, commits: sum([...meters.values()].map(({ commits }) => commits)) };
  const databaseKbMonths = ((await databaseBytes(listedEntry!)) / 1000) * (DATABASE_MS / MONTH_MS) * used.requests;
  await pruneLater();
  meters.clear();
  used = { ...NOTHING_USED };
  return Response.json({ ...reading, databaseKbMonths });
}

export default {
  fetch(request, bindings, context) {
    const { pathname } = new URL(request.url);
    if (pathname === '/meter/live-out') return liveOut().then(() => new Response());
    if (pathname === '/meter') return read();
    used.requests++;
    return worker.fetch(request, bindings, context);
  },
} satisfies ExportedHandler<Cloudflare.Env>;
