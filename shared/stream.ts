// The messages of GET /v1/stream. docs/streaming.md describes them.

import { z } from 'zod';
import { assessmentSchema, spanSchema } from './assessment.ts';
import { MAX_KEY_CHARACTERS, MAX_SAMPLE_RATE, MIN_SAMPLE_RATE, SAMPLE_RATE } from './limits.ts';
import { problemSchema } from './problem.ts';
import { fieldsSchema } from './requests.ts';

export const sampleRateSchema = z.int().min(MIN_SAMPLE_RATE).max(MAX_SAMPLE_RATE);

export const streamFieldsSchema = fieldsSchema.extend({
  sampleRate: sampleRateSchema.default(SAMPLE_RATE),
  autoEnd: z.boolean().optional().describe('End the stream once the prompt has been read to its end.'),
  idempotencyKey: z
    .string()
    .max(MAX_KEY_CHARACTERS)
    .nullish()
    .describe('If the stream is cut, the whole recording can be uploaded with this as its Idempotency-Key.'),
});

const startSchema = streamFieldsSchema.extend({
  type: z.literal('start'),
  credential: z
    .string()
    .optional()
    .describe("A tenant's key or an app's token. A server may send Authorization instead."),
});

export const clientMessageSchema = z.discriminatedUnion('type', [
  startSchema,
  z.strictObject({ type: z.literal('end') }),
]);

const progressSchema = z.object({
  seconds: z.number().describe('How much of the audio has been heard.'),
  quietSeconds: z.number().describe('How much of that has passed since the last speech.'),
  words: z
    .array(z.object({ span: spanSchema, start: z.number(), end: z.number() }))
    .describe('Each word read so far, at its latest reading, in the order of speech. The last few may be revised.'),
});

export const serverMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready'), id: z.string() }),
  progressSchema.extend({ type: z.literal('progress') }),
  z.object({ type: z.literal('assessment'), assessment: assessmentSchema }),
  z.object({ type: z.literal('problem'), problem: problemSchema, retryAfterSeconds: z.int().optional() }),
]);

export type StreamFields = Partial<z.infer<typeof streamFieldsSchema>>;
export type Start = z.infer<typeof startSchema>;
export type Progress = z.infer<typeof progressSchema>;
export type ClientMessage = z.input<typeof clientMessageSchema>;
export type ServerMessage = z.infer<typeof serverMessageSchema>;
