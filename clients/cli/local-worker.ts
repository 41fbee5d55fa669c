// The real Worker in workerd on this machine, with the bindings that wrangler.toml gives it.

import { join, resolve } from 'node:path';
import { convertV4MiniflareOptions, Miniflare } from 'miniflare';
import { unstable_getMiniflareWorkerOptions } from 'wrangler';
import { UsageError } from '../../shared/node/usage-error.ts';
import { migrate } from './local-database.ts';
import { ROOT, SHIPPED_MODELS } from './root.ts';
import { gatherAssets, temporaryFolder } from './static-assets.ts';
import { workerModules } from './worker-modules.ts';

export interface LocalOptions {
  secrets: Record<string, string>;
  /** Given each line of the Worker's log. Without it, only failures are shown. */
  onLog?: (line: string) => unknown;
  /** 0 or absent: any free one. */
  port?: number;
  /** Absent: a temporary folder. */
  persistTo?: string;
  models?: string;
  /** For measuring: an entry module to run in place of the Worker's own, with the inspector on. */
  probe?: string;
}

export async function startWorker({
  secrets,
  onLog,
  port = 0,
  persistTo,
  models,
  probe,
}: LocalOptions): Promise<Miniflare> {
  if (models) await (await import('./check-models.ts')).checkModels(models);
  const directory = persistTo ? resolve(persistTo, 'assets') : temporaryFolder();
  await gatherAssets(models ?? SHIPPED_MODELS, directory);
  const { workerOptions, main } = unstable_getMiniflareWorkerOptions(join(ROOT, 'wrangler.toml'), undefined, {
    overrides: { assets: { directory } },
  });
  const { modulesRules: _, ...bindings } = workerOptions;
  const worker = new Miniflare(
    convertV4MiniflareOptions({
      ...bindings,
      name: 'phonemark',
      modules: await workerModules(probe ?? main!),
      modulesRoot: ROOT,
      bindings: { ...secrets, PHONEMARK_LOCAL: true },
      handleStructuredLogs: ({ level, message }) =>
        void (onLog ? onLog(message) : level === 'error' && console.error(message)),
      host: '127.0.0.1',
      port,
      inspectorPort: probe ? 0 : undefined,
      cf: false,
      resourcePersistencePath: persistTo && resolve(persistTo),
    }),
  );
  try {
    await worker.ready;
    await migrate(worker);
  } catch (error) {
    await worker.dispose().catch(() => {});
    throw /already in use/i.test(String(error))
      ? new UsageError(`Port ${port} is in use. Choose another with --port.`)
      : error;
  }
  return worker;
}
