import { join } from 'node:path';
import { inSplit, readCorpus, readNatives, type Split } from '../../../models/evaluation/corpus.ts';
import { SHIPPED_MODELS } from '../root.ts';
import { exportEvidence } from './export.ts';
import { preparePython, runPython } from './python.ts';
import { learnerReading, nativeReading, type Reading } from './reading.ts';

/** About two hours, as Yoon et al. had of TIMIT. */
const NATIVES = { speakers: 30, recordingsEach: 20 };

export interface StudyOptions {
  natives: string;
  testNatives?: string;
  out: string;
  parts: string[];
}

async function natives(folder: string): Promise<Reading[]> {
  const speakers = [...Map.groupBy(await readNatives(folder), ({ speaker }) => speaker).values()];
  return speakers.slice(0, NATIVES.speakers).flatMap((own) => own.slice(0, NATIVES.recordingsEach).map(nativeReading));
}

export async function study(corpus: string, options: StudyOptions): Promise<void> {
  const learners = async (split: Split): Promise<Reading[]> => (await readCorpus(corpus, split)).map(learnerReading);
  const fitted = await natives(options.natives);
  const sets = {
    train: await learners('train'),
    dev: await learners('dev'),
    test: await learners('test'),
    nativeTrain: inSplit(fitted, 'train'),
    nativeDev: inSplit(fitted, 'dev'),
    nativeTest: options.testNatives ? await natives(options.testNatives) : [],
  };
  preparePython('study');
  await exportEvidence(sets, { folder: join(options.out, 'evidence'), models: SHIPPED_MODELS, purpose: 'study' });
  runPython('study', [options.out, ...options.parts]);
}
