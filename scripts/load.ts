// An exam hall, then a server that keeps dying, on loopback: nothing accepted may be lost, changed or billed twice.
// Usage: npm run load [-- RECORDINGS KILLS]

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Assessment, Phonemark, type PhonemarkError } from '../clients/library/index.ts';
import { sum } from '../engine/numbers.ts';
import { Random } from '../models/evaluation/random.ts';
import { MIB } from '../shared/limits.ts';
import { table } from '../shared/node/terminal.ts';
import { sleep } from '../shared/sleep.ts';
import { Inspector } from './measure/inspector.ts';
import { KEY } from './measure/probed-worker.ts';
import { SAMPLES } from './measure/recordings.ts';

const [BURST = 500, KILLS = 50] = process.argv.slice(2).map(Number);
const SENDERS = 6;
const ISOLATE_BYTES = 128e6;
const LONGEST_MS = 30 * 60_000;

const folder = mkdtempSync(join(tmpdir(), 'phonemark-load-'));
setTimeout(() => {
  throw new Error(`It did not end within ${LONGEST_MS / 60_000} minutes.`);
}, LONGEST_MS).unref();

async function start(port: string): Promise<{ url: string; inspector: string; kill(): Promise<unknown> }> {
  const child = fork(`${import.meta.dirname}/measure/server.ts`, [port, folder], { detached: true });
  const [addresses] = await once(child, 'message');
  // The whole group, so that workerd dies in the same instant.
  return { ...addresses, kill: () => process.kill(-child.pid!, 'SIGKILL') && once(child, 'exit') };
}

let server = await start('0');
const client = new Phonemark({ url: server.url, key: KEY, retries: 0, timeoutMs: LONGEST_MS });
const refusals = { busy: 0, cutOff: 0 };
const accepted: string[] = [];
let sent = 0;

/** As an app would: the same key until it gets through. Every other one waits for its result. */
async function send(): Promise<Assessment> {
  const number = sent++;
  const { audio, text } = SAMPLES[number % SAMPLES.length]!;
  const how = Math.floor(number / SAMPLES.length) % 2 ? 'submit' : 'assess';
  for (;;) {
    try {
      const answer = await client[how]({ audio, text }, { idempotencyKey: `take-${number}` });
      accepted[number] = answer.id;
      return answer;
    } catch (error) {
      const { code, retryAfterSeconds = 0.2 } = error as PhonemarkError;
      if (code !== 'busy' && code !== 'network') throw error;
      refusals[code === 'busy' ? 'busy' : 'cutOff']++;
      await sleep(1000 * retryAfterSeconds);
    }
  }
}

const undisturbed: Assessment[] = [];
for (const _ of SAMPLES) undisturbed.push(await send());

const inspector = await Inspector.attach(server.inspector, server.url);
const started = performance.now();
const sending = Array.from({ length: BURST }, send);
await sleep(0);
const sendingMs = performance.now() - started;
const peakBytes = await inspector.peakBytesDuring(async () => {
  for (const { id } of await Promise.all(sending)) await client.wait(id);
}, 500);
const burst = { seconds: (performance.now() - started) / 1000, busy: refusals.busy };
inspector.close();

let killing = true;
const senders = Array.from({ length: SENDERS }, async () => {
  while (killing) await send();
});
const random = new Random(1);
for (let kill = 1; kill <= KILLS; kill++) {
  await sleep(random.between(300, 3000));
  await server.kill();
  server = await start(new URL(server.url).port);
  console.error(`Killed ${kill} of ${KILLS} times, with ${sent} recordings sent`);
}
killing = false;
await Promise.all(senders);

const ended: Assessment[] = [];
for (const id of accepted) ended.push(await client.wait(id));
const same = ended.filter(({ words, scores }, number) => {
  const first = undisturbed[number % SAMPLES.length]!;
  return scores && isDeepStrictEqual([words, scores], [first.words, first.scores]);
});
const seconds = sum(ended.map(({ usage }) => usage.billableSeconds));
const days = { from: undisturbed[0]!.createdAt };
// A bill that a kill cut off is entered by its alarm.
for (let tries = 0; tries < 30 && (await client.usage(days)).billableSeconds < seconds; tries++) await sleep(1000);
const ledger = await client.usage(days);
await server.kill();
rmSync(folder, { recursive: true });

const rows = {
  [`ms to send ${BURST} recordings`]: sendingMs,
  'seconds until all had ended': burst.seconds,
  'answers of 503, each sent again': burst.busy,
  'peak MiB of the isolate': peakBytes / MIB,
  [`tries cut off by ${KILLS} kills, each sent again`]: refusals.cutOff,
  'assessments accepted in all': accepted.length,
  "with an undisturbed run's result": same.length,
  'rows in the ledger': ledger.assessments,
  'seconds in the assessments': seconds,
  'seconds in the ledger': ledger.billableSeconds,
};
console.log(table(Object.entries(rows).map(([name, value]) => [name, value.toFixed(0)])));
const whole = same.length === sent && ledger.assessments === sent && ledger.billableSeconds === seconds;
process.exit(whole && peakBytes < ISOLATE_BYTES && sendingMs < 1000 ? 0 : 1);
