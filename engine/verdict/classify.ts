// The classify stage: each phone's evidence to what was said, and to what an examiner would make of it.

import { CLASSES } from '../../shared/phones.ts';
import {
  type Alignment,
  type Classification,
  type ClassifierOutputs,
  type Evidence,
  RATINGS,
  type Ratings,
} from '../artifacts.ts';
import type { RunModel, Tensor } from '../inference.ts';

/** The classifier reads each phone by itself. It is given a few sentences' worth at a time, which bounds its memory. */
const PHONES_A_RUN = 256;

async function rate(evidence: Evidence, classifier: RunModel): Promise<ClassifierOutputs> {
  const count = evidence.phones.length;
  const ratings = Object.fromEntries(RATINGS.map((name) => [name, new Float32Array(count)])) as Ratings;
  const said = new Float32Array(count * CLASSES);
  for (let start = 0; start < count; start += PHONES_A_RUN) {
    const rows = Math.min(PHONES_A_RUN, count - start);
    const inputs = Object.entries(evidence).map(([name, values]): [string, Tensor] => {
      const width = values.length / count;
      const data = values.subarray(start * width, (start + rows) * width);
      return [name, { data, dims: width > 1 ? [rows, width] : [rows] }];
    });
    const outputs = await classifier(Object.fromEntries(inputs));
    for (const [name, all] of Object.entries({ ...ratings, said })) {
      const [values, width] = [outputs[name], all.length / count];
      if (values?.length !== rows * width || !values.every((value) => value >= 0 && value <= 1))
        throw new Error(`The classifier must give "${name}", from 0 to 1, for each phone.`);
      all.set(values, start * width);
    }
  }
  return { ratings, said };
}

export async function classify(
  { evidence, tries, ...alignment }: Alignment,
  classifier: RunModel,
): Promise<Classification> {
  const classification = { ...alignment, ...(await rate(evidence, classifier)) };
  if (!tries) return classification;
  const { words, otherWords } = tries;
  return { ...classification, tries: { words, otherWords, ...(await rate(tries.evidence, classifier)) } };
}
