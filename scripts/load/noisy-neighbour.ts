// One tenant stalls uploads and sends the costliest input that it can, while another tenant sends sentences.

import { request } from 'node:http';
import { Phonemark, PhonemarkError } from '../../clients/library/index.ts';
import { Random } from '../../models/evaluation/random.ts';
import { MIB } from '../../shared/limits.ts';
import { sleep } from '../../shared/sleep.ts';
import { silentFlac } from '../measure/flac.ts';
import { passage, SAMPLES } from '../measure/recordings.ts';
import type { Report, Server } from './server.ts';

const STALLED_MEBIBYTES = [17, 17, 29, 8];
const MOST_TIMES_USUAL = 5;
const MOST_BYTES = 110 * MIB;
const PAUSE_MS = 200;

/** Sends so many bytes, and then a byte every 20 s until it is answered. */
function stall(url: string, key: string, bytes: number, signal: AbortSignal): Promise<unknown> {
  const headers = { Authorization: `Bearer ${key}`, 'Content-Type': 'multipart/form-data; boundary=b' };
  const upload = request(new URL('/v1/assessments', url), { method: 'POST', headers, signal });
  upload.write('--b\r\nContent-Disposition: form-data; name="audio"\r\n\r\n');
  upload.write(new Uint8Array(bytes));
  const trickle = setInterval(() => upload.write('x'), 20_000);
  return new Promise((resolve) => upload.on('response', resolve).on('error', resolve)).finally(() => {
    clearInterval(trickle);
    upload.destroy();
  });
}

function madeUpWords(count: number): string {
  const random = new Random(1);
  const letter = (letters: string): string => letters[Math.floor(random.between(0, letters.length))]!;
  const word = (): string => [1, 2, 3, 4].map(() => letter('bdfgklmnprstvz') + letter('aeiou')).join('');
  return Array.from({ length: count }, word).join(' ');
}

/** Keeps every kind of trouble going until the signal. It gives how many of its requests were answered. */
async function makeTrouble(url: string, key: string, signal: AbortSignal): Promise<number> {
  const client = new Phonemark({ url, key, retries: 0 });
  const { text } = SAMPLES[0]!;
  const years = Array.from({ length: 79 }, (_, index) => 1921 + index).join(', ');
  const assessments = [
    { audio: silentFlac({ rate: 192_000, channels: 2, seconds: 299 }), text },
    { audio: silentFlac({ rate: 48_000, channels: 8, seconds: 3000, stated: false }), text },
    { audio: silentFlac({ rate: 384_000, channels: 8, seconds: 299 }), text },
    { audio: passage(140).audio, text: years },
    passage(300),
  ];
  const unknownWords = madeUpWords(1000);
  const troubles = [
    ...STALLED_MEBIBYTES.map((size) => () => stall(url, key, size * MIB, signal)),
    ...assessments.map((fields) => () => client.assess(fields, { signal })),
    () => client.checkPrompt({ text: unknownWords }, { signal }),
  ];
  let answered = 0;
  const repeat = async (trouble: () => Promise<unknown>): Promise<void> => {
    while (!signal.aborted) {
      await trouble().catch((error: unknown) => {
        const isRefusal = error instanceof PhonemarkError && error.code !== 'internal_error';
        if (!isRefusal && !signal.aborted) throw error;
      });
      if (!signal.aborted) answered++;
      await sleep(1000);
    }
  };
  await Promise.all(troubles.map(repeat));
  return answered;
}

/** The waits in milliseconds, shortest first. Any refusal throws. */
async function sendSentences(client: Phonemark, seconds: number): Promise<number[]> {
  const { audio, text } = SAMPLES[0]!;
  const waits: number[] = [];
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; await sleep(PAUSE_MS)) {
    const started = performance.now();
    const { status } = await client.assess({ audio, text });
    if (status !== 'scored') throw new Error(`The other tenant's sentence was ${status}.`);
    waits.push(performance.now() - started);
  }
  return waits.sort((a, b) => a - b);
}

function quantile(sorted: number[], share: number): number {
  return sorted[Math.ceil(share * sorted.length) - 1]!;
}

/** Waits are timed for `seconds`, and then memory is sampled for as long: sampling collects garbage, and takes time. */
export async function noisyNeighbour(server: Server, seconds: number): Promise<Report> {
  const client = new Phonemark({ url: server.url, key: await server.newTenant('A school'), retries: 0 });
  await sendSentences(client, seconds / 6);
  const usual = await sendSentences(client, seconds / 3);

  const stop = new AbortController();
  const trouble = makeTrouble(server.url, await server.newTenant('A noisy neighbour'), stop.signal);
  // The waits must not include this process's own work of making the files.
  await sleep(500);
  const waits = await sendSentences(client, seconds);
  const peakBytes = await server.peakBytesDuring(() => sendSentences(client, seconds), 100);
  stop.abort();
  const usualMs = quantile(usual, 0.5);
  return {
    rows: {
      "the noisy tenant's requests that were answered": await trouble,
      'ms for a sentence alone: median': usualMs,
      'ms for a sentence alone: longest': quantile(usual, 1),
      'sentences sent beside the noisy tenant': waits.length,
      'ms for one of those: median': quantile(waits, 0.5),
      'ms for one of those: 95th percentile': quantile(waits, 0.95),
      'ms for one of those: longest': quantile(waits, 1),
      'peak MiB of the isolate beside the noisy tenant': peakBytes / MIB,
    },
    goals: {
      [`every sentence takes at most ${MOST_TIMES_USUAL} times its usual wait`]:
        quantile(waits, 1) <= MOST_TIMES_USUAL * usualMs,
      [`the isolate stays under ${MOST_BYTES / MIB} MiB beside the noisy tenant`]: peakBytes < MOST_BYTES,
    },
  };
}
