// The classify stage: each phone's evidence to its ratings. The ONNX graph has a head for each of the 39 phones.

import { CLASSES, SILENCE } from '../../shared/phones.ts';
import { type Alignment, type Classification, type Evidence, RATINGS, type Ratings } from '../artifacts.ts';
import { type RunModel, type Tensor, windows } from '../inference.ts';
import { sum } from '../numbers.ts';

/** The classifier is fitted on sentences, so a passage is read a sentence's worth at a time. */
const WINDOW_PHONES = 56;
const CONTEXT_PHONES = 8;

/** Runs a model over `count` rows in windows. An input with one value a row has one dimension. */
async function rate<Name extends string>(
  model: RunModel,
  inputs: Record<string, Tensor['data']>,
  count: number,
  names: readonly Name[],
): Promise<Record<Name, Float32Array>> {
  const ratings = Object.fromEntries(names.map((name) => [name, new Float32Array(count)])) as Record<
    Name,
    Float32Array
  >;
  for (const { start, end, keepStart, keepEnd } of windows(count, WINDOW_PHONES, CONTEXT_PHONES)) {
    const rows = Object.entries(inputs).map(([name, values]): [string, Tensor] => {
      const width = values.length / count;
      return [
        name,
        { data: values.subarray(start * width, end * width), dims: width > 1 ? [end - start, width] : [end - start] },
      ];
    });
    const outputs = await model(Object.fromEntries(rows));
    for (const name of names) {
      const values = outputs[name];
      if (values?.length !== end - start || !values.every((value) => value >= 0 && value <= 1)) {
        throw new Error(`The model must give "${name}", from 0 to 1, for each phone.`);
      }
      ratings[name].set(values.subarray(keepStart - start, keepEnd - start), keepStart);
    }
  }
  return ratings;
}

/** The softmax of each phone's mean log posteriors, shared with the classifier's probability that nothing was said. */
function whatWasSaid({ posteriors }: Evidence, { nothingSaid }: Ratings): Float32Array {
  const said = posteriors.map(Math.exp);
  for (const [row, nothing] of nothingSaid.entries()) {
    const phones = said.subarray(row * CLASSES, row * CLASSES + SILENCE);
    const total = sum(phones);
    phones.set(phones.map((value) => ((1 - nothing) * value) / total));
    said[row * CLASSES + SILENCE] = nothing;
  }
  return said;
}

export async function classify({ evidence, ...alignment }: Alignment, classifier: RunModel): Promise<Classification> {
  const ratings = await rate(classifier, evidence, evidence.phones.length, RATINGS);
  return { ...alignment, ratings, said: whatWasSaid(evidence, ratings) };
}
