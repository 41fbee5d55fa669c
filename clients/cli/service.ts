import { randomUUID } from 'node:crypto';
import type { Assessment, CheckedPrompt } from '../../shared/assessment.ts';
import { UsageError } from '../../shared/node/usage-error.ts';
import type { ProblemBody } from '../../shared/problem.ts';
import type { Fields } from '../../shared/requests.ts';
import { Phonemark, PhonemarkError } from '../library/index.ts';

export type { Fields };

/** A five-minute recording may queue behind others. */
const TIMEOUT_MS = 600_000;

export interface ServiceOptions {
  url?: string;
  models?: string;
}

export function isProblem(answer: object): answer is ProblemBody {
  return 'code' in answer;
}

/** A refusal of one request is its answer. One that would meet every request stops the command. */
function asAnswer(error: unknown): ProblemBody {
  if (!(error instanceof PhonemarkError)) throw error;
  if (error.code === 'bad_response') throw new UsageError(`${error.message} Check --url.`);
  if (!error.problem || [401, 403].includes(error.problem.status) || error.code === 'not_configured')
    throw new UsageError(error.message);
  return error.problem;
}

/** The HTTP API at one address, for commands that go on past a refusal. */
export class Service {
  readonly #client: Phonemark;
  readonly #local: boolean;
  readonly close: () => Promise<void>;

  /** With `close`, it is a Worker of our own. */
  constructor(url: string, key: string, close?: () => Promise<void>) {
    this.#client = new Phonemark({ url, key, timeoutMs: TIMEOUT_MS });
    this.#local = close !== undefined;
    this.close = close ?? (async () => {});
  }

  assess(audio: Uint8Array, fields: Fields): Promise<Assessment | ProblemBody> {
    return this.#client
      .assess({ ...fields, audio }, { idempotencyKey: this.#local ? null : undefined })
      .catch(asAnswer);
  }

  async erase(id: string): Promise<void> {
    await this.#client.erase(id).catch(asAnswer);
  }

  check({ text, pronunciations }: Fields): Promise<CheckedPrompt | ProblemBody> {
    return this.#client.checkPrompt({ text, pronunciations }).catch(asAnswer);
  }
}

export function keyFrom(variable: string): string {
  const key = process.env[variable]?.trim();
  if (!key) throw new UsageError(`Put that service's key in ${variable}.`);
  return key;
}

/** The service at `url`, or a Worker of our own that lasts until it is closed. */
export async function openService({ url, models }: ServiceOptions): Promise<Service> {
  if (url) return new Service(url, keyFrom('PHONEMARK_API_KEY'));
  const { startWorker } = await import('./local-worker.ts');
  const key = randomUUID();
  const worker = await startWorker({ secrets: { PHONEMARK_API_KEY: key }, models });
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
