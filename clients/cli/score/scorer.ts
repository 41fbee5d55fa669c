// Where `score` and `check` get their answers: the engine in this process, or with --url a service.

import { withPool } from '../../../engine/hosts/node-pool.ts';
import { Problem, type ProblemBody } from '../../../shared/problem.ts';
import { checkModels } from '../check-models.ts';
import { keyFrom, Service, type ServiceOptions } from '../service.ts';
import assessTask from './assess-task.ts';

export interface Scorer extends Pick<Service, 'assess' | 'check'> {
  /** How many recordings it should be given at once. */
  atOnce: number;
}

function asAnswer(error: unknown): ProblemBody {
  if (error instanceof Problem) return error.toJSON();
  throw error;
}

export async function withScorer<T>(
  { url, models, threads }: ServiceOptions & { threads: number },
  use: (scorer: Scorer) => Promise<T>,
): Promise<T> {
  if (url) return use(Object.assign(new Service(url, keyFrom('PHONEMARK_API_KEY')), { atOnce: 1 }));
  if (models) await checkModels(models);
  return withPool({ models, threads }, (pool) =>
    use({
      // More than there are threads, so that one long recording does not leave the others idle.
      atOnce: 4 * pool.size,
      assess: (audio, fields) => pool.run(assessTask, { ...fields, audio }).catch(asAnswer),
      check: (fields) => pool.engine.checkPrompt(fields).catch(asAnswer),
    }),
  );
}
