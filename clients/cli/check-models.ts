import { join } from 'node:path';
import { hear } from '../../engine/acoustic/hearing.ts';
import { readPrompt } from '../../engine/prompt/prompt.ts';
import { align } from '../../engine/search/align.ts';
import { atOnce } from '../../engine/steps.ts';
import { classify } from '../../engine/verdict/classify.ts';
import { readBytes } from '../../shared/node/files.ts';
import { UsageError } from '../../shared/node/usage-error.ts';
import { loadStages, readSamples } from './local-stages.ts';
import { ROOT } from './root.ts';

/** With a word that no lexicon has, so that every model is run. */
const PROMPT = 'I think the little boat will sail across the water before darqk.';

/** Refuses a folder of models, with the cause, unless it loads and takes a sample through its classifiers. */
export async function checkModels(folder: string): Promise<void> {
  const stages = await loadStages(folder);
  const samples = await readSamples(await readBytes(join(ROOT, 'docs/samples/right.wav')));
  try {
    const hearing = atOnce(hear(samples, stages.kernels, stages.encoder));
    const submission = {
      samples,
      prompt: await readPrompt(PROMPT, [], stages),
      practice: 'ko',
      accent: 'any',
      strictness: 'standard',
    } as const;
    const { refusal } = await classify(atOnce(align(submission, hearing, stages.kernels, stages.manifest)), stages);
    if (refusal) throw new Error(`A clean sample was refused as ${refusal}.`);
  } catch (error) {
    throw new UsageError(`The models in ${folder} do not work: ${(error as Error).message}`);
  }
}
