import type { Assessment, CheckedPrompt } from '../../shared/assessment.ts';
import { UsageError } from '../../shared/node/usage-error.ts';
import type { ProblemBody } from '../../shared/problem.ts';
import type { Fields, PromptFields } from '../../shared/requests.ts';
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

  constructor(url: string, key: string) {
    this.#client = new Phonemark({ url, key, timeoutMs: TIMEOUT_MS });
  }

  assess(audio: Uint8Array, fields: Fields): Promise<Assessment | ProblemBody> {
    return this.#client.assess({ ...fields, audio }).catch(asAnswer);
  }

  async erase(id: string): Promise<void> {
    await this.#client.erase(id).catch(asAnswer);
  }

  check({ text, pronunciations, accent }: PromptFields): Promise<CheckedPrompt | ProblemBody> {
    return this.#client.checkPrompt({ text, pronunciations, accent }).catch(asAnswer);
  }
}

export function keyFrom(variable: string): string {
  const key = process.env[variable]?.trim();
  if (!key) throw new UsageError(`Put that service's key in ${variable}.`);
  return key;
}
