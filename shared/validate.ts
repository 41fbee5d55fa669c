// Checks that the service and the engine both make of a request, so that both refuse in the same words.

import { z } from 'zod';
import { MAX_AUDIO_BYTES, MAX_AUDIO_SECONDS, MIB } from './limits.ts';
import { Problem, quote } from './problem.ts';

/** The value as its schema reads it, or a refusal that names the place and the cause. */
export function validate<T>(name: string, value: unknown, schema: z.ZodType<T>): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const { path, message } = error.issues[0]!;
  const place = path.length ? ` at ${z.core.toDotPath(path).slice(0, 100)}` : '';
  throw new Problem('invalid_request', `${name}${place}: ${message.slice(0, 200)}`.toWellFormed());
}

export function audioTooLarge(): Problem {
  return new Problem(
    'audio_too_large',
    `The upload is larger than ${MAX_AUDIO_BYTES / MIB} MiB. Send a compressed format, or 16 kHz mono.`,
  );
}

export function audioTooLong(): Problem {
  return new Problem('audio_too_long', `The recording is longer than ${MAX_AUDIO_SECONDS / 60} minutes.`);
}

export function noAudioStreamed(): Problem {
  return new Problem('audio_empty', 'The stream ended before any audio had come.');
}

export function requireModel(pinned: string | undefined, deployed: string): void {
  if (pinned !== undefined && pinned !== deployed)
    throw new Problem('model_unavailable', `The model ${quote(pinned)} is not deployed. This service has ${deployed}.`);
}
