// Times whole requests to the real Worker on loopback beside two aligners, and measures its memory and its cost.
// Usage: npm run bench [-- SPEECHOCEAN762]. Without the corpus, the peers meet four synthetic sentences.
// `npm run bench -- --streams` measures streams alone, and `-- --bill [SPEECHOCEAN762]` the bill.

import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { endWorkerdWithThisProcess } from '../clients/cli/no-orphans.ts';
import { ROOT } from '../clients/cli/root.ts';
import { type AssessRequest, Phonemark } from '../clients/library/index.ts';
import { quantile, sum } from '../engine/numbers.ts';
import { MIB, SAMPLE_RATE } from '../shared/limits.ts';
import { table } from '../shared/node/terminal.ts';
import { sleep } from '../shared/sleep.ts';
import { measureArithmetic } from './measure/arithmetic.ts';
import { measureBill } from './measure/bill.ts';
import { Inspector } from './measure/inspector.ts';
import { startPocketSphinx, startSoundSwallower, type Timer } from './measure/peers.ts';
import { KEY, startProbedWorker } from './measure/probed-worker.ts';
import { corpusRecordings, passage, SAMPLES } from './measure/recordings.ts';
import { measureStreams } from './measure/streams.ts';

const ROUNDS = 5;
const SENTENCE_TARGET_MS = 250;
const PARTS = {
  'acoustic model': /encoder.*wasm/,
  'features and Viterbi': /signal.*wasm/,
  classifier: /ort-.*wasm/,
  decoder: /decoder.*wasm/,
};

const BILL = 'A million recordings of 15 s, kept for 30 days';

endWorkerdWithThisProcess();
if (process.argv[2] === '--bill') {
  print(BILL, await measureBill(process.argv[3]));
  process.exit();
}
const worker = await startProbedWorker();
const url = (await worker.ready).href;
const client = new Phonemark({ url, key: KEY, retries: 0 });
const sentence = passage(5);
const middling = passage(30);
const longest = passage(300);

function print(title: string, rows: (string | number)[][]): void {
  console.log(
    `\n${title}\n${table(rows.map((row) => row.map((cell) => (typeof cell === 'number' ? String(Number(cell.toPrecision(3))) : cell))))}`,
  );
}

async function score({ audio, text }: AssessRequest): Promise<void> {
  const { status } = await client.assess({ audio, text }, { idempotencyKey: null });
  if (status !== 'scored') throw new Error(`Not scored: ${text}`);
}

async function refuse(request: AssessRequest): Promise<void> {
  const error = await score(request).then(
    () => new Error('It was scored, and should have been refused.'),
    (thrown) => thrown,
  );
  if (!(error.status < 500)) throw error;
}

async function times(runs: number, work: () => Promise<unknown>): Promise<number[]> {
  const taken = [];
  for (let run = 0; run < runs; run++) {
    const started = performance.now();
    await work();
    taken.push(performance.now() - started);
  }
  return taken;
}

const medianMs = async (runs: number, work: () => Promise<unknown>): Promise<number> =>
  quantile(await times(runs, work), 0.5);

/** Each recording goes to all three in turn. One that a peer cannot align counts for none of them. */
async function againstPeers(corpus?: string): Promise<void> {
  const recordings = corpus ? await corpusRecordings(corpus) : SAMPLES;
  const timers: Record<string, Timer> = {
    Phonemark: (recording) => medianMs(1, () => score(recording)),
    SoundSwallower: await startSoundSwallower(),
    PocketSphinx: await startPocketSphinx(),
  };
  const rounds: number[][] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const rows: number[][] = [];
    for (const recording of recordings) {
      const row = [recording.samples.length / SAMPLE_RATE];
      for (const timer of Object.values(timers)) row.push(await timer(recording));
      if (row.every(Number.isFinite)) rows.push(row);
    }
    const [seconds, ...totals] = [0, 1, 2, 3].map((column) => sum(rows.map((row) => row[column]!)));
    if (round) rounds.push(totals.map((total) => total / seconds!));
  }
  const rows = Object.keys(timers).map((name, column) => {
    const ratios = rounds.map((round) => round[column]! / round[0]!);
    return [
      name,
      quantile(
        rounds.map((round) => round[column]!),
        0.5,
      ),
      ...[0.5, 0, 1].map((share) => quantile(ratios, share)),
    ];
  });
  print(`${recordings.length} recordings, ${ROUNDS} rounds after one to warm up`, [
    ['', 'ms for each second', 'times ours', 'least', 'most'],
    ...rows,
  ]);
}

