// Times whole requests to the real Worker on loopback, and measures its isolate's memory. Usage: npm run bench

import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { readSamples } from '../clients/cli/evaluate/rooms.ts';
import { ROOT, startWorker } from '../clients/cli/local-worker.ts';
import { table } from '../clients/cli/render.ts';
import { isProblem, Service } from '../clients/cli/service.ts';
import { wav } from '../clients/cli/wav.ts';
import { MIB, SAMPLE_RATE } from '../shared/limits.ts';
import { quantile } from '../shared/numbers.ts';
import { IsolateMemory } from './isolate-memory.ts';

const SENTENCE = 'I think the little boat will sail across the water before dark, ';
const SENTENCE_TARGET_MS = 250;

process.env.MINIFLARE_WORKERD_V8_FLAGS = '--expose-gc';
const speech = await readSamples(readFileSync(`${ROOT}/docs/samples/right.wav`));
const worker = await startWorker({ key: 'bench', probe: `${ROOT}/scripts/memory-probe.ts` });
const url = await worker.ready;
const service = new Service(url.href, 'bench');

/** The sample, read once every five seconds. */
function passage(seconds: number): () => Promise<void> {
  const samples = new Int16Array(seconds * SAMPLE_RATE);
  for (let at = 0; at < samples.length; at += 5 * SAMPLE_RATE) samples.set(speech, at);
  const audio = wav(samples);
  return async () => {
    const answer = await service.assess(audio, { text: SENTENCE.repeat(seconds / 5) });
    if (isProblem(answer) || answer.scores?.completeness !== 100)
      throw new Error(`Not judged whole: ${JSON.stringify(answer).slice(0, 300)}`);
  };
}

function refused(audio: Uint8Array<ArrayBuffer>, text: string): () => Promise<void> {
  return async () => {
    if (!isProblem(await service.assess(audio, { text }))) throw new Error('Not refused.');
  };
}

async function endlessBody(): Promise<void> {
  const head = '--b\r\nContent-Disposition: form-data; name="audio"\r\n\r\n';
  const headers = { Authorization: 'Bearer bench', 'Content-Type': 'multipart/form-data; boundary=b' };
  const init = { method: 'POST', headers, body: new Blob([head, new Uint8Array(80e6)]).stream(), duplex: 'half' };
  const { status } = await fetch(new URL('/v1/assessments', url), init);
  if (status !== 413) throw new Error(`Not refused: ${status}.`);
}

async function medianMs(request: () => Promise<unknown>, runs: number): Promise<number> {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await request();
    times.push(performance.now() - start);
  }
  return Math.round(quantile(times, 0.5));
}

const [sentence, longest] = [passage(5), passage(300)];
const firstMs = await medianMs(sentence, 1);
await medianMs(sentence, 10);
const cases: [name: string, request: () => Promise<unknown>, runs: number][] = [
  ['5 s sentence', sentence, 31],
  ['30 s passage', passage(30), 5],
  ['300 s passage', longest, 3],
  ['three 300 s passages at once', () => Promise.all([longest(), longest(), longest()]), 1],
  ['refusing 80 MB with a length', refused(new Uint8Array(80e6), 'go'), 3],
  ['refusing 80 MB without one', endlessBody, 3],
  ['refusing two hours in 20 KB', refused(readFileSync(`${ROOT}/test/fixtures/two-hours.flac`), 'go'), 3],
  ['refusing 100,000 words', refused(wav(speech), 'word '.repeat(100_000)), 3],
  ['refusing 50,000 digits', refused(wav(speech), '7'.repeat(50_000)), 3],
];

const times = [];
for (const [name, request, runs] of cases) {
  console.error(`Timing: ${name}`);
  times.push(await medianMs(request, runs));
}
// In runs of their own, because measuring memory collects garbage and takes time.
const memory = await IsolateMemory.attach(await worker.getInspectorURL(), url);
const rows = [
  ['', 'median ms', 'peak MiB'],
  ['first request of the isolate', String(firstMs), ''],
];
for (const [index, [name, request]] of cases.entries())
  rows.push([name, String(times[index]), ((await memory.peakDuring(request)) / MIB).toFixed(0)]);
memory.close();
await worker.dispose();

console.log(`${cpus()[0]?.model}, ${cpus().length} cores\n${table(rows)}`);
if (times[0]! >= SENTENCE_TARGET_MS) {
  console.error(`A warm sentence should take under ${SENTENCE_TARGET_MS} ms.`);
  process.exitCode = 1;
}
