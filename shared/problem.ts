import { z } from 'zod';

const STATUSES = {
  invalid_request: 400,
  unsupported_language: 400,
  token_expired: 401,
  unauthorized: 401,
  attempts_used: 403,
  forbidden: 403,
  origin_not_allowed: 403,
  not_found: 404,
  method_not_allowed: 405,
  upload_timeout: 408,
  gone: 410,
  audio_too_large: 413,
  unsupported_media_type: 415,
  audio_empty: 422,
  audio_too_long: 422,
  audio_unreadable: 422,
  idempotency_mismatch: 422,
  invalid_pronunciation: 422,
  model_unavailable: 422,
  prompt_empty: 422,
  prompt_too_long: 422,
  prompt_unreadable: 422,
  monthly_cap_reached: 429,
  rate_limited: 429,
  client_closed: 499,
  internal_error: 500,
  busy: 503,
  not_configured: 503,
} as const;

export type ProblemCode = keyof typeof STATUSES;

/** The body of an `application/problem+json` answer (RFC 9457). */
export const problemSchema = z.object({
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(STATUSES) as ProblemCode[]),
  detail: z.string(),
});

export type ProblemBody = z.infer<typeof problemSchema>;

/** A refusal that the caller can act on: a stable code, and a sentence that names the cause. */
export class Problem extends Error {
  readonly code: ProblemCode;
  /** Sent with 429 and 503. */
  readonly retryAfterSeconds: number;

  constructor(code: ProblemCode, detail: string, retryAfterSeconds = 10) {
    super(detail);
    this.code = code;
    this.retryAfterSeconds = retryAfterSeconds;
  }

  toJSON(): ProblemBody {
    const title = this.code.charAt(0).toUpperCase() + this.code.slice(1).replaceAll('_', ' ');
    return { title, status: STATUSES[this.code], code: this.code, detail: this.message };
  }
}

/** A caller's text as it appears in a message: quoted, and cut short. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40).toWellFormed()}…` : text);
}
