// Azure Speech's REST protocol for short audio, over the same chain, keys and ledger.

import { type Context, Hono, type Next } from 'hono';
import { Chunks } from '../../../engine/audio/chunks.ts';
import { MAX_AUDIO_BYTES } from '../../../shared/limits.ts';
import { Problem } from '../../../shared/problem.ts';
import { audioTooLarge } from '../../../shared/validate.ts';
import type { Admission } from '../../isolate/admission.ts';
import { assess } from '../../upload/assess.ts';
import { readBody } from '../../upload/body.ts';
import type { Form } from '../../upload/form.ts';
import { allow, credentialOf } from '../authenticate.ts';
import type { Api } from '../context.ts';
import { answerError } from '../problems.ts';
import { issueToken } from '../tokens.ts';
import { accentOf, fieldsOf, readParameters } from './parameters.ts';
import { azureResult } from './result.ts';

const RECOGNITION = '/speech/recognition/:mode{conversation|interactive|dictation}/cognitiveservices/v1';
const TOKEN_SECONDS = 600;

async function requireCredential(c: Context<Api>, next: Next): Promise<void> {
  if (!credentialOf(c))
    throw new Problem('forbidden', 'Send your key in Ocp-Apim-Subscription-Key, or a token in Authorization.');
  await next();
}

function noWebSockets(): never {
  throw new Problem(
    'invalid_request',
    "The Speech SDKs' WebSocket protocol is not served. POST the audio to the REST endpoint for short audio.",
  );
}

async function recognise(c: Context<Api>): Promise<Response> {
  const accent = accentOf(c.req.query('language'));
  const parameters = readParameters(c.req.header('Pronunciation-Assessment'));
  const limits = { mostBytes: MAX_AUDIO_BYTES, tooLarge: audioTooLarge };
  const read = async (admission: Admission): Promise<Form> => ({
    audio: new Chunks(await readBody(c.req.raw, { ...limits, admission }, (body) => Array.fromAsync(body))),
    fields: fieldsOf(parameters, accent),
  });
  const assessment = await assess(c, { read, awaited: true });
  return c.json(azureResult(assessment, parameters), 200, { 'Phonemark-Assessment': assessment.id });
}

export const azure = new Hono<Api>()
  .post(RECOGNITION, requireCredential, allow('key', 'azure'), recognise)
  .post(`/stt${RECOGNITION}`, requireCredential, allow('key', 'azure'), recognise)
  .post('/sts/v1.0/:name{issue[Tt]oken}', requireCredential, allow('key'), async (c) =>
    c.text((await issueToken(c, TOKEN_SECONDS)).token),
  )
  .get('/speech/*', noWebSockets)
  .get('/stt/speech/*', noWebSockets)
  // Azure answers 400 to all bad input.
  .onError((error, c) =>
    answerError(error, c, error instanceof Problem && [413, 422].includes(error.toJSON().status) ? 400 : undefined),
  );
