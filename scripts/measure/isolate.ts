// Where the isolate's CPU goes, and how much memory it takes.

import { readFileSync } from 'node:fs';
import { ROOT } from '../../clients/cli/root.ts';
import { type AssessRequest, PhonemarkError } from '../../clients/library/index.ts';
import { sum } from '../../engine/numbers.ts';
import { MAX_AUDIO_SECONDS, MIB } from '../../shared/limits.ts';
import type { Recording } from './recordings.ts';
import type { Setting } from './setting.ts';
import { joined } from './sizes.ts';
import { atMost, type Table } from './tables.ts';

const RUNS = 10;
const MOST_MIB = 90;
const PARTS = {
  'the acoustic model': /encoder.*wasm/,
  'features and Viterbi': /signal.*wasm/,
  'the classifier': /ort-.*wasm/,
};

export async function measureCpu({ sentences, score, inspect }: Setting): Promise<Table> {
  const passages = Array.from({ length: RUNS }, (_, run) => joined(sentences, 15, 4 * run));
  const files = await (await inspect()).cpuDuring(async () => {
    for (const passage of passages) await score(passage);
  });
  const cpuMs = (pattern: RegExp): number => sum([...files].map(([file, ms]) => (pattern.test(file) ? ms : 0))) / RUNS;
  const parts = Object.entries(PARTS).map(([name, pattern]): [string, number] => [name, cpuMs(pattern)]);
  return [
    ['CPU for 15 s of WAV', 'ms'],
    ...parts,
    ['JavaScript, storage and garbage', cpuMs(/^/) - sum(parts.map(([, ms]) => ms))],
  ];
}

export async function measureMemory({ sentences, sentence, client, score, inspect }: Setting): Promise<Table> {
  const longest = joined(sentences, MAX_AUDIO_SECONDS);
  const crowd = (count: number, recording: Recording): Promise<unknown> =>
    Promise.all(Array.from({ length: count }, () => score(recording)));
  const refuse = async (request: AssessRequest): Promise<void> => {
    const error = await client.assess(request).catch((thrown: unknown) => thrown);
    if (!(error instanceof PhonemarkError && error.status && error.status < 500))
      throw new Error('A bad request was not refused.', { cause: error });
  };
  const cases: Record<string, () => Promise<unknown>> = {
    'a sentence': () => score(sentence),
    'five minutes': () => score(longest),
    'three of those and 50 sentences at once': () => Promise.all([crowd(3, longest), crowd(50, sentence)]),
    'refusing 80 MB': () => refuse({ audio: new Uint8Array(80e6), text: 'go' }),
    'refusing 30 MiB that are not audio': () => refuse({ audio: new Uint8Array(30 * MIB), text: 'go' }),
    'refusing two hours of audio in 20 KB': () =>
      refuse({ audio: readFileSync(`${ROOT}/test/fixtures/two-hours.flac`), text: 'go' }),
    'refusing 100,000 words': () => refuse({ audio: sentence.audio, text: 'word '.repeat(100_000) }),
  };
  const rows: Table = [['', 'peak MiB', 'goal']];
  for (const [name, work] of Object.entries(cases)) {
    const peak = (await (await inspect()).peakBytesDuring(work, 20)) / MIB;
    rows.push([name, peak, atMost(MOST_MIB, peak)]);
  }
  return rows;
}
