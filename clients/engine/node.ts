import { fileURLToPath } from 'node:url';
import { nodeHost } from '../../engine/hosts/node.ts';
import { type Engine, loadEngine } from './on-device.ts';

export * from './exports.ts';

export interface EngineOptions {
  /** A folder of models, as a path or a `file:` URL. By default the package's own. */
  models?: string | URL;
}

/**
 * Scores in this process, with no service.
 *
 * @example
 * const engine = await createEngine();
 * const { scores, words } = await engine.assess({ audio: await readFile('take.m4a'), text: 'I think so.' });
 */
export async function createEngine({ models }: EngineOptions = {}): Promise<Engine> {
  const folder = models?.toString();
  return loadEngine(nodeHost(folder?.startsWith('file:') ? fileURLToPath(folder) : folder));
}
