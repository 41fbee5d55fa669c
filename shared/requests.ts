// What a tenant's servers and apps may send.

import { z } from 'zod';
import { type Accent, accentSchema, choicesSchema, strictnessSchema, timedSecondsSchema } from './assessment.ts';
import { practiceSchema } from './confusions.ts';
import {
  MAX_METADATA_BYTES,
  MAX_METADATA_DEPTH,
  MAX_PAGE_ROWS,
  MAX_RETAIN_SECONDS,
  MAX_TEXT_CHARACTERS,
  MAX_TOKEN_TEXTS,
} from './limits.ts';
import { pronunciationsSchema } from './pronunciations.ts';

/** A caller's own name for something. No address could name a subject called "." or "..". */
export const labelSchema = z
  .string()
  .min(1)
  .max(200)
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it refuses, in a form that JSON Schema takes
  .regex(/^(?!\.\.?$)[^\x00-\x1f\x7f-\x9f]*$/, 'It must have no control characters, and not be "." or "..".')
  .refine((label) => label.isWellFormed(), 'It has half of a character.');

export const retainSchema = z.int().min(0).max(MAX_RETAIN_SECONDS);

/** A language tag means the same in any case: "en-gb" is "en-GB". */
export function accentNamed(tag: string): Accent | undefined {
  return accentSchema.options.find((accent) => accent.toLowerCase() === tag.toLowerCase());
}

const requestedAccentSchema = z.preprocess(
  (tag: Accent) => (typeof tag === 'string' && accentNamed(tag)) || tag,
  accentSchema,
);

function isShallow(value: unknown, depth = MAX_METADATA_DEPTH): boolean {
  return (
    !value ||
    typeof value !== 'object' ||
    (depth > 0 && Object.values(value).every((inner) => isShallow(inner, depth - 1)))
  );
}

function isSmall(value: unknown): boolean {
  return isShallow(value) && new TextEncoder().encode(JSON.stringify(value)).length <= MAX_METADATA_BYTES;
}

/** Beside the audio. */
export const fieldsSchema = z.strictObject({
  text: z.string().optional().describe('The prompt. With `choices` it is one of them, and may be left out.'),
  choices: choicesSchema.optional(),
  timedSeconds: timedSecondsSchema.optional(),
  pronunciations: pronunciationsSchema.optional(),
  accent: requestedAccentSchema.optional(),
  strictness: strictnessSchema.optional(),
  practice: practiceSchema.optional(),
  subject: labelSchema.optional().describe('Who spoke, by an id of your own.'),
  reference: labelSchema.optional().describe('An exam, an item or a lesson, by an id of your own.'),
  metadata: z
    .record(z.string(), z.unknown())
    .refine(isSmall, `It may have ${MAX_METADATA_BYTES} bytes as JSON, and ${MAX_METADATA_DEPTH} levels.`)
    .optional(),
  model: labelSchema.optional().describe('Refuse the request unless this model scores it.'),
  retainSeconds: retainSchema.optional(),
  retainAudioSeconds: retainSchema.optional(),
});

export const checkSchema = fieldsSchema
  .pick({ pronunciations: true, accent: true })
  .extend({ text: z.string().describe('The prompt.') });

const tokenText = z.string().min(1).max(MAX_TEXT_CHARACTERS);

export const tokenRequestSchema = z.strictObject({
  subject: labelSchema,
  ttlSeconds: z.int().min(1).max(86_400).default(900),
  text: tokenText.optional().describe('The only prompt that it may score.'),
  texts: z
    .array(tokenText)
    .min(1)
    .max(MAX_TOKEN_TEXTS)
    .optional()
    .describe('In place of `text`: the prompts of a sitting.'),
  showTexts: z
    .boolean()
    .optional()
    .describe('Lets its holder read its prompts and choices, as the page does to lead a sitting.'),
  choices: choicesSchema.optional(),
  timedSeconds: timedSecondsSchema.optional(),
  pronunciations: pronunciationsSchema.optional().describe('Each is used in every prompt that has its word.'),
  accent: requestedAccentSchema.optional(),
  strictness: strictnessSchema.optional(),
  maxAssessments: z.int().min(1).max(1000).optional().describe('With `texts`, for each of them.'),
  retainAudioSeconds: retainSchema
    .optional()
    .describe("How long its recordings are kept. By default the tenant's setting."),
  reference: labelSchema.optional().describe('Given to each of its assessments.'),
  anyReference: z.boolean().optional().describe('Lets the app choose each `reference`. Never for a mark that counts.'),
  model: labelSchema.optional().describe('Pinned for each of its assessments.'),
});

export const tokenSchema = z.object({
  token: z.string(),
  tokenId: z.string().describe('Its assessments carry this, and lists filter on it. It is no secret.'),
  expiresAt: z.iso.datetime(),
});

export const tokenStatusSchema = tokenSchema.omit({ token: true }).extend({
  subject: z.string(),
  reference: z.string().optional(),
  fixed: z
    .array(z.enum(['text', 'accent', 'strictness', 'choices', 'timedSeconds']))
    .describe('The fields that the app cannot choose freely.'),
  accent: accentSchema.optional().describe('There if it is fixed.'),
  strictness: strictnessSchema.optional().describe('There if it is fixed.'),
  timedSeconds: timedSecondsSchema.optional().describe('There if the token has it.'),
  texts: z.array(z.string()).optional().describe('With `showTexts`: its `texts`, or its one `text`.'),
  choices: choicesSchema.optional().describe('With `showTexts`.'),
  attemptsLeft: z
    .array(z.int())
    .nullable()
    .describe('One count for each of its `texts`, or else a single count. Null if there is no limit.'),
});

const day = z.union(
  [z.iso.date(), z.iso.datetime({ offset: true })],
  'It must be a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00Z. In an address, write + as %2B.',
);

const format = z.enum(['json', 'csv']).optional();

/** What both a list and a summary can be narrowed to. */
const filters = {
  reference: labelSchema.optional(),
  tokenId: z
    .string()
    .regex(/^[0-9a-f]{24}$/, 'It must be the tokenId that came with a token, and not the token.')
    .optional(),
  from: day.optional().describe('The first day in UTC, or an exact time with its offset.'),
  to: day.optional().describe('The last day in UTC, or an exact time with its offset. It is included.'),
};

export const attemptsSchema = z
  .enum(['all', 'first', 'last', 'best'])
  .describe('Which count, of the assessments of one text. By default all do.');

export const summaryQuerySchema = z.object({ ...filters, attempts: attemptsSchema.optional() });

export const listQuerySchema = z.object({
  subject: labelSchema.optional(),
  ...filters,
  cursor: z
    .string()
    .regex(/^\d{1,15}-[0-9a-f]{64}$/, 'It must be the cursor of the page before.')
    .optional(),
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_ROWS).optional().describe('By default 20, and for CSV all.'),
  format,
});

export const usageQuerySchema = z.object({
  from: day.optional().describe('The first day, in UTC. By default the first of this month.'),
  to: day.optional().describe('The last day. By default today.'),
  format,
});

export type Fields = z.infer<typeof fieldsSchema>;
export type PromptFields = z.infer<typeof checkSchema>;
export type TokenRequest = z.infer<typeof tokenRequestSchema>;
export type Token = z.infer<typeof tokenSchema>;
export type TokenStatus = z.infer<typeof tokenStatusSchema>;
export type Attempts = z.infer<typeof attemptsSchema>;
export type SummaryQuery = z.infer<typeof summaryQuerySchema>;
export type ListQuery = z.infer<typeof listQuerySchema>;
