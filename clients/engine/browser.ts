import { browserHost, type ModelSource } from '../../engine/hosts/browser.ts';
import { type Engine, loadEngine } from './on-device.ts';

export * from './exports.ts';

export interface EngineOptions {
  /** The address of your copy of `models/assets`, or a function that gives one of its files by name. */
  models: ModelSource;
}

/**
 * Scores on this device, with no service. Call it in a Web Worker: scoring holds its thread.
 *
 * @example
 * const engine = await createEngine({ models: '/models/' });
 * const { scores, words } = await engine.assess({ audio: recordedBlob, text: 'I think so.' });
 */
export async function createEngine(options: EngineOptions): Promise<Engine> {
  if (!options?.models) throw new TypeError('In a browser, give "models": the address of your copy of models/assets.');
  if (!isSecureContext) throw new Error('The engine needs a page from HTTPS or localhost, to check its models.');
  return loadEngine(browserHost(options.models));
}
