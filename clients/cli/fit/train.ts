import { existsSync, statSync } from 'node:fs';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withPool } from '../../../engine/hosts/node-pool.ts';
import { byPromptWord, MISPRONOUNCED } from '../../../models/evaluation/agreement.ts';
import { batchingJudge } from '../../../models/evaluation/batches.ts';
import { inSplit, readCorpus } from '../../../models/evaluation/corpus.ts';
import { poolBackend } from '../../../models/evaluation/judge-batch.ts';
import { f1, measure, type Pair, precision, recall } from '../../../models/evaluation/metrics.ts';
import { progress } from '../../../shared/node/progress.ts';
import { table } from '../../../shared/node/terminal.ts';
import { UsageError } from '../../../shared/node/usage-error.ts';
import { isFlagged } from '../../../shared/verdicts.ts';
import { SHIPPED_MODELS } from '../root.ts';
import { exportEvidence } from './export.ts';
import { readMarkedWords } from './marked-words.ts';
import { preparePython, runPython } from './python.ts';
import { learnerReading, type Reading } from './reading.ts';

/** Every fifth is held out, from the third on, and folds by speaker need a few of the rest. */
const FEWEST_SPEAKERS = 5;

async function readReadings(corpus: string): Promise<Reading[]> {
  if (!existsSync(corpus)) throw new UsageError(`Cannot read ${corpus}: there is no such file or folder.`);
  if (statSync(corpus).isFile()) return readMarkedWords(corpus);
  if (existsSync(join(corpus, 'words.csv'))) return readMarkedWords(join(corpus, 'words.csv'));
  if (!existsSync(join(corpus, 'train')))
    throw new UsageError(`${corpus} has neither words.csv nor speechocean762's train folder.`);
  return [...(await readCorpus(corpus, 'train')), ...(await readCorpus(corpus, 'dev'))].map(learnerReading);
}

/** As in `evaluate`, each verdict of a recording that was not scored counts as the wrong one. */
async function figures(title: string, readings: Reading[], models?: string): Promise<string[]> {
  const textsOf = ({ words }: Reading): string[] => words.map(({ text }) => text);
  const outcomes = await withPool({ models }, (pool) => {
    const judge = batchingJudge(poolBackend(pool), progress(`Held-out speakers, ${title}`));
    return Promise.all(
      readings.map((one) =>
        judge(one.path, { text: textsOf(one).join(' '), pronunciations: one.pronunciations, strictness: 'lenient' }),
      ),
    );
  });
  const words: Pair[] = [];
  const phones: Pair[] = [];
  readings.forEach((reading, index) => {
    const pair = (flagged: boolean | undefined, wrong: boolean): Pair => ({
      speaker: reading.speaker,
      ours: Number(flagged ?? !wrong),
      truth: Number(wrong),
    });
    byPromptWord(textsOf(reading), outcomes[index]).forEach((assessed, at) => {
      const marked = reading.words[at]!;
      words.push(pair(outcomes[index]?.scores ? assessed.some(isFlagged) : undefined, marked.wrong));
      for (const [place, { rating }] of marked.phones?.entries() ?? [])
        phones.push(pair(assessed[0] && isFlagged(assessed[0].phones[place]!), rating < MISPRONOUNCED));
    });
  });
  const values = [measure(f1, words), measure(precision, words), measure(recall, words), measure(f1, phones)];
  return [title, ...values.map((value) => (Number.isFinite(value) ? value.toFixed(3) : '-'))];
}

export async function train(corpus: string, { out }: { out: string }): Promise<void> {
  const readings = await readReadings(corpus);
  const speakers = new Set(readings.map(({ speaker }) => speaker)).size;
  if (speakers < FEWEST_SPEAKERS)
    throw new UsageError(
      `${corpus} has ${speakers} speakers. It needs ${FEWEST_SPEAKERS}, so that some can be held out.`,
    );
  if (!readings.some(({ words }) => words.some(({ wrong }) => wrong)))
    throw new UsageError(`No word of ${corpus} is marked as wrong, so there is nothing to learn.`);
  // A deployment uploads the whole folder, and a model that has scored an exam may be needed for an appeal.
  if (existsSync(out) && (statSync(out).isFile() || (await readdir(out)).length))
    throw new UsageError(`${out} is not an empty folder. Name a new one.`);
  preparePython('train');

  const folder = await mkdtemp(join(tmpdir(), 'phonemark-'));
  try {
    await exportEvidence({ train: inSplit(readings, 'train') }, { folder, models: SHIPPED_MODELS, purpose: 'train' });
    runPython('train', [folder, SHIPPED_MODELS, out]);
  } finally {
    await rm(folder, { recursive: true });
  }
  const held = inSplit(readings, 'dev');
  const rows = [await figures('shipped', held), await figures('yours', held, out)];
  console.log(`\nOn ${held.length} recordings by every fifth speaker, which the new heads never met:`);
  console.log(table([['', 'word F1', 'precision', 'recall', 'phone F1'], ...rows]));
  console.log(`\nThe models are in ${out}. Use them with --models.`);
}
