import type { z } from 'zod';
import type { Usage } from '../../shared/accounts.ts';
import type { Assessment, CheckedPrompt, Page, Summary } from '../../shared/assessment.ts';
import { ONE_CALL_KEY_PREFIX } from '../../shared/limits.ts';
import type {
  Fields,
  ListQuery,
  PromptFields,
  SummaryQuery,
  Token,
  TokenStatus,
  tokenRequestSchema,
} from '../../shared/requests.ts';
import type { SubjectSummary } from '../../shared/summary.ts';
import { PhonemarkError } from './error.ts';
import { openStream, type Stream, type StreamRequest } from './stream.ts';
import { type Call, type CallOptions, type Options, pause, send } from './transport.ts';

export type {
  Accent,
  AssessedPhone,
  AssessedSyllable,
  AssessedWord,
  Choice,
  Feedback,
  Miscue,
  Reading,
  Scores,
  Strictness,
  WebhookEvent,
} from '../../shared/assessment.ts';
export type { Progress } from '../../shared/stream.ts';
export type { Estimate, PhoneRecord } from '../../shared/summary.ts';
export type { ErrorCode } from './error.ts';
export { type Listening, type ListenOptions, type ListenRequest, listen, MICROPHONE_WORKLET } from './microphone.ts';
export type { Stream, StreamRequest } from './stream.ts';
export { verifyWebhook } from './webhook.ts';
export type {
  Assessment,
  CallOptions,
  CheckedPrompt,
  Options,
  Page,
  SubjectSummary,
  Summary,
  SummaryQuery,
  Token,
  TokenStatus,
  Usage,
};
export { PhonemarkError };

/** In React Native, a recording is a file's `{ uri }`. */
export type Audio = Blob | ArrayBuffer | Uint8Array | { uri: string };

export interface AssessRequest extends Fields {
  audio: Audio;
}

export interface AssessOptions extends CallOptions {
  /** By default a new one for each call, which its retries share. Null sends none, and so retries less. */
  idempotencyKey?: string | null;
}

export type ListFilter = Omit<ListQuery, 'format'>;

const POLL_MS = { first: 300, longest: 5000 };

function formOf({ audio, ...fields }: AssessRequest): FormData {
  if (!audio || typeof audio !== 'object')
    throw new TypeError(`"audio" must be a file's bytes: a Uint8Array, an ArrayBuffer or a Blob.`);
  const form = new FormData();
  const isNative = 'uri' in audio;
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined || value === null) continue;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    // Several lines go as a file: a form's plain fields have their line ends rewritten, which would move the spans.
    form.append(name, isNative || !/[\r\n]/.test(text) ? text : new Blob([text]));
  }
  form.append(
    'audio',
    isNative
      ? ({ name: 'audio', type: 'application/octet-stream', ...audio } as unknown as Blob)
      : new Blob([audio as BlobPart]),
  );
  return form;
}

/** It need only be unique, and React Native has no `crypto`. */
function newKey(): string {
  return [Date.now(), Math.random(), Math.random()].map((part) => part.toString(36)).join('-');
}

function query(values: object): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== null);
  return `?${given.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join('&')}`;
}

function pathOf(id: string): string {
  return `/v1/assessments/${encodeURIComponent(id)}`;
}

/**
 * ```ts
 * const phonemark = new Phonemark({ url, token });
 * const { scores, words } = await phonemark.assess({ audio, text: 'I think so' });
 * ```
 */
export class Phonemark {
  private readonly options: Options;

  constructor(options: Options) {
    if (typeof options.url !== 'string') throw new TypeError("Give the service's url.");
    if (!options.key === !options.token) throw new TypeError('Give either a key or a token.');
    this.options = options;
  }

  /** Any route, such as the operator's. A POST is tried again only if it was surely refused. */
  request<T>(method: string, path: string, body?: object, options?: CallOptions & Partial<Call>): Promise<T> {
    return send(this.options, { method, path, body, repeatable: method !== 'POST', ...options });
  }

  private async post(
    request: AssessRequest,
    { idempotencyKey = ONE_CALL_KEY_PREFIX + newKey(), ...options }: AssessOptions,
    prefer?: object,
  ): Promise<Assessment> {
    const headers = { ...prefer, ...(idempotencyKey && { 'Idempotency-Key': idempotencyKey }) };
    return this.request('POST', '/v1/assessments', formOf(request), {
      ...options,
      headers,
      repeatable: Boolean(idempotencyKey),
    });
  }

