// The service under test, in a process that can be killed and started again on the same data.

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { temporaryFolder } from '../../clients/cli/static-assets.ts';
import { Phonemark } from '../../clients/library/index.ts';
import type { ShownKey, Tenant } from '../../shared/accounts.ts';
import { Inspector } from '../measure/inspector.ts';

const ADMIN_KEY = 'measuring-admin';

/** What a phase measured, and whether it met its goals. */
export interface Report {
  rows: Record<string, number>;
  goals: Record<string, boolean>;
}

export class Server {
  url = '';
  readonly #folder = temporaryFolder();
  #inspectorUrl = '';
  #inspector: Inspector | undefined;
  #kill: () => Promise<unknown> = async () => {};

  async start(): Promise<void> {
    const port = this.url ? new URL(this.url).port : '0';
    const child = fork(join(import.meta.dirname, '../measure/server.ts'), [port, this.#folder, ADMIN_KEY], {
      detached: true,
      env: { ...process.env, NODE_COMPILE_CACHE: join(this.#folder, 'compile-cache') },
    });
    const exited = once(child, 'exit');
    const [addresses] = await Promise.race([once(child, 'message'), exited]);
    if (!addresses?.url) throw new Error('The server did not start.');
    this.url = addresses.url;
    this.#inspectorUrl = addresses.inspector;
    this.#kill = () => {
      // The whole group, so that workerd dies in the same instant.
      process.kill(-child.pid!, 'SIGKILL');
      return exited;
    };
  }

  async kill(): Promise<void> {
    this.#inspector?.close();
    this.#inspector = undefined;
    await this.#kill();
  }

  /** The key of a new tenant. */
  async newTenant(name: string): Promise<string> {
    const admin = new Phonemark({ url: this.url, key: ADMIN_KEY });
    const { id } = await admin.request<Tenant>('POST', '/v1/tenants', { name });
    return (await admin.request<ShownKey>('POST', `/v1/tenants/${id}/keys`, {})).key;
  }

  async peakBytesDuring(work: () => Promise<unknown>, pauseMs: number): Promise<number> {
    this.#inspector ??= await Inspector.attach(this.#inspectorUrl, this.url);
    return this.#inspector.peakBytesDuring(work, pauseMs);
  }
}
