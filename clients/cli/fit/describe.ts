// One reading through the product's own stages, as models/training/study/evidence.py reads it.

import { speechFrames } from '../../../engine/acoustic/acoustics.ts';
import { isJudged } from '../../../engine/artifacts.ts';
import { FEATURES } from '../../../engine/evidence/evidence.ts';
import type { Engine } from '../../../engine/index.ts';
import { byPromptWord } from '../../../models/evaluation/agreement.ts';
import { Landmarks } from '../../../models/study/landmarks.ts';
import { readBytes } from '../../../shared/node/files.ts';
import type { Reading } from './reading.ts';

export async function describe(reading: Reading, engine: Engine, withLandmarks: boolean): Promise<object> {
  const texts = reading.words.map((word) => word.text);
  const prompt = await engine.readPrompt({ text: texts.join(' '), pronunciations: reading.pronunciations });
  const { samples } = await engine.decode(await readBytes(reading.path));
  const acoustics = await engine.hear(samples);
  const alignment = await engine.align({ samples, prompt, accent: 'any', strictness: 'lenient' }, acoustics);
  const classification = await engine.classify(alignment);
  const judgement = await engine.aggregate(classification);

  const found = alignment.words.filter(isJudged);
  const [own, assessed] = [byPromptWord(texts, { words: found }), byPromptWord(texts, judgement)];
  return {
    ...reading,
    words: reading.words.map((word, index) => ({
      ...word,
      rows: own[index]!.flatMap(({ phones }) => phones).length,
      omitted: assessed[index]!.some(({ verdict }) => verdict === 'omitted'),
      inserted: assessed[index]!.flatMap(({ insertedPhones }) => insertedPhones).length,
      errorTypes: assessed[index]!.flatMap(({ phones }) => phones.map(({ errorType }) => errorType ?? '')),
    })),
    featureNames: FEATURES,
    ...alignment.evidence,
    errorProbability: classification.ratings.errorProbability,
    score: classification.ratings.score,
    landmarks: withLandmarks
      ? await engine.withKernels((kernels) => {
          const landmarks = new Landmarks(kernels, samples, speechFrames(acoustics));
          return Float32Array.from(found.flatMap(({ phones }) => phones.flatMap((phone) => [...landmarks.of(phone)])));
        })
      : undefined,
  };
}
