// What an SDK asks for in its "speech.context" message, and in the socket's address.

import { z } from 'zod';
import { Problem } from '../../../shared/problem.ts';
import { type Fields, fieldsSchema } from '../../../shared/requests.ts';
import { validate } from '../../../shared/validate.ts';
import { type AzureParameters, accentOf, fieldsOf, parametersOf } from '../../api/azure/parameters.ts';
import { parseJson } from '../../api/validate.ts';

const NAME = 'speech.context';
/** Long enough for a child to think. */
const USUAL_SILENCE_MS = 5000;
const NOT_SERVED = { translation: 'Translation', languageId: 'Language identification' };

const milliseconds = z.coerce.number().min(0).optional();
const segmentation = z.object({ segmentationSilenceTimeoutMs: milliseconds }).optional();
const contextSchema = z.looseObject({
  phraseDetection: z
    .object({
      mode: z.string().optional(),
      language: z.string().optional(),
      initialSilenceTimeout: milliseconds,
      interactive: z.object({ segmentation }).optional(),
      enrichment: z.object({ pronunciationAssessment: z.unknown().optional() }).optional(),
    })
    .prefault({}),
});

export interface Address {
  /** From the path, which may have none. */
  mode?: string;
  query: Record<string, string | undefined>;
}

export interface TurnRequest {
  parameters: AzureParameters;
  fields: Fields;
  /** For recognizeOnce alone: the seconds of silence that end it, before any speech and after some. */
  once?: { before: number; after: number };
}

export function readContext(json: string, address: Address): TurnRequest {
  const context = validate(NAME, parseJson(NAME, json), contextSchema);
  for (const [key, name] of Object.entries(NOT_SERVED))
    if (context[key]) throw new Problem('invalid_request', `${name} is not served, but only pronunciation assessment.`);
  const { mode = address.mode, language = address.query.language, ...detection } = context.phraseDetection;
  const given = parametersOf('PronunciationAssessmentConfig', detection.enrichment?.pronunciationAssessment);
  // The SDKs' result classes need all four scores, and each word's ErrorType.
  const parameters = { ...given, Dimension: 'Comprehensive' as const };
  const fields = validate('The request', fieldsOf(parameters, accentOf(language || 'en-US')), fieldsSchema);
  if (mode?.toLowerCase() !== 'interactive') return { parameters, fields };

  const beforeMs = detection.initialSilenceTimeout || Number(address.query.initialSilenceTimeoutMs);
  const afterMs = detection.interactive?.segmentation?.segmentationSilenceTimeoutMs ?? 0;
  const once = {
    before: (beforeMs || USUAL_SILENCE_MS) / 1000,
    after: Math.max(afterMs, USUAL_SILENCE_MS) / 1000,
  };
  return { parameters, fields, once };
}
