import { type Fields, isProblem, type Service } from '../service.ts';
import type { Outcome } from './agreement.ts';

export interface Job {
  audio(): Promise<Uint8Array<ArrayBuffer>>;
  fields: Fields;
}

export type Runner = (title: string, jobs: readonly Job[]) => Promise<Outcome[]>;

const LOG_EVERY_MS = 15_000;

/** On a terminal one line that is rewritten; in a log, a line now and then. */
function progress(title: string, total: number): (done: number) => void {
  const started = Date.now();
  let logged = 0;
  return (done) => {
    const left = Math.round((((Date.now() - started) / done) * (total - done)) / 1000);
    const line = `${title}: ${done} of ${total}${done < total ? `, about ${left} s left` : ''}`;
    if (process.stderr.isTTY) {
      process.stderr.write(`\r\x1b[K${line}${done === total ? '\n' : ''}`);
    } else if (done === total || Date.now() - logged > LOG_EVERY_MS) {
      logged = Date.now();
      console.error(line);
    }
  };
}

/** Shares the jobs among the services, and leaves nothing stored in them. */
export function runner(services: readonly Service[]): Runner {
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
