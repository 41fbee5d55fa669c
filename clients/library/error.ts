import type { ProblemBody, ProblemCode } from '../../shared/problem.ts';

/** Beside the service's own codes: it was not reached, it took too long, or something else answered. */
export type ErrorCode = ProblemCode | 'network' | 'timeout' | 'bad_response' | 'bad_signature';

export class PhonemarkError extends Error {
  override readonly name = 'PhonemarkError';
  readonly code: ErrorCode;
  /** The HTTP status, if there was an answer. */
  readonly status?: number;
  readonly retryAfterSeconds?: number;
  /** The service's own answer. */
  readonly problem?: ProblemBody;

  constructor(
    code: ErrorCode,
    message: string,
    more: Pick<PhonemarkError, 'status' | 'retryAfterSeconds' | 'problem' | 'cause'> = {},
  ) {
    super(message);
    this.code = code;
    Object.assign(this, more);
  }
}
