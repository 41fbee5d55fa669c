// Reads the multipart form of a new assessment as it streams in. `request.formData()` would hold the audio three times.

import {
  getMultipartBoundary,
  MaxFileSizeExceededError,
  MaxTotalSizeExceededError,
  MultipartParseError,
  type MultipartPart,
  parseMultipartStream,
} from '@remix-run/multipart-parser';
import { z } from 'zod';
import { MAX_AUDIO_BYTES, MAX_FIELD_BYTES, MAX_TEXT_CHARACTERS, MAX_WORDS, MIB } from '../../shared/limits.ts';
import { Problem, quote } from '../../shared/problem.ts';
import { type Pronunciations, pronunciationsSchema } from '../../shared/prompt/pronunciations.ts';
import { Chunks } from './chunks.ts';

const FIELDS = ['audio', 'text', 'pronunciations'];
const MAX_BODY_BYTES = MAX_AUDIO_BYTES + 3 * MAX_FIELD_BYTES;

export interface AssessmentForm {
  audio: Chunks;
  text: string;
  pronunciations: Pronunciations;
}

function tooLarge(): Problem {
  return new Problem(
    'audio_too_large',
    `The upload is larger than ${MAX_AUDIO_BYTES / MIB} MiB. Send a compressed format, or 16 kHz mono.`,
  );
}

export function fieldTooLarge(name: string): Problem {
  return name === 'text'
    ? new Problem(
        'prompt_too_long',
        `The prompt is too long. It may have ${MAX_WORDS} words and ${MAX_TEXT_CHARACTERS} characters.`,
      )
    : new Problem('invalid_request', `${quote(name)} is larger than ${MAX_FIELD_BYTES / 1024} KiB.`);
}

/** JSON that a caller sent, checked against its schema. */
export function parseJson<T>(name: string, json: string, schema: z.ZodType<T>): T {
  let value: unknown;
  try {
    value = JSON.parse(json.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new Problem('invalid_request', `${name} is not JSON: ${(error as Error).message}`);
  }
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const { path, message } = error.issues[0]!;
  throw new Problem(
    'invalid_request',
    `${name}${path.length ? ` at ${z.core.toDotPath(path)}` : ''}: ${message.slice(0, 200)}`,
  );
}

async function readParts(
  request: Request,
  hold: (bytes: number) => Promise<void>,
): Promise<Map<string, MultipartPart>> {
  const contentType = request.headers.get('Content-Type') ?? '';
  const boundary = /^multipart\/form-data/i.test(contentType) && getMultipartBoundary(contentType);
  if (!boundary || !request.body) {
    throw new Problem(
      'unsupported_media_type',
      'Send multipart/form-data, with its boundary, and the fields "audio" and "text".',
    );
  }
  const declared = Number(request.headers.get('Content-Length'));
  if (declared > MAX_BODY_BYTES) throw tooLarge();
  await hold(declared);

  let received = 0;
  const reader = request.body.getReader();
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    const { done, value } = await reader.read();
    if (done) return controller.close();
    received += value.length;
    await hold(Math.max(received, declared));
    controller.enqueue(value);
  };
  const metered = new ReadableStream({ pull }, { highWaterMark: 0 });
  const limits = { boundary, maxFileSize: MAX_AUDIO_BYTES, maxTotalSize: MAX_BODY_BYTES };
  const parts = new Map<string, MultipartPart>();
  try {
    for await (const part of parseMultipartStream(metered, limits)) {
      const name = part.name ?? '';
      if (!FIELDS.includes(name))
        throw new Problem('invalid_request', `${quote(name)} is not a field. The fields are ${FIELDS.join(', ')}.`);
      if (parts.has(name)) throw new Problem('invalid_request', `${quote(name)} was sent twice.`);
      if (name !== 'audio' && part.size > MAX_FIELD_BYTES) throw fieldTooLarge(name);
      parts.set(name, part);
    }
  } catch (error) {
    if (error instanceof MaxFileSizeExceededError || error instanceof MaxTotalSizeExceededError) throw tooLarge();
    throw error instanceof MultipartParseError
      ? new Problem('invalid_request', `The multipart body is malformed: ${error.message}.`)
      : error;
  } finally {
    reader.releaseLock();
  }
  return parts;
}

/** `hold` is told how many bytes the body needs before they are read. */
export async function readAssessmentForm(
  request: Request,
  hold: (bytes: number) => Promise<void>,
): Promise<AssessmentForm> {
  const parts = await readParts(request, hold);
  const [audio, text, pronunciations] = FIELDS.map((name) => parts.get(name));
  if (!audio || !text) throw new Problem('invalid_request', `The field "${audio ? 'text' : 'audio'}" is missing.`);
  return {
    audio: new Chunks(audio.content),
    // A byte-order mark stays, so that spans count from the text's first character as it was sent.
    text: new TextDecoder('utf-8', { fatal: false, ignoreBOM: true }).decode(text.bytes),
    pronunciations: pronunciations?.size
      ? parseJson('"pronunciations"', pronunciations.text, pronunciationsSchema)
      : [],
  };
}
