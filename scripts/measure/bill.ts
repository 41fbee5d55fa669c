// The whole bill for recordings of 15 s that the client library sends, and that are kept for the usual 30 days.

import { randomUUID } from 'node:crypto';
import { Phonemark } from '../../clients/library/index.ts';
import { sum } from '../../engine/numbers.ts';
import { sleep } from '../../shared/sleep.ts';
import { KEY, startProbedWorker } from './probed-worker.ts';
import type { Recording } from './recordings.ts';
import type { Setting } from './setting.ts';
import { joined } from './sizes.ts';
import { atOwnPace, cpuMs } from './streams.ts';
import type { Table } from './tables.ts';
import type { Used } from './used.ts';

const SECONDS = 15;
const RUNS = 10;
/** Streams overlap, to save time, but end apart. */
const STREAMS_APART_MS = 1000;

type Amounts = Used & { cpuMs: number };

/** Each line's name, and dollars for a million of it on the paid plan. An object is billed as 128 MB. */
const PRICES: Record<Exclude<keyof Amounts, 'commits'>, [name: string, dollars: number]> = {
  requests: ['requests', 0.3],
  cpuMs: ['ms of CPU', 0.02],
  logEvents: ['log events', 0.6],
  objectRequests: ['requests to objects, and alarms', 0.15],
  objectSeconds: ['seconds that objects are active', 12.5 * 0.128],
  objectRows: ['rows written in objects', 1],
  databaseRows: ['rows written in D1', 1],
  rowsRead: ['rows read', 0.001],
  objectKbMonths: ['KB-months in objects', 0.2],
  databaseKbMonths: ['KB-months in D1', 0.75],
};

function waysToSend(client: Phonemark, recordings: Recording[]): Record<string, () => Promise<unknown>> {
  const upload = async (more: { subject?: string }, ownKey?: () => string): Promise<void> => {
    for (const { audio, text } of recordings) {
      const { status } = await client.assess({ audio, text, ...more }, { idempotencyKey: ownKey?.() });
      if (status !== 'scored') throw new Error(`Not scored: ${text}`);
    }
  };
  const stream = async (recording: Recording, index: number): Promise<void> => {
    await sleep(index * STREAMS_APART_MS);
    if (!(await atOwnPace(client, recording)).wasHeld) throw new Error('A stream was refused or cut.');
  };
  return {
    upload: () => upload({}),
    'with your own key': () => upload({}, randomUUID),
    'with a subject': () => upload({ subject: 'ann' }),
    stream: () => Promise.all(recordings.map(stream)),
  };
}

function tableOf(columns: Record<string, Amounts>): Table {
  const all = Object.values(columns);
  const lines = Object.entries(PRICES) as [keyof Amounts, [string, number]][];
  const total = (amounts: Amounts): number => sum(lines.map(([key, [, price]]) => (amounts[key] / RUNS) * price));
  return [
    ['for each', ...Object.keys(columns).flatMap((name) => [name, 'dollars'])],
    ...lines.map(([key, [name, price]]) => [
      name,
      ...all.flatMap((amounts) => [amounts[key] / RUNS, ((amounts[key] / RUNS) * price).toFixed(2)]),
    ]),
    ['in all', ...all.flatMap((amounts) => ['', total(amounts).toFixed(2)])],
    ['commits that the caller waits for', ...all.flatMap(({ commits }) => [commits / RUNS, ''])],
  ];
}

/** It starts a Worker of its own. The sentences differ, because one over and over would compress too well. */
export async function measureBill({ sentences }: Setting): Promise<Table> {
  const recordings = Array.from({ length: RUNS }, (_, run) => joined(sentences, SECONDS, 4 * run));
  const worker = await startProbedWorker({ probe: `${import.meta.dirname}/meter.ts` });
  const url = (await worker.ready).href;
  const ask = async (path: string): Promise<Response> => {
    const response = await fetch(new URL(path, url));
    if (!response.ok) throw new Error(await response.text());
    return response;
  };
  const measure = async (send: () => Promise<unknown>): Promise<Amounts> => {
    const ms = await cpuMs(() => send().then(() => ask('/meter/live-out')));
    return { ...((await (await ask('/meter')).json()) as Used), cpuMs: ms };
  };
  try {
    const ways = waysToSend(new Phonemark({ url, key: KEY, retries: 0 }), recordings);
    // To warm the isolate up.
    await measure(ways.upload!);
    const columns: Record<string, Amounts> = {};
    for (const [name, send] of Object.entries(ways)) columns[name] = await measure(send);
    return tableOf(columns);
  } finally {
    await worker.dispose();
  }
}
