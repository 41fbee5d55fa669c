// One reading through the product's own stages, as models/training/marks.py reads it.

import { type Alignment, type Classification, isJudged } from '../../../engine/artifacts.ts';
import type { Engine } from '../../../engine/index.ts';
import { argmax } from '../../../engine/numbers.ts';
import { byPromptWord } from '../../../models/evaluation/agreement.ts';
import { papersFeatures } from '../../../models/study/features.ts';
import type { AssessedWord } from '../../../shared/assessment.ts';
import { readBytes } from '../../../shared/node/files.ts';
import { CLASSES, PHONE_ID } from '../../../shared/phones.ts';
import { isFlagged } from '../../../shared/verdicts.ts';
import type { Reading } from './reading.ts';

/** The command that the evidence is for. */
export type Purpose = 'train' | 'study';

/** Each has a value, or a row of values, for every judged phone. */
type Columns = Record<string, Float32Array>;

function asColumns(rows: readonly Record<string, number | boolean | Float32Array>[]): Columns {
  const column = (name: string): Float32Array =>
    Float32Array.from(
      rows.flatMap(({ [name]: value }) => (value instanceof Float32Array ? [...value] : Number(value))),
    );
  return Object.fromEntries(Object.keys(rows[0] ?? {}).map((name) => [name, column(name)]));
}

/** What the classifier was told, and what it answered. */
function classifierColumns({ evidence }: Alignment, { ratings, said }: Classification): Columns {
  return { features: evidence.features, errorProbability: ratings.errorProbability, said };
}

/** The product's own judgement, for the papers' methods to be set against. */
function productColumns({ words, said }: Classification, assessed: readonly AssessedWord[]): Columns {
  const phones = words.flatMap((word, index) => (isJudged(word) ? assessed[index]!.phones : []));
  return asColumns(
    phones.map((phone, row) => ({
      flagged: isFlagged(phone),
      errorProbability: phone.errorProbability!,
      recognised: argmax(said, row * CLASSES, (row + 1) * CLASSES) === PHONE_ID[phone.phone],
    })),
  );
}

export async function describe(reading: Reading, engine: Engine, purpose: Purpose): Promise<object> {
  const texts = reading.words.map((word) => word.text);
  const prompt = await engine.readPrompt({ text: texts.join(' '), pronunciations: reading.pronunciations });
  const { samples } = await engine.decode(await readBytes(reading.path));
  const acoustics = await engine.hear(samples);
  const alignment = await engine.align({ samples, prompt, accent: 'any', strictness: 'lenient' }, acoustics);
  const classification = await engine.classify(alignment);
  const judgement = await engine.aggregate(classification);

  const found = alignment.words.filter(isJudged);
  const own = byPromptWord(texts, { words: found });
  const assessed = byPromptWord(texts, judgement);
  const studyColumns = async (): Promise<Columns> => ({
    ...asColumns(await engine.withKernels((kernels) => papersFeatures(found, { samples, acoustics, kernels }))),
    ...productColumns(classification, judgement.words),
  });
  return {
    ...reading,
    words: reading.words.map((word, index) => ({
      ...word,
      found: own[index]!.flatMap(({ phones }) => phones.map(({ phone }) => phone)),
      omitted: assessed[index]!.some(({ verdict }) => verdict === 'omitted'),
      inserted: assessed[index]!.flatMap(({ insertedPhones }) => insertedPhones).length,
      errorTypes: assessed[index]!.flatMap(({ phones }) => phones.map(({ errorType }) => errorType ?? '')),
    })),
    columns: purpose === 'train' ? classifierColumns(alignment, classification) : await studyColumns(),
  };
}