  /** Waits for the assessment. Look at its `status`: one that is unscorable or has failed is no error. */
  assess(request: AssessRequest, options: AssessOptions = {}): Promise<Assessment> {
    return this.post(request, options);
  }

  /** Returns as soon as the recording is stored. Follow with `wait`, or leave it to a webhook. */
  submit(request: AssessRequest, options: AssessOptions = {}): Promise<Assessment> {
    return this.post(request, options, { Prefer: 'respond-async' });
  }

  /**
   * Sends a recording as it is made, and follows the reader. If the socket fails, `end` uploads the recording instead.
   * @example
   * const stream = phonemark.stream({ text, sampleRate: 48_000, onProgress: ({ words }) => light(words) });
   * stream.write(samples);
   * const { scores } = await stream.end();
   */
  stream(request: StreamRequest, options: CallOptions = {}): Stream {
    return openStream(
      this,
      { ...request, idempotencyKey: request.idempotencyKey || newKey() },
      { ...this.options, ...options },
    );
  }

  /** Polls until it has ended. Here `timeoutMs` is for the whole wait, and is ten minutes by default. */
  async wait(id: string, { signal, timeoutMs = 600_000 }: CallOptions = {}): Promise<Assessment> {
    const deadline = Date.now() + timeoutMs;
    for (let waitMs = POLL_MS.first; ; waitMs = Math.min(1.5 * waitMs, POLL_MS.longest)) {
      const assessment = await this.request<Assessment>('GET', pathOf(id), undefined, { signal, deadline });
      if (assessment.status !== 'processing') return assessment;
      if (Date.now() >= deadline) throw new PhonemarkError('timeout', `It was still processing after ${timeoutMs} ms.`);
      await pause(Math.min(waitMs, deadline - Date.now()), signal);
    }
  }

  get(id: string, options?: CallOptions): Promise<Assessment> {
    return this.request('GET', pathOf(id), undefined, options);
  }

  audio(id: string, options?: CallOptions): Promise<Blob> {
    return this.request('GET', `${pathOf(id)}/audio`, undefined, { ...options, blob: true });
  }

  list(filter: ListFilter = {}, options?: CallOptions): Promise<Page> {
    return this.request('GET', `/v1/assessments${query(filter)}`, undefined, options);
  }

  /** Every assessment that matches, as a file for a spreadsheet. */
  listCsv(filter: Omit<ListFilter, 'cursor' | 'limit'> = {}, options?: CallOptions): Promise<Blob> {
    const path = `/v1/assessments${query({ ...filter, format: 'csv' })}`;
    return this.request('GET', path, undefined, { ...options, blob: true });
  }

  /**
   * A subject's mean scores, with their standard errors, and weakest sounds. A token may read its own subject's.
   * @example const { scores, phones } = await phonemark.summary('pupil-17', { from: '2027-01-01', attempts: 'best' });
   */
  summary(subject: string, filter: SummaryQuery & CallOptions = {}, options?: CallOptions): Promise<SubjectSummary> {
    const { signal, timeoutMs, ...asked } = filter;
    const path = `/v1/subjects/${encodeURIComponent(subject)}/summary${query(asked)}`;
    return this.request('GET', path, undefined, { signal, timeoutMs, ...options });
  }

  erase(id: string, options?: CallOptions): Promise<void> {
    return this.request('DELETE', pathOf(id), undefined, options);
  }

  eraseSubject(subject: string, options?: CallOptions): Promise<void> {
    return this.request('DELETE', `/v1/subjects/${encodeURIComponent(subject)}`, undefined, options);
  }

  checkPrompt(prompt: PromptFields, options?: CallOptions): Promise<CheckedPrompt> {
    return this.request('POST', '/v1/prompts/check', prompt, { ...options, repeatable: true });
  }

  createToken(request: z.input<typeof tokenRequestSchema>, options?: CallOptions): Promise<Token> {
    return this.request('POST', '/v1/tokens', request, { ...options, repeatable: true });
  }

  /** Who this client's token is for, and what it allows. It throws `unauthorized` or `token_expired` for a bad one. */
  checkToken(options?: CallOptions): Promise<TokenStatus> {
    return this.request('GET', '/v1/tokens/current', undefined, options);
  }

  usage(days: { from?: string; to?: string } = {}, options?: CallOptions): Promise<Usage> {
    return this.request('GET', `/v1/usage${query(days)}`, undefined, options);
  }
}