async function waits(firstMs: number): Promise<number> {
  const usual = await medianMs(31, () => score(sentence));
  const short = (await medianMs(5, () => score(middling))) / 30;
  const long = (await medianMs(3, () => score(longest))) / 300;
  let scoring = true;
  const background = score(longest).finally(() => {
    scoring = false;
  });
  const beside: number[] = [];
  for (await sleep(300); scoring; await sleep(300)) beside.push(...(await times(1, () => score(sentence))));
  await background;
  print('Waits', [
    ['', 'ms', 'ratio'],
    ['first request of a new isolate, 5 s', firstMs],
    ['warm 5 s sentence', usual],
    ['the same while 300 s are scored: median', quantile(beside, 0.5), quantile(beside, 0.5) / usual],
    ['the same: longest', Math.max(...beside), Math.max(...beside) / usual],
    ['each second of 30 s', short],
    ['each second of 300 s', long, long / short],
  ]);
  return usual;
}

async function cpuParts(inspector: Inspector): Promise<void> {
  const runs = 10;
  const request = passage(15);
  const files = [...(await inspector.cpuDuring(() => times(runs, () => score(request))))];
  const cpuMs = (pattern: RegExp): number =>
    sum(files.filter(([file]) => pattern.test(file)).map(([, ms]) => ms)) / runs;
  const parts = Object.entries(PARTS).map(([name, pattern]): [string, number] => [name, cpuMs(pattern)]);
  print('CPU for 15 s', [
    ['', 'ms'],
    ...parts,
    ['JavaScript, storage and garbage', cpuMs(/^/) - sum(parts.map(([, ms]) => ms))],
  ]);
}

async function stages(): Promise<void> {
  const timings: [string, number][] = [];
  const watching: typeof fetch = async (...inputs) => {
    const response = await fetch(...inputs);
    for (const [, name, ms] of response.headers.get('Server-Timing')!.matchAll(/(\w+);dur=(\d+)/g))
      timings.push([name!, Number(ms)]);
    return response;
  };
  await times(11, () => new Phonemark({ url, key: KEY, fetch: watching }).assess(sentence, { idempotencyKey: null }));
  const rows = [...Map.groupBy(timings, ([name]) => name)].map(([name, own]) => [
    name,
    quantile(
      own.map(([, ms]) => ms),
      0.5,
    ),
  ]);
  print('Stages of a 5 s sentence', [['', 'median ms'], ...rows]);
}

async function memory(inspector: Inspector): Promise<void> {
  const crowd = (count: number, request: AssessRequest): Promise<unknown> =>
    Promise.all(Array.from({ length: count }, () => score(request)));
  const cases: Record<string, () => Promise<unknown>> = {
    '5 s sentence': () => score(sentence),
    '300 s passage': () => score(longest),
    'three of those and 50 sentences at once': () => Promise.all([crowd(3, longest), crowd(50, sentence)]),
    'refusing 80 MB': () => refuse({ audio: new Uint8Array(80e6), text: 'go' }),
    'refusing 30 MiB that are not audio': () => refuse({ audio: new Uint8Array(30 * MIB), text: 'go' }),
    'refusing two hours in 20 KB': () =>
      refuse({ audio: readFileSync(`${ROOT}/test/fixtures/two-hours.flac`), text: 'go' }),
    'refusing 100,000 words': () => refuse({ ...sentence, text: 'word '.repeat(100_000) }),
  };
  const rows = [];
  // In runs of their own, because measuring memory collects garbage and takes time.
  for (const [name, work] of Object.entries(cases))
    rows.push([name, await medianMs(1, work), (await inspector.peakBytesDuring(work, 20)) / MIB]);
  print("The isolate's memory", [['', 'ms', 'peak MiB'], ...rows]);
}

console.log(`${cpus()[0]?.model}, ${cpus().length} cores`);
const firstMs = await medianMs(1, () => score(sentence));
if (process.argv[2] === '--streams') {
  print('Streams', await measureStreams(client, await Inspector.attach(await worker.getInspectorURL(), url)));
  await worker.dispose();
  process.exit();
}
await againstPeers(process.argv[2]);
const sentenceMs = await waits(firstMs);
await stages();
const inspector = await Inspector.attach(await worker.getInspectorURL(), url);
await cpuParts(inspector);
await memory(inspector);
print('Streams', await measureStreams(client, inspector));
await worker.dispose();
print(BILL, await measureBill(process.argv[2]));
const { limit, model } = await measureArithmetic();
print('Arithmetic in int8', [
  ['', 'GOP/s', 'share'],
  ['bare dot products', limit],
  ['the acoustic model, all its time counted', model, model / limit],
]);

if (sentenceMs >= SENTENCE_TARGET_MS) console.error(`\nA warm sentence should take under ${SENTENCE_TARGET_MS} ms.`);
process.exit(Number(sentenceMs >= SENTENCE_TARGET_MS));
