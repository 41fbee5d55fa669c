// What a caller sent, checked against its schema, or a refusal that names the place and the cause.

import type { Context } from 'hono';
import type { z } from 'zod';
import { MAX_FIELD_BYTES } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import { validate } from '../../shared/validate.ts';
import { Admission } from '../isolate/admission.ts';
import { bodyBudget } from '../isolate/memory.ts';
import { readBody, readText } from '../upload/body.ts';
import { authenticate } from './authenticate.ts';
import { type Api, ownerOf } from './context.ts';

export function parseJson(name: string, json: string): unknown {
  try {
    return JSON.parse(json.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new Problem('invalid_request', `${name} is not JSON: ${(error as Error).message.toWellFormed()}`);
  }
}

function bodyTooLarge(): Problem {
  return new Problem('invalid_request', `The body is larger than ${MAX_FIELD_BYTES / 1024} KiB.`);
}

/** A small body. None at all is an empty object. */
export async function readJson<T>(c: Context<Api>, schema: z.ZodType<T>, tooLarge = bodyTooLarge): Promise<T> {
  const admission = new Admission(bodyBudget, ownerOf(c.var.caller));
  try {
    const json = await readBody(c.req.raw, { admission, mostBytes: MAX_FIELD_BYTES, tooLarge }, readText);
    await authenticate(c);
    return validate('The body', parseJson('The body', json.trim() || '{}'), schema);
  } finally {
    admission.release();
  }
}

/** A misspelt filter or a blank subject must not list everything, so both are refused. */
export function readQuery<T extends z.ZodObject>(request: Request, schema: T): z.infer<T> {
  const given = [...new URL(request.url).searchParams].filter(([name, value]) => value || name === 'subject');
  return validate('The query', Object.fromEntries(given), schema.strict()) as z.infer<T>;
}
