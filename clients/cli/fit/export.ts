// Writes the align stage's evidence for a corpus, on every core, in shards that a second run does not make again.

import { hash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { SCORING_VERSION } from '../../../engine/artifacts.ts';
import { sum } from '../../../engine/numbers.ts';
import { progress } from '../../../shared/node/progress.ts';
import { UsageError } from '../../../shared/node/usage-error.ts';
import { readManifest } from '../local-stages.ts';
import type { Reading } from './reading.ts';

const SHARD_READINGS = 50;

export interface Shard {
  path: string;
  readings: Reading[];
}

export interface ExportOptions {
  folder: string;
  models: string;
  withLandmarks: boolean;
}

async function makeShards(shards: Shard[], { models, withLandmarks }: ExportOptions): Promise<void> {
  const show = progress('Aligning recordings', sum(shards.map(({ readings }) => readings.length)));
  const threads = shards.slice(0, availableParallelism()).map(
    () =>
      new Worker(new URL('../phonemark.js', import.meta.url), {
        workerData: { entry: './fit/export-thread.ts', models, withLandmarks },
      }),
  );
  const queue = shards.values();
  let done = 0;
  const work = async (thread: Worker): Promise<void> => {
    for (const shard of queue) {
      thread.postMessage(shard);
      const [failure] = await once(thread, 'message');
      if (failure) throw new UsageError(failure);
      done += shard.readings.length;
      show(done);
    }
  };
  await Promise.all(threads.map(work)).finally(() => Promise.all(threads.map((thread) => thread.terminate())));
}

/** `sets.json` in the folder names each set's shards. */
export async function exportEvidence(sets: Record<string, Reading[]>, options: ExportOptions): Promise<void> {
  const { files, thresholds } = await readManifest(options.models);
  const maker = [SCORING_VERSION, files.acoustic, files.classifier, files.lexicon, thresholds, options.withLandmarks];
  const shardsOf = (all: Reading[]): Shard[] =>
    Array.from({ length: Math.ceil(all.length / SHARD_READINGS) }, (_, index) => {
      const readings = all.slice(index * SHARD_READINGS, (index + 1) * SHARD_READINGS);
      return { readings, path: join(options.folder, `${hash('sha1', JSON.stringify([maker, readings]))}.msgpack`) };
    });
  const shards = Object.entries(sets).map(([name, readings]) => [name, shardsOf(readings)] as const);
  await mkdir(options.folder, { recursive: true });
  await makeShards(
    shards.flatMap(([, own]) => own).filter(({ path }) => !existsSync(path)),
    options,
  );
  const names = shards.map(([name, own]) => [name, own.map(({ path }) => basename(path))]);
  await writeFile(join(options.folder, 'sets.json'), JSON.stringify(Object.fromEntries(names)));
}
