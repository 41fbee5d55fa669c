// One core's share of export.ts.

import { renameSync, writeFileSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { pack } from '../../../engine/packing.ts';
import { loadStages } from '../local-stages.ts';
import { describe } from './describe.ts';
import type { Shard } from './export.ts';

const stages = await loadStages(workerData.models);

parentPort!.on('message', async ({ path, readings }: Shard) => {
  const described = [];
  for (const reading of readings) {
    try {
      described.push(await describe(reading, stages, workerData.withLandmarks));
    } catch (error) {
      return parentPort!.postMessage(`${reading.path}: ${(error as Error).message}`);
    }
  }
  writeFileSync(`${path}.part`, pack(described));
  renameSync(`${path}.part`, path);
  parentPort!.postMessage(null);
});
