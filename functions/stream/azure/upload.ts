// Audio that cannot be followed live, such as stereo, 24 bits or μ-law. It is taken as the body of an upload.

import type { Context } from 'hono';
import type { Assessment } from '../../../shared/assessment.ts';
import { Problem } from '../../../shared/problem.ts';
import type { Fields } from '../../../shared/requests.ts';
import { assessBody } from '../../api/azure/routes.ts';
import type { Api } from '../../api/context.ts';
import { log } from '../../log.ts';

/** One reading of the prompt, on its way to an assessment. A `Session` is one too. */
export interface Reading {
  /** It may give a promise, to be awaited before the next. */
  write(bytes: Uint8Array): unknown;
  end(): void;
  drop(problem?: Problem): void;
  readonly result: Promise<Assessment>;
}

export function readAsUpload(c: Context<Api>, fields: Fields): Reading {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const writer = writable.getWriter();
  const result = assessBody(c, new Request(c.req.url, { method: 'POST', body: readable }), fields);
  const { tenant, keyId } = c.var.caller;
  const logged = result
    .then(
      () => c.var.logged,
      (error: unknown) => ({ code: error instanceof Problem ? error.code : 'internal_error' }),
    )
    .then((outcome) => log('stream', { tenant: tenant.id, keyId, ...outcome }));
  c.executionCtx.waitUntil(logged);
  // `result` has the cause of any failure.
  const ignore = (): void => {};
  return {
    result,
    write: (bytes) => Promise.race([writer.write(bytes).catch(ignore), logged]),
    end: () => writer.close().catch(ignore),
    drop: () => writer.abort().catch(ignore),
  };
}
