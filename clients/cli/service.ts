import { randomUUID } from 'node:crypto';
import type { Assessment, CheckedPart } from '../../shared/assessment.ts';
import type { ProblemBody } from '../../shared/problem.ts';
import { sleep } from '../../shared/sleep.ts';
import { UsageError } from './usage-error.ts';

const MOST_TRIES = 3;

export interface ServiceOptions {
  url?: string;
  models?: string;
}

/** The form's fields beside the audio. All but strings are sent as JSON. */
export interface Fields {
  text: string;
  [field: string]: unknown;
}

export function isProblem(answer: object): answer is ProblemBody {
  return 'code' in answer;
}

/** The HTTP API, at one address. */
export class Service {
  readonly #url: string;
  readonly #key: string;
  readonly close: () => Promise<void>;

  constructor(url: string, key: string, close = async (): Promise<void> => {}) {
    this.#url = url.replace(/\/+$/, '');
    this.#key = key;
    this.close = close;
  }

  async #send(method: string, path: string, body?: FormData | Blob, tries = 1): Promise<Response> {
    const headers = { Authorization: `Bearer ${this.#key}` };
    const response = await fetch(this.#url + path, { method, headers, body, redirect: 'error' }).catch(
      (error: Error) => {
        throw new UsageError(
          `Cannot reach ${this.#url}: ${(error.cause as Error | undefined)?.message ?? error.message}.`,
        );
      },
    );
    if (response.status !== 204 && !response.headers.get('Content-Type')?.includes('json')) {
      throw new UsageError(`${this.#url} answered ${response.status}, and not as Phonemark does. Check --url.`);
    }
    if (response.ok) return response;
    const { code, detail } = (await response.clone().json()) as ProblemBody;
    if (code === 'unauthorized' || code === 'not_configured')
      throw new UsageError(`${this.#url} refused the request: ${detail}`);
    if (code !== 'busy' || tries === MOST_TRIES) return response;
    await sleep(1000 * Number(response.headers.get('Retry-After')));
    return this.#send(method, path, body, tries + 1);
  }

  async assess(audio: Uint8Array<ArrayBuffer>, fields: Fields): Promise<Assessment | ProblemBody> {
    const form = new FormData();
    // As files, because a form's plain fields have their line ends rewritten, which would move the spans.
    for (const [name, value] of Object.entries(fields)) {
      if (value !== undefined && value !== null)
        form.set(name, new Blob([typeof value === 'string' ? value : JSON.stringify(value)]));
    }
    form.set('audio', new Blob([audio]));
    return (await this.#send('POST', '/v1/assessments', form)).json() as Promise<Assessment | ProblemBody>;
  }

  async erase(id: string): Promise<void> {
    await this.#send('DELETE', `/v1/assessments/${id}`);
  }

  async check(fields: Fields): Promise<{ parts: CheckedPart[] } | ProblemBody> {
    const body = new Blob([JSON.stringify(fields)], { type: 'application/json' });
    return (await this.#send('POST', '/v1/prompts/check', body)).json() as Promise<
      { parts: CheckedPart[] } | ProblemBody
    >;
  }
}

/** The service at `url`, or a Worker of our own that lasts until it is closed. */
export async function openService({ url, models }: ServiceOptions): Promise<Service> {
  if (url) {
    const key = process.env.PHONEMARK_API_KEY;
    if (!key) throw new UsageError('--url needs the key of that service in PHONEMARK_API_KEY.');
    return new Service(url, key);
  }
  const { startWorker } = await import('./local-worker.ts');
  const key = randomUUID();
  const worker = await startWorker({ key, models });
  return new Service((await worker.ready).href, key, () => worker.dispose());
}

export async function withService<T>(options: ServiceOptions, use: (service: Service) => Promise<T>): Promise<T> {
  const service = await openService(options);
  try {
    return await use(service);
  } finally {
    await service.close();
  }
}
