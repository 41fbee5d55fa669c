// One thread of a pool (node-pool.ts), with an engine of its own.

import { parentPort, workerData } from 'node:worker_threads';
import { Problem, type ProblemCode } from '../../shared/problem.ts';
import { createEngine } from '../index.ts';
import { commandHost } from './node-command.ts';

export const THREAD_MODULE = new URL(import.meta.url);

export interface Job {
  module: string;
  input: unknown;
}

/** An error loses its class and its own fields between threads, so they are sent beside it. */
export type Reply = { output: unknown } | { error: Error; name: string; problem?: ProblemCode };

if (workerData?.phonemarkPool) {
  const engine = createEngine(commandHost(workerData.models));
  parentPort!.on('message', async ({ module, input }: Job) => {
    try {
      parentPort!.postMessage({ output: await (await import(module)).default.run(engine, input) });
    } catch (thrown) {
      const error = thrown instanceof Error ? thrown : new Error(String(thrown));
      parentPort!.postMessage({ error, name: error.name, problem: error instanceof Problem ? error.code : undefined });
    }
  });
}
