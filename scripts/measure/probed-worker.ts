import type { Miniflare } from 'miniflare';
import { type LocalOptions, startWorker } from '../../clients/cli/local-worker.ts';

export const KEY = 'measuring';

export function startProbedWorker(options: Partial<LocalOptions> = {}): Promise<Miniflare> {
  process.env.MINIFLARE_WORKERD_V8_FLAGS = '--expose-gc';
  return startWorker({ secrets: { PHONEMARK_API_KEY: KEY }, probe: `${import.meta.dirname}/probe.ts`, ...options });
}
