// A tenant's monthly cap. The ledger lags behind scoring, so the isolate adds what it has accepted and not yet seen there.

import { sum } from '../../engine/numbers.ts';
import type { Caller } from '../../shared/accounts.ts';
import { Problem } from '../../shared/problem.ts';
import { sleep } from '../../shared/sleep.ts';
import { accounts } from '../api/context.ts';
import { RECENT_MS } from '../chain/state.ts';
import { learnOutcomes, RecentWork, type Work } from './recent-work.ts';

const LONGEST_READ_MS = 5000;
const POLL_MS = 25;

/** The last reading of a tenant's ledger. */
interface Reading {
  /** Such as "2027-01". */
  month: string;
  seconds: number;
  /** Set while a request is reading it again. */
  pending?: { until: number };
}

const accepted = new RecentWork(({ outcome }) => outcome !== 'unbilled');
const readings = new Map<string, Reading>();

function readingOf(tenant: string): Reading {
  const month = new Date().toISOString().slice(0, 7);
  if (readings.get(tenant)?.month !== month) readings.set(tenant, { month, seconds: 0 });
  return readings.get(tenant)!;
}

/** Moves accepted work that has reached the ledger into the reading, so that each second is counted once. */
async function readLedger(env: Cloudflare.Env, tenant: string, reading: Reading): Promise<void> {
  const works = accepted.of(tenant);
  await learnOutcomes(env, works);
  const deleted = works.filter(({ outcome }) => outcome === 'deleted');
  const { seconds, billed } = await accounts().readMonth(tenant, {
    month: reading.month,
    ids: works.map(({ id }) => id!),
    // An upload that replaces a cut stream has that stream's time.
    since: Date.now() - 2 * RECENT_MS,
  });
  reading.seconds = Math.max(reading.seconds, seconds);
  const ids = new Set(billed);
  for (const work of [...deleted, ...works.filter(({ id }) => ids.has(id!))]) accepted.forget(tenant, work);
}

/** A crowd at the cap makes one query between them. They poll, because a promise dies with the request that made it. */
async function readLedgerOnce(env: Cloudflare.Env, tenant: string): Promise<void> {
  const reading = readingOf(tenant);
  const { pending } = reading;
  if (pending && Date.now() < pending.until) {
    while (reading.pending === pending && Date.now() < pending.until) await sleep(POLL_MS);
    return;
  }
  reading.pending = { until: Date.now() + LONGEST_READ_MS };
  try {
    await readLedger(env, tenant, reading);
  } finally {
    reading.pending = undefined;
  }
}

function secondsLeftInMonth(): number {
  const now = new Date();
  return Math.ceil((Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1) - now.getTime()) / 1000);
}

/** Refuses once the cap is reached. Otherwise `work` counts toward it at once, so only one recording can pass it. */
export async function requireUnderCap(env: Cloudflare.Env, caller: Caller, work?: Work): Promise<void> {
  const { id: tenant, monthlyCapSeconds: cap } = caller.tenant;
  if (cap === null) return;
  const billed = (): number => Math.max(caller.monthSeconds, readingOf(tenant).seconds);
  const others = (): Work[] => accepted.of(tenant).filter((one) => one !== work);
  const promised = (): number => billed() + sum(others().map(({ audioSeconds }) => Math.ceil(audioSeconds)));
  if (billed() < cap && promised() >= cap) await readLedgerOnce(env, tenant);
  if (billed() >= cap)
    throw new Problem(
      'monthly_cap_reached',
      `This tenant has used its ${cap} seconds for the month.`,
      secondsLeftInMonth(),
    );
  if (promised() >= cap)
    throw new Problem(
      'monthly_cap_reached',
      `Recordings that are being scored will use the rest of this tenant's ${cap} seconds for the month.`,
    );
  if (work) accepted.add(tenant, work);
}
