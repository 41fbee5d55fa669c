// `serve` needs Cloudflare's runtime and a newer Node, which are too large to install for everyone.

import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import project from '../../package.json' with { type: 'json' };
import { UsageError } from '../../shared/node/usage-error.ts';
import type { ServeOptions } from './serve.ts';

/** What wrangler asks for. */
const LEAST_NODE = '22.19';
const require = createRequire(import.meta.url);

function isInstalled(name: string): boolean {
  try {
    return Boolean(require.resolve(`${name}/package.json`));
  } catch {
    return false;
  }
}

/** Runs the same command under the `node` package's Node. It ends when this process does, however that ends. */
function rerunInPackagedNode(): void {
  const execPath = require.resolve(`node/${require('node/package.json').bin.node}`);
  const env = { ...process.env, PHONEMARK_RERUN: '1' };
  fork(process.argv[1]!, process.argv.slice(2), { execPath, env }).on('exit', (code) => process.exit(code ?? 1));
}

export async function launchServe(options: ServeOptions): Promise<void> {
  const isOld = process.versions.node.localeCompare(LEAST_NODE, 'en', { numeric: true }) < 0;
  const isRerun = Boolean(process.env.PHONEMARK_RERUN);
  const missing: (keyof typeof project.devDependencies)[] = (['wrangler', 'miniflare'] as const).filter(
    (name) => !isInstalled(name),
  );
  if (isOld && (isRerun || !isInstalled('node'))) missing.push('node');
  if (missing.length) {
    const packages = missing.map((name) => `${name}@${project.devDependencies[name]}`).join(' ');
    throw new UsageError(
      `serve runs the Worker in Cloudflare's runtime, which needs wrangler and Node ${LEAST_NODE} or later. ` +
        `Add what is missing, and run it again:\n  npm install --save-dev ${packages}`,
    );
  }
  if (isOld) return rerunInPackagedNode();
  if (isRerun) process.on('disconnect', () => process.exit()).channel?.unref();
  await (await import('./serve.ts')).serve(options);
}
