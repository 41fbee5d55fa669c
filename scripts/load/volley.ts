// Sends many requests in one moment. Node's `fetch` takes milliseconds of this process's own CPU to encode each form,
// which would spread a thousand of them over seconds, and it does not say when a request has left.

import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { buffer } from 'node:stream/consumers';

export class Volley {
  readonly #count: number;
  readonly #ready = Promise.withResolvers<void>();
  readonly #fired = Promise.withResolvers<void>();
  readonly #written: Promise<unknown>[] = [];
  #encoded = 0;

  constructor(count: number) {
    this.#count = count;
  }

  /** The first `count` requests are encoded, and wait for `fire`. Later ones, such as retries, go at once. */
  readonly fetch: typeof fetch = async (url, init) => {
    if (this.#written.length === this.#count) return fetch(url, init);
    const form = new Request(url, init);
    const body = new Uint8Array(await form.arrayBuffer());
    if (++this.#encoded === this.#count) this.#ready.resolve();
    await this.#fired.promise;
    const sent = request(form.url, { method: form.method, headers: Object.fromEntries(form.headers), agent: false });
    this.#written.push(once(sent.end(body), 'finish'));
    const [answer] = (await once(sent, 'response')) as [IncomingMessage];
    const headers = answer.headers as Record<string, string>;
    return new Response(await buffer(answer), { status: answer.statusCode, headers });
  };

  /** Gives the milliseconds from the first connection until the last request's last byte was written. */
  async fire(): Promise<number> {
    await this.#ready.promise;
    const started = performance.now();
    this.#fired.resolve();
    await this.#fired.promise;
    await Promise.all(this.#written);
    return performance.now() - started;
  }
}
