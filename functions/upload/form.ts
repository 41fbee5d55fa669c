// Reads a new assessment's body: a multipart form as it streams in, or JSON. `request.formData()` would hold the audio
// three times.

import {
  getMultipartBoundary,
  MaxFileSizeExceededError,
  MaxTotalSizeExceededError,
  MultipartParseError,
  type MultipartPart,
  parseMultipartStream,
} from '@remix-run/multipart-parser';
import { z } from 'zod';
import { Chunks } from '../../engine/audio/chunks.ts';
import {
  MAX_AUDIO_BYTES,
  MAX_FIELD_BYTES,
  MAX_JSON_BYTES,
  MAX_TEXT_CHARACTERS,
  MAX_WORDS,
  MIB,
} from '../../shared/limits.ts';
import { Problem, quote } from '../../shared/problem.ts';
import { type Fields, fieldsSchema } from '../../shared/requests.ts';
import { audioTooLarge, validate } from '../../shared/validate.ts';
import { parseJson } from '../api/validate.ts';
import type { Admission } from '../isolate/admission.ts';
import { REQUEST_BYTES, readBody, readText } from './body.ts';

const FIELDS = ['audio', ...Object.keys(fieldsSchema.shape)];
const JSON_FIELDS = [
  'choices',
  'timedSeconds',
  'pronunciations',
  'practice',
  'metadata',
  'retainSeconds',
  'retainAudioSeconds',
];
const MAX_FORM_BYTES = MAX_AUDIO_BYTES + 3 * MAX_FIELD_BYTES;
/** The text, the string parsed from it, and the bytes decoded from that. */
const JSON_COPIES = 2.5;

export const jsonBodySchema = fieldsSchema.extend({ audio: z.string().describe('The recording, in base64.') });

export interface Form {
  audio: Chunks;
  fields: Fields;
}

export function fieldTooLarge(name: string): Problem {
  return name === 'text'
    ? new Problem(
        'prompt_too_long',
        `The prompt is too long. It may have ${MAX_WORDS} words and ${MAX_TEXT_CHARACTERS} characters.`,
      )
    : new Problem('invalid_request', `${quote(name)} is larger than ${MAX_FIELD_BYTES / 1024} KiB.`);
}

/** For fields that came as JSON. */
export function requireFieldSizes(fields: Fields): void {
  for (const [name, value] of Object.entries(fields))
    if (JSON.stringify(value).length > MAX_FIELD_BYTES) throw fieldTooLarge(name);
}

async function readParts(
  request: Request,
  boundary: string,
  admission: Admission,
): Promise<Map<string, MultipartPart>> {
  const limits = { boundary, maxFileSize: MAX_AUDIO_BYTES, maxTotalSize: MAX_FORM_BYTES };
  const parts = new Map<string, MultipartPart>();
  try {
    await readBody(request, { admission, mostBytes: MAX_FORM_BYTES, tooLarge: audioTooLarge }, async (body) => {
      for await (const part of parseMultipartStream(body, limits)) {
        const name = part.name ?? '';
        if (!FIELDS.includes(name))
          throw new Problem('invalid_request', `${quote(name)} is not a field. The fields are ${FIELDS.join(', ')}.`);
        if (parts.has(name)) throw new Problem('invalid_request', `${quote(name)} was sent twice.`);
        if (name !== 'audio' && part.size > MAX_FIELD_BYTES) throw fieldTooLarge(name);
        parts.set(name, part);
      }
    });
  } catch (error) {
    if (error instanceof MaxFileSizeExceededError || error instanceof MaxTotalSizeExceededError) throw audioTooLarge();
    throw error instanceof MultipartParseError
      ? new Problem('invalid_request', `The multipart body is malformed: ${error.message}.`)
      : error;
  }
  return parts;
}

function fromParts(parts: Map<string, MultipartPart>): Form {
  const audio = parts.get('audio');
  const text = parts.get('text');
  if (!audio) throw new Problem('invalid_request', 'The field "audio" is missing.');
  // An HTML form sends its blank fields too, so they are ignored. A blank subject is refused: erasure could never find it.
  const others = [...parts].filter(
    ([name, part]) => part !== audio && part !== text && (part.size || name === 'subject'),
  );
  const hasText = text && (text.size > 0 || !parts.get('choices')?.size);
  const fields = {
    ...Object.fromEntries(
      others.map(([name, part]) => [name, JSON_FIELDS.includes(name) ? parseJson(quote(name), part.text) : part.text]),
    ),
    // A byte-order mark stays, so that spans count from the text's first character as it was sent.
    ...(hasText && { text: new TextDecoder('utf-8', { fatal: false, ignoreBOM: true }).decode(text.bytes) }),
  };
  return { audio: new Chunks(audio.content), fields: validate('The form', fields, fieldsSchema) };
}

async function readJsonForm(request: Request, admission: Admission): Promise<Form> {
  const tooLarge = (): Problem =>
    new Problem(
      'audio_too_large',
      `A JSON body may have ${MAX_JSON_BYTES / MIB} MiB. Send multipart/form-data, which may have ${MAX_AUDIO_BYTES / MIB} MiB.`,
    );
  const json = await readBody(
    request,
    { admission, mostBytes: MAX_JSON_BYTES, tooLarge, copies: JSON_COPIES },
    readText,
  );
  await admission.hold(REQUEST_BYTES + JSON_COPIES * json.length);
  const { audio, ...fields } = validate('The body', parseJson('The body', json), jsonBodySchema);
  requireFieldSizes(fields);
  try {
    // A browser's FileReader gives a data URL.
    const base64 = audio.startsWith('data:') ? audio.slice(audio.lastIndexOf(',') + 1) : audio;
    return {
      audio: new Chunks([Uint8Array.fromBase64(base64, { alphabet: /[-_]/.test(base64) ? 'base64url' : 'base64' })]),
      fields,
    };
  } catch {
    throw new Problem('invalid_request', '"audio" is not base64.');
  }
}

export async function readForm(request: Request, admission: Admission): Promise<Form> {
  const contentType = request.headers.get('Content-Type') ?? '';
  if (/^application\/json\b/i.test(contentType)) return readJsonForm(request, admission);
  const boundary = /^multipart\/form-data/i.test(contentType) && getMultipartBoundary(contentType);
  if (boundary) return fromParts(await readParts(request, boundary, admission));
  throw new Problem(
    'unsupported_media_type',
    'Send multipart/form-data, with its boundary, or application/json, with the fields "audio" and "text".',
  );
}
