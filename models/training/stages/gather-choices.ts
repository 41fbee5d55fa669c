// Prints, as JSON, how the choices compare in each of the development speakers' trials. choices.py fits on that.
// Usage: node gather-choices.ts CORPORA MODELS TRIALS

import { nodeHost } from '../../../engine/hosts/node.ts';
import { createEngine } from '../../../engine/index.ts';
import { hasSpeech } from '../../../engine/search/align.ts';
import { compareChoices } from '../../../engine/search/choice.ts';
import { atOnce } from '../../../engine/steps.ts';
import { readBytes } from '../../../shared/node/files.ts';
import { choiceTrials } from '../../evaluation/choice-trials.ts';
import { readMaterial } from '../../evaluation/material.ts';
import { Vocabulary } from '../../evaluation/vocabulary.ts';

const [corpora, models, count] = process.argv.slice(2) as [string, string, string];
const engine = createEngine(nodeHost(models));
const { search } = await engine.manifest();
const material = await readMaterial({ corpora, split: 'dev' });
// A word that is one sound from a choice is a learner's try at it as often as not, so no fit is told to refuse it.
const { noRhyme: _, ...kinds } = await choiceTrials({
  ...material,
  vocabulary: await Vocabulary.load(engine),
  trials: Number(count),
});

const rows: object[] = [];
for (const [path, trials] of Map.groupBy(Object.values(kinds).flat(), ({ path }) => path)) {
  const acoustics = await engine.hear((await engine.decode(await readBytes(path))).samples);
  for (const { choices, said } of hasSpeech(acoustics) ? trials : []) {
    const prompts = (await engine.readTask({ choices })).choices!;
    const compared = await engine.withKernels((kernels) =>
      atOnce(compareChoices(prompts, { acoustics, kernels, ...search })),
    );
    if (compared.features && compared.deficits.every(Number.isFinite)) rows.push({ said, ...compared });
  }
}
console.log(JSON.stringify(rows));
