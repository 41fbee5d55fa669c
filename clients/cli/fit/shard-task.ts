// One shard of export.ts.

import { renameSync, writeFileSync } from 'node:fs';
import { task } from '../../../engine/hosts/node-pool.ts';
import { pack } from '../../../engine/packing.ts';
import { UsageError } from '../../../shared/node/usage-error.ts';
import { describe, type Purpose } from './describe.ts';
import type { Shard } from './export.ts';

export default task(import.meta.url, async (engine, shard: Shard & { purpose: Purpose }) => {
  const described = [];
  for (const reading of shard.readings) {
    try {
      described.push(await describe(reading, engine, shard.purpose));
    } catch (error) {
      throw new UsageError(`${reading.path}: ${(error as Error).message}`);
    }
  }
  writeFileSync(`${shard.path}.part`, pack(described));
  renameSync(`${shard.path}.part`, shard.path);
  return described.length;
});
