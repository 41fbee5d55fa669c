// The classify stage: each phone's evidence to its ratings. The ONNX graph has a head for each of the 39 phones.

import { type Alignment, type Classification, type Evidence, RATINGS, type Ratings } from '../../shared/artifacts.ts';
import { type RunModel, type Tensor, windows } from '../../shared/inference.ts';

/** The classifier is fitted on sentences, so a passage is read a sentence's worth at a time. */
const WINDOW_PHONES = 56;
const CONTEXT_PHONES = 8;

function rowsOf(evidence: Evidence, start: number, end: number): Record<string, Tensor> {
  const inputs = Object.entries(evidence).map(([name, values]: [string, Tensor['data']]) => {
    const width = values.length / evidence.phones.length;
    return [
      name,
      {
        data: values.subarray(start * width, end * width),
        dims: name === 'phones' ? [end - start] : [end - start, width],
      },
    ];
  });
  return Object.fromEntries(inputs);
}

export async function classify({ evidence, ...alignment }: Alignment, classifier: RunModel): Promise<Classification> {
  const count = evidence.phones.length;
  const ratings = Object.fromEntries(RATINGS.map((name) => [name, new Float32Array(count)])) as Ratings;
  for (const { start, end, keepStart, keepEnd } of windows(count, WINDOW_PHONES, CONTEXT_PHONES)) {
    const outputs = await classifier(rowsOf(evidence, start, end));
    for (const name of RATINGS) {
      const values = outputs[name];
      if (values?.length !== end - start || !values.every(Number.isFinite)) {
        throw new Error(`The classifier must give a finite "${name}" for each phone.`);
      }
      ratings[name].set(values.subarray(keepStart - start, keepEnd - start), keepStart);
    }
  }
  return { ...alignment, ratings };
}
