const STATUSES = {
  invalid_request: 400,
  unauthorized: 401,
  not_found: 404,
  audio_too_large: 413,
  unsupported_media_type: 415,
  audio_empty: 422,
  audio_too_long: 422,
  audio_unreadable: 422,
  invalid_pronunciation: 422,
  prompt_empty: 422,
  prompt_too_long: 422,
  prompt_unreadable: 422,
  internal_error: 500,
  busy: 503,
  not_configured: 503,
} as const;

export type ProblemCode = keyof typeof STATUSES;

/** The body of an `application/problem+json` answer (RFC 9457). */
export interface ProblemBody {
  title: string;
  status: number;
  code: string;
  detail: string;
}

/** A refusal that the caller can act on: a stable code, and a sentence that names the cause. */
export class Problem extends Error {
  readonly code: ProblemCode;

  constructor(code: ProblemCode, detail: string) {
    super(detail);
    this.code = code;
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
