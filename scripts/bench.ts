// The benchmark: the real Worker on loopback, the engine and the command line. docs/performance.md says what it measures.
// Usage: npm run bench -- [SPEECHOCEAN762] [--write] [--release CHECKOUT] [--all | --PART ...]

import { readFile, writeFile } from 'node:fs/promises';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { endWorkerdWithThisProcess } from '../clients/cli/no-orphans.ts';
import { ROOT } from '../clients/cli/root.ts';
import { againstPeers } from './measure/against-peers.ts';
import { measureArithmetic } from './measure/arithmetic.ts';
import { measureBill } from './measure/bill.ts';
import { measureCpu, measureMemory } from './measure/isolate.ts';
import { type Setting, setUp } from './measure/setting.ts';
import { measureStreams } from './measure/streams.ts';
import { fillTable, plainTable, type Table } from './measure/tables.ts';
import { measureWaits } from './measure/waits.ts';
import { measureWays } from './measure/ways.ts';

const PAGE = join(ROOT, 'docs/performance.md');

/** In this order, since the inspector slows what comes after it. */
const PARTS: Record<string, (setting: Setting) => Promise<Table>> = {
  peers: againstPeers,
  waits: (setting) => measureWaits(setting, release),
  ways: measureWays,
  arithmetic: measureArithmetic,
  bill: measureBill,
  streams: measureStreams,
  cpu: measureCpu,
  memory: measureMemory,
};
/** They wait for speech at its own pace, and so run only when they are asked for. */
const SLOW_PARTS = ['bill', 'streams'];

const switches = Object.fromEntries(
  ['all', 'write', ...Object.keys(PARTS)].map((name) => [name, { type: 'boolean' } as const]),
);
const given = parseArgs({ options: { ...switches, release: { type: 'string' } }, allowPositionals: true });
const options: Record<string, unknown> = given.values;
const [corpus, release] = [given.positionals[0], given.values.release].map(
  (path) => path && resolve(process.env.INIT_CWD ?? '.', path),
);
const named = Object.keys(PARTS).filter((name) => options.all || options[name]);
const chosen = named.length ? named : Object.keys(PARTS).filter((name) => !SLOW_PARTS.includes(name));

/** A part that fails does not cost the others their figures. */
async function report(name: string, measure: () => Promise<Table>): Promise<void> {
  const started = performance.now();
  try {
    const rows = await measure();
    console.log(`\n${name}, in ${Math.round((performance.now() - started) / 1000)} s\n${plainTable(rows)}`);
    if (options.write) await writeFile(PAGE, fillTable(await readFile(PAGE, 'utf8'), name, rows));
  } catch (error) {
    console.error(`\n${name} failed:`, error);
    process.exitCode = 1;
  }
}

endWorkerdWithThisProcess();
// Each Worker that is started leaves a folder to remove at the exit.
process.setMaxListeners(Infinity);
const setting = await setUp(corpus);
const speech = corpus ? "speechocean762's test speakers" : 'synthetic sentences';
await report('setting', async () => [
  ['CPU', 'cores', 'Node', 'model', 'speech'],
  [cpus()[0]!.model, cpus().length, process.versions.node, setting.engine.model, speech],
]);
for (const name of chosen) await report(name, () => PARTS[name]!(setting));
await setting.close();
process.exit();
