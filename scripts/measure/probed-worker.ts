import type { Miniflare } from 'miniflare';
import { type LocalOptions, startWorker } from '../../clients/cli/local-worker.ts';

export const KEY = 'measuring';

export function startProbedWorker(options: Partial<LocalOptions> = {}): Promise<Miniflare> {
  process.env.MINIFLARE_WORKERD_V8_FLAGS = '--expose-gc';
  const secrets = { PHONEMARK_API_KEY: KEY, PHONEMARK_TOKEN_SECRET: KEY };
  return startWorker({ secrets, probe: `${import.meta.dirname}/probe.ts`, ...options });
}
