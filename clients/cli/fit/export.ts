// Writes the align stage's evidence for a corpus, on every core, in shards that a second run does not make again.

import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { nodeHost } from '../../../engine/hosts/node.ts';
import { withPool } from '../../../engine/hosts/node-pool.ts';
import { createEngine } from '../../../engine/index.ts';
import { sum } from '../../../engine/numbers.ts';
import { progress } from '../../../shared/node/progress.ts';
import type { Purpose } from './describe.ts';
import type { Reading } from './reading.ts';
import writeShard from './shard-task.ts';

const SHARD_READINGS = 50;

export interface Shard {
  path: string;
  readings: Reading[];
}

export interface ExportOptions {
  folder: string;
  models: string;
  purpose: Purpose;
}

async function makeShards(shards: Shard[], { models, purpose }: ExportOptions): Promise<void> {
  const show = progress('Aligning recordings', sum(shards.map(({ readings }) => readings.length)));
  const inputs = shards.map((shard) => ({ ...shard, purpose }));
  let done = 0;
  await withPool({ models }, async (pool) => {
    for await (const count of pool.map(writeShard, inputs)) {
      done += count;
      show(done);
    }
  });
}

/** `sets.json` in the folder names each set's shards. */
export async function exportEvidence(sets: Record<string, Reading[]>, options: ExportOptions): Promise<void> {
  const maker = [await createEngine(nodeHost(options.models)).modelName(), options.purpose];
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
