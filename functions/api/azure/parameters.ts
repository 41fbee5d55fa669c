// The parameters of an assessment, which REST has in a header and the SDKs in a message. Real clients vary the case of
// keys and values, and send "True" as a string.

import { z } from 'zod';
import { type Accent, accentSchema } from '../../../shared/assessment.ts';
import { Problem, quote } from '../../../shared/problem.ts';
import type { Fields } from '../../../shared/requests.ts';
import { validate } from '../../../shared/validate.ts';
import { parseJson } from '../validate.ts';

const NAME = 'The Pronunciation-Assessment header';

/** One of these values, in any case. The first is the default. */
function choice<const Values extends [string, ...string[]]>(...values: Values): z.ZodType<Values[number]> {
  const spelled = (given: unknown): unknown =>
    values.find((value) => value.toLowerCase() === String(given ?? values[0]).toLowerCase()) ?? given;
  return z.preprocess(spelled, z.enum(values)).prefault(values[0]);
}

const flag = choice('False', 'True').transform((value) => value === 'True');

const shape = {
  ReferenceText: z.string().default(''),
  GradingSystem: choice('FivePoint', 'HundredMark'),
  Granularity: choice('Phoneme', 'Word', 'FullText'),
  Dimension: choice('Basic', 'Comprehensive'),
  PhonemeAlphabet: choice('SAPI', 'IPA'),
  Strictness: choice('standard', 'lenient', 'strict'),
  EnableMiscue: flag,
  EnableProsodyAssessment: flag,
  NBestPhonemeCount: z.coerce.number().int().min(0).default(0),
};

export type AzureParameters = z.infer<z.ZodObject<typeof shape>>;

function decode(header: string): string {
  try {
    return new TextDecoder().decode(Uint8Array.fromBase64(header));
  } catch {
    throw new Problem('invalid_request', `${NAME} is not base64.`);
  }
}

/** Most clients send en-US whoever speaks, so it does not rule a British accent out. */
const ACCENTS = new Map<string, Accent>([
  ...accentSchema.options.filter((tag) => tag !== 'any').map((tag): [string, Accent] => [tag.toLowerCase(), tag]),
  ['en-us', 'any'],
]);

export function accentOf(language = ''): Accent {
  const accent = ACCENTS.get(language.toLowerCase());
  if (accent) return accent;
  throw new Problem(
    'unsupported_language',
    `Only language=${accentSchema.options.slice(1).join(' and language=')} are served, and the request has ${language ? quote(language) : 'none'}.`,
  );
}

/** `name` is what a refusal calls them. */
export function parametersOf(name: string, sent: unknown): AzureParameters {
  const given = Object.entries(sent ?? {});
  const named = Object.keys(shape).map((known) => [
    known,
    given.find(([key]) => key.toLowerCase() === known.toLowerCase())?.[1] ?? undefined,
  ]);
  const parameters = validate(name, Object.fromEntries(named), z.object(shape));
  if (!parameters.ReferenceText.trim())
    throw new Problem(
      'invalid_request',
      `${name} must have a ReferenceText. Unscripted speech and plain recognition are not served.`,
    );
  return parameters;
}

export function readParameters(header = ''): AzureParameters {
  return parametersOf(NAME, parseJson(NAME, decode(header) || '{}'));
}

export function fieldsOf({ ReferenceText, Strictness }: AzureParameters, accent: Accent): Fields {
  return { text: ReferenceText, accent, strictness: Strictness };
}
