import { availableParallelism } from 'node:os';
import type { Outcome } from '../../models/evaluation/agreement.ts';
import { progress } from '../../shared/node/progress.ts';
import { type Fields, isProblem, openService, type Service, type ServiceOptions } from './service.ts';

export interface Job {
  audio(): Promise<Uint8Array<ArrayBuffer>>;
  fields: Fields;
}

export type Runner = (title: string, jobs: readonly Job[]) => Promise<Outcome[]>;

const MOST_WORKERS = 4;

/** Shares the jobs among the services, and leaves nothing stored in them. */
function runner(services: readonly Service[]): Runner {
  return async (title, jobs) => {
    const outcomes = new Array<Outcome>(jobs.length);
    const queue = jobs.entries();
    const show = progress(title, jobs.length);
    let done = 0;
    const work = async (service: Service): Promise<void> => {
      for (const [index, job] of queue) {
        const answer = await service.assess(await job.audio(), job.fields);
        if (isProblem(answer)) console.error(`\nRefused, and counted against us: ${answer.detail}`);
        else await service.erase(answer.id);
        outcomes[index] = isProblem(answer) ? undefined : answer;
        show(++done);
      }
    };
    await Promise.all(services.map(work));
    return outcomes;
  };
}

/** One isolate has one thread, so each core gets a Worker. */
export async function withRunner<T>(options: ServiceOptions, use: (run: Runner) => Promise<T>): Promise<T> {
  const services: Service[] = [];
  try {
    while (services.length < Math.min(availableParallelism(), MOST_WORKERS)) services.push(await openService(options));
    return await use(runner(services));
  } finally {
    await Promise.all(services.map((service) => service.close()));
  }
}
