// Local workerd does not enforce an isolate's 128 MB, so this measures it: heap, array buffers and WebAssembly.

import { once } from 'node:events';

export class IsolateMemory {
  readonly #socket: WebSocket;
  readonly #worker: URL;
  #id = 0;

  private constructor(socket: WebSocket, worker: URL) {
    this.#socket = socket;
    this.#worker = worker;
  }

  /** The Worker must be running memory-probe.ts. */
  static async attach(inspector: URL, worker: URL): Promise<IsolateMemory> {
    const socket = new WebSocket(new URL('/core:user:phonemark', inspector));
    await once(socket, 'open');
    return new IsolateMemory(socket, worker);
  }

  async #ask(method: string): Promise<Record<string, number>> {
    this.#socket.send(JSON.stringify({ id: ++this.#id, method }));
    for (;;) {
      const { id, result, error } = JSON.parse((await once(this.#socket, 'message'))[0].data);
      if (id !== this.#id) continue;
      if (error) throw new Error(`${method}: ${error.message}`);
      return result;
    }
  }

  async #liveBytes(): Promise<number> {
    const wasm: number = await (await fetch(new URL('/wasm-bytes', this.#worker))).json();
    const { usedSize = 0, embedderHeapUsedSize = 0, backingStorageSize = 0 } = await this.#ask('Runtime.getHeapUsage');
    return usedSize + embedderHeapUsedSize + backingStorageSize + wasm;
  }

  /** Sampled after a garbage collection, as often as the isolate's thread is free. */
  async peakDuring(work: () => Promise<unknown>): Promise<number> {
    let [peak, done] = [0, false];
    const working = work().finally(() => {
      done = true;
    });
    while (!done) peak = Math.max(peak, await this.#liveBytes());
    await working;
    return peak;
  }

  close(): void {
    this.#socket.close();
  }
}
