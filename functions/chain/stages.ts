import type { Alignment, Classification, Submission } from '../../shared/artifacts.ts';
import type { Judgement } from '../../shared/assessment.ts';
import type { Stage, Store } from './store.ts';

/** The Worker's named entrypoints. */
export interface Stages {
  Align: { run(submission: Submission): Promise<Alignment> };
  Classify: { run(alignment: Alignment): Promise<Classification> };
  Aggregate: { run(classification: Classification): Promise<Judgement> };
}

type StageResult =
  | { name: 'alignment'; artifact: Alignment; next: 'classify' }
  | { name: 'classification'; artifact: Classification; next: 'aggregate' }
  | { name: 'judgement'; artifact: Judgement; next: null };

/** Calls one stage on the stored result of the one before. */
export async function runStage(
  stage: Stage,
  { Align, Classify, Aggregate }: Stages,
  store: Store,
): Promise<StageResult> {
  switch (stage) {
    case 'align':
      return { name: 'alignment', artifact: await Align.run(store.read('submission')!), next: 'classify' };
    case 'classify':
      return { name: 'classification', artifact: await Classify.run(store.read('alignment')!), next: 'aggregate' };
    case 'aggregate':
      return { name: 'judgement', artifact: await Aggregate.run(store.read('classification')!), next: null };
  }
}
