// An engine on every core.

import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { Problem } from '../../shared/problem.ts';
import { createEngine, type Engine } from '../index.ts';
import { commandHost } from './node-command.ts';
import { type Job, type Reply, THREAD_MODULE } from './node-thread.ts';

/** How many inputs for each thread `map` starts beyond the one that it waits for. */
const LOOK_AHEAD = 4;

export interface Task<Input, Output> {
  module: string;
  run(engine: Engine, input: Input): Promise<Output>;
}

/**
 * Work for a pool. It must be its module's default export, and its input and output must survive `structuredClone`.
 *
 * @example
 * export default task(import.meta.url, async (engine, path: string) => engine.decode(await readFile(path)));
 */
export function task<Input, Output>(module: string, run: Task<Input, Output>['run']): Task<Input, Output> {
  return { module, run };
}

export interface PoolOptions {
  /** A folder of models, in place of the shipped ones. */
  models?: string;
  /** The most to use. PHONEMARK_THREADS limits it too, as does the number of cores. */
  threads?: number;
}

export class Pool {
  readonly size: number;
  /** On the calling thread. A pool of one runs its tasks here, and starts no thread. */
  readonly engine: Engine;
  readonly #models: string | undefined;
  readonly #threads = new Set<Worker>();
  readonly #idle: Worker[] = [];
  readonly #waiting: (() => void)[] = [];
  #running = 0;
  #closed = false;

  constructor({ models, threads = Infinity }: PoolOptions = {}) {
    const allowed = Number(process.env.PHONEMARK_THREADS) || Infinity;
    this.size = Math.max(1, Math.floor(Math.min(threads, allowed, availableParallelism())));
    this.engine = createEngine(commandHost(models));
    this.#models = models;
  }

  #startThread(): Worker {
    const thread = new Worker(THREAD_MODULE, { workerData: { phonemarkPool: true, models: this.#models } });
    this.#threads.add(thread);
    return thread;
  }

  async #runOnThread(job: Job): Promise<unknown> {
    const thread = this.#idle.pop() ?? this.#startThread();
    thread.postMessage(job);
    // If the thread dies, this rejects, and the next task starts another.
    const [reply] = (await once(thread, 'message')) as [Reply];
    this.#idle.push(thread);
    if ('output' in reply) return reply.output;
    const { error, name, problem } = reply;
    throw problem ? new Problem(problem, error.message) : Object.assign(error, { name });
  }

  /** Runs the task once a thread is free. A `Problem` stays one; any other error keeps its name, message and stack. */
  async run<Input, Output>({ module, run }: Task<Input, Output>, input: Input): Promise<Output> {
    if (this.#running < this.size) this.#running++;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      if (this.#closed) throw new Error('The pool is closed.');
      return await (this.size > 1
        ? (this.#runOnThread({ module, input }) as Promise<Output>)
        : run(this.engine, input));
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#running--;
    }
  }

  /** The outputs in the inputs' order. Only a few are held at once. */
  map<Input, Output>(work: Task<Input, Output>, inputs: Iterable<Input>): AsyncGenerator<Output> {
    return inOrder(inputs, this.size * LOOK_AHEAD, (input) => this.run(work, input));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#threads].map((thread) => thread.terminate()));
  }
}

/** Starts up to `ahead` inputs at once, and yields their results in the inputs' order. */
export async function* inOrder<Input, Output>(
  inputs: Iterable<Input>,
  ahead: number,
  start: (input: Input) => Promise<Output>,
): AsyncGenerator<Output> {
  const started: Promise<Output>[] = [];
  for (const input of inputs) {
    const result = start(input);
    // A failure is thrown when its turn comes.
    result.catch(() => {});
    if (started.push(result) >= ahead) yield started.shift()!;
  }
  yield* started;
}

export async function withPool<T>(options: PoolOptions, use: (pool: Pool) => Promise<T>): Promise<T> {
  const pool = new Pool(options);
  try {
    return await use(pool);
  } finally {
    await pool.close();
  }
}
