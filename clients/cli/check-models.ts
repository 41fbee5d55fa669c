import { join } from 'node:path';
import { commandHost } from '../../engine/hosts/node-command.ts';
import { createEngine } from '../../engine/index.ts';
import { readBytes } from '../../shared/node/files.ts';
import { UsageError } from '../../shared/node/usage-error.ts';
import { ROOT } from './root.ts';

/** With a word that no lexicon has, so that every model is run. */
const PROMPT = 'I think the little boat will sail across the water before darqk.';

/** Refuses a folder of models, with the cause, unless it loads and takes a sample through its classifier. */
export async function checkModels(folder: string): Promise<void> {
  const engine = createEngine(commandHost(folder));
  await engine.models.loadAll();
  const audio = await readBytes(join(ROOT, 'docs/samples/right.wav'));
  try {
    const { reason } = await engine.assess({ audio, text: PROMPT });
    if (reason) throw new Error(`A clean sample was refused as ${reason}.`);
  } catch (error) {
    throw new UsageError(`The models in ${folder} do not work: ${(error as Error).message}`);
  }
}
