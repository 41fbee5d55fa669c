// Local workerd neither enforces an isolate's 128 MB nor bills its CPU, so this measures both.

import { once } from 'node:events';
import type { Profiler } from 'node:inspector';
import { sleep } from '../../shared/sleep.ts';

type Heap = Record<'usedSize' | 'embedderHeapUsedSize' | 'backingStorageSize', number>;

export class Inspector {
  readonly #socket: WebSocket;
  readonly #worker: URL | string;
  #id = 0;

  private constructor(socket: WebSocket, worker: URL | string) {
    this.#socket = socket;
    this.#worker = worker;
  }

  /** The Worker must be running probe.ts. */
  static async attach(inspector: URL | string, worker: URL | string): Promise<Inspector> {
    const socket = new WebSocket(new URL('/core:user:phonemark', inspector));
    await once(socket, 'open');
    return new Inspector(socket, worker);
  }

  #ask<T>(method: string): Promise<T> {
    const id = ++this.#id;
    return new Promise((resolve, reject) => {
      const listen = ({ data }: MessageEvent): void => {
        const { id: answered, result, error } = JSON.parse(data);
        if (answered !== id) return;
        this.#socket.removeEventListener('message', listen);
        if (error) reject(new Error(`${method}: ${error.message}`));
        else resolve(result);
      };
      this.#socket.addEventListener('message', listen);
      this.#socket.send(JSON.stringify({ id, method }));
    });
  }

  async #probe(): Promise<{ wasmBytes: number }> {
    return (await fetch(new URL('/probe', this.#worker))).json();
  }

  /** The heap, array buffers and WebAssembly together, each time after a garbage collection. */
  async peakBytesDuring(work: () => Promise<unknown>, pauseMs = 0): Promise<number> {
    let peak = 0;
    let done = false;
    const working = work().finally(() => {
      done = true;
    });
    while (!done) {
      const { wasmBytes } = await this.#probe();
      // Again, for what the Worker has dropped since. An idle isolate does not answer this, so it is not awaited.
      this.#ask('HeapProfiler.collectGarbage');
      const heap = await this.#ask<Heap>('Runtime.getHeapUsage');
      peak = Math.max(peak, heap.usedSize + heap.embedderHeapUsedSize + heap.backingStorageSize + wasmBytes);
      await sleep(pauseMs);
    }
    await working;
    return peak;
  }

  /** Milliseconds of the isolate's CPU, by the file that was running. */
  async cpuDuring(work: () => Promise<unknown>): Promise<Map<string, number>> {
    await this.#ask('Profiler.enable');
    await this.#ask('Profiler.start');
    await work();
    const {
      nodes,
      samples = [],
      timeDeltas = [],
    } = (await this.#ask<Profiler.StopReturnType>('Profiler.stop')).profile;
    const frames = new Map(nodes.map(({ id, callFrame }) => [id, callFrame]));
    const times = new Map<string, number>();
    samples.forEach((id, index) => {
      const { url, functionName } = frames.get(id)!;
      if (functionName !== '(idle)') times.set(url, (times.get(url) ?? 0) + timeDeltas[index]! / 1000);
    });
    return times;
  }

  close(): void {
    this.#socket.close();
  }
}
