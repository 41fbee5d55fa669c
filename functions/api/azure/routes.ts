// Azure Speech's REST protocol for short audio, over the same chain, keys and ledger.

import { type Context, Hono, type Next } from 'hono';
import { Chunks } from '../../../engine/audio/chunks.ts';
import type { Assessment } from '../../../shared/assessment.ts';
import { MAX_AUDIO_BYTES } from '../../../shared/limits.ts';
import { Problem } from '../../../shared/problem.ts';
import type { Fields } from '../../../shared/requests.ts';
import { audioTooLarge } from '../../../shared/validate.ts';
import type { Admission } from '../../isolate/admission.ts';
import { assess } from '../../upload/assess.ts';
import { readBody } from '../../upload/body.ts';
import type { Form } from '../../upload/form.ts';
import { allow, credentialOf, type Role } from '../authenticate.ts';
import type { Api } from '../context.ts';
import { answerError } from '../problems.ts';
import { issueToken } from '../tokens.ts';
import { accentOf, fieldsOf, readParameters } from './parameters.ts';
import { azureResult } from './result.ts';

export const AZURE_ROLES: Role[] = ['key', 'azure'];
export const RECOGNITION = '/speech/recognition/:mode{conversation|interactive|dictation}/cognitiveservices/v1';
const TOKEN_SECONDS = 600;

async function requireCredential(c: Context<Api>, next: Next): Promise<void> {
  if (!credentialOf(c))
    throw new Problem('forbidden', 'Send your key in Ocp-Apim-Subscription-Key, or a token in Authorization.');
  await next();
}

/** Assesses the recording that is the request's whole body. */
export function assessBody(c: Context<Api>, request: Request, fields: Fields): Promise<Assessment> {
  const limits = { mostBytes: MAX_AUDIO_BYTES, tooLarge: audioTooLarge };
  const read = async (admission: Admission): Promise<Form> => ({
    audio: new Chunks(await readBody(request, { ...limits, admission }, (body) => Array.fromAsync(body))),
    fields,
  });
  return assess(c, { read, awaited: true });
}

async function recognise(c: Context<Api>): Promise<Response> {
  const accent = accentOf(c.req.query('language'));
  const parameters = readParameters(c.req.header('Pronunciation-Assessment'));
  const assessment = await assessBody(c, c.req.raw, fieldsOf(parameters, accent));
  return c.json(azureResult(assessment, parameters), 200, { 'Phonemark-Assessment': assessment.id });
}

export const azure = new Hono<Api>()
  .post(RECOGNITION, requireCredential, allow(...AZURE_ROLES), recognise)
  .post(`/stt${RECOGNITION}`, requireCredential, allow(...AZURE_ROLES), recognise)
  .post('/sts/v1.0/:name{issue[Tt]oken}', requireCredential, allow('key'), async (c) =>
    c.text((await issueToken(c, TOKEN_SECONDS)).token),
  )
  // Azure answers 400 to all bad input.
  .onError((error, c) =>
    answerError(error, c, error instanceof Problem && [413, 422].includes(error.toJSON().status) ? 400 : undefined),
  );
