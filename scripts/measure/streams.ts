// Streams at their audio's own pace, through the client library, beside uploads of the same recordings.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Phonemark, Progress } from '../../clients/library/index.ts';
import { MIB, SAMPLE_RATE } from '../../shared/limits.ts';
import { sleep } from '../../shared/sleep.ts';
import type { Recording } from './recordings.ts';
import type { Setting } from './setting.ts';
import { joined } from './sizes.ts';
import { atLeast, atMost, type Table } from './tables.ts';
import { median, timeMs } from './timing.ts';

const WRITE_SAMPLES = SAMPLE_RATE / 10;
const CROWD = 18;
/** A class begins within a few seconds. */
const CROWD_START_MS = 4000;

interface Streamed {
  /** From `end` to the result. */
  endMs: number;
  /** For each word, from when its end was spoken until progress first had it. */
  lagsSeconds: number[];
  /** It was neither refused nor cut. */
  wasHeld: boolean;
}

export async function atOwnPace(client: Phonemark, { samples, text }: Recording): Promise<Streamed> {
  const began = performance.now();
  const seenAt = new Map<number, number>();
  const onProgress = ({ words }: Progress): void => {
    for (const { span } of words) if (!seenAt.has(span[0])) seenAt.set(span[0], (performance.now() - began) / 1000);
  };
  let wasHeld = true;
  const onInterrupted = (): void => {
    wasHeld = false;
  };
  const stream = client.stream({ text, onProgress, onInterrupted });
  for (let end = WRITE_SAMPLES; end <= samples.length; end += WRITE_SAMPLES) {
    await sleep(Math.max(began + (1000 * end) / SAMPLE_RATE - performance.now(), 0));
    stream.write(samples.subarray(end - WRITE_SAMPLES, end));
  }
  const endedAt = performance.now();
  const { status, words } = await stream.end();
  if (status !== 'scored') throw new Error(`Not scored: ${text}`);
  const lagsSeconds = words.flatMap(({ span, end }) => (span && end ? (seenAt.get(span[0]) ?? Infinity) - end : []));
  return { endMs: performance.now() - endedAt, lagsSeconds, wasHeld };
}

/** Of the newest workerd's thread, on Linux. The inspector's profile cannot tell a stream's waits from its work. */
export async function cpuMs(work: () => Promise<unknown>): Promise<number> {
  if (process.platform !== 'linux') return work().then(() => Number.NaN);
  const workerd = execFileSync('pgrep', ['-n', '-P', String(process.pid), 'workerd'], { encoding: 'utf8' }).trim();
  const nanoseconds = (): number => Number.parseInt(readFileSync(`/proc/${workerd}/schedstat`, 'utf8'), 10);
  const before = nanoseconds();
  await work();
  return (nanoseconds() - before) / 1e6;
}

const medianLag = (streams: Streamed[]): number => median(streams.flatMap(({ lagsSeconds }) => lagsSeconds));

async function inTurns({ client, score }: Setting, recording: Recording, rounds: number) {
  const streams: Streamed[] = [];
  const uploads: number[] = [];
  const cpu = { stream: 0, upload: 0 };
  for (let round = 0; round < rounds; round++) {
    cpu.stream += (await cpuMs(async () => streams.push(await atOwnPace(client, recording)))) / rounds;
    cpu.upload += (await cpuMs(async () => uploads.push(await timeMs(() => score(recording))))) / rounds;
  }
  return { streams, cpu, streamMs: median(streams.map(({ endMs }) => endMs)), uploadMs: median(uploads) };
}

function crowd(client: Phonemark, recording: Recording): Promise<Streamed[]> {
  const delays = Array.from({ length: CROWD }, (_, index) => (index * CROWD_START_MS) / CROWD);
  return Promise.all(delays.map((delay) => sleep(delay).then(() => atOwnPace(client, recording))));
}

/** About six minutes. The memory has a run of its own, because measuring it takes time. */
export async function measureStreams(setting: Setting): Promise<Table> {
  const { client, sentences, sentence, score, inspect } = setting;
  const minute = joined(sentences, 60);
  await score(minute);
  await atOwnPace(client, joined(sentences, 10));
  const long = await inTurns(setting, minute, 3);
  const short = await inTurns(setting, sentence, 7);
  const together = await crowd(client, minute);
  const held = together.filter(({ wasHeld }) => wasHeld).length;
  const peakMib = (await (await inspect()).peakBytesDuring(() => crowd(client, minute), 250)) / MIB;
  const beside = (stream: number, upload: number, goal: number): Table[number] => [
    stream,
    upload,
    stream / upload,
    atMost(goal, stream / upload),
  ];
  const alone = (figure: number, goal: number): Table[number] => [figure, '', '', atMost(goal, figure)];
  return [
    ['', 'stream', 'upload', 'ratio', 'goal'],
    ['ms from `end` to the result, for a minute', ...beside(long.streamMs, long.uploadMs, 0.25)],
    ['the same, for a sentence', ...beside(short.streamMs, short.uploadMs, 1)],
    ['ms of CPU, for a minute', ...beside(long.cpu.stream, long.cpu.upload, 3)],
    ['the same, for a sentence', ...beside(short.cpu.stream, short.cpu.upload, 3)],
    ["seconds from a word's end to `progress`: median", ...alone(medianLag(long.streams), 0.6)],
    [`streams held, of ${CROWD} of a minute at once`, held, '', '', atLeast(15, held)],
    ['their seconds to `progress`: median', ...alone(medianLag(together), 0.6)],
    ['their ms from `end` to the result: median', median(together.map(({ endMs }) => endMs))],
    ["the isolate's peak MiB meanwhile", ...alone(peakMib, 100)],
  ];
}
