// One reading through the product's own stages, as models/training/study/evidence.py reads it.

import { hear, speechFrames } from '../../../engine/acoustic/hearing.ts';
import { isJudged } from '../../../engine/artifacts.ts';
import { FEATURES } from '../../../engine/evidence/evidence.ts';
import { Landmarks } from '../../../engine/practice/landmarks.ts';
import { readPrompt } from '../../../engine/prompt/prompt.ts';
import { align } from '../../../engine/search/align.ts';
import { atOnce } from '../../../engine/steps.ts';
import { aggregate } from '../../../engine/verdict/aggregate.ts';
import { classify } from '../../../engine/verdict/classify.ts';
import { byPromptWord } from '../../../models/evaluation/agreement.ts';
import { readBytes } from '../../../shared/node/files.ts';
import { type LocalStages, readSamples } from '../local-stages.ts';
import type { Reading } from './reading.ts';

export async function describe(reading: Reading, stages: LocalStages, withLandmarks: boolean): Promise<object> {
  const { kernels, encoder, manifest } = stages;
  const texts = reading.words.map((word) => word.text);
  const prompt = await readPrompt(texts.join(' '), reading.pronunciations ?? [], stages);
  const samples = await readSamples(await readBytes(reading.path));
  const hearing = atOnce(hear(samples, kernels, encoder));
  const alignment = atOnce(
    align({ samples, prompt, accent: 'any', strictness: 'lenient' }, hearing, kernels, manifest),
  );
  const classification = await classify(alignment, stages);
  const judgement = aggregate(classification, manifest.thresholds);

  const found = alignment.words.filter(isJudged);
  const [own, assessed] = [byPromptWord(texts, { words: found }), byPromptWord(texts, judgement)];
  const landmarks = withLandmarks && new Landmarks(kernels, samples, speechFrames(hearing));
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
    landmarks: landmarks
      ? Float32Array.from(found.flatMap(({ phones }) => phones.flatMap((phone) => [...landmarks.of(phone)])))
      : undefined,
  };
}
