// The assessment as the API returns it. docs/api.md describes each field. Scores run from 0 to 100; times are seconds.

import { z } from 'zod';
import accents from './accents.json' with { type: 'json' };
import { MAX_AUDIO_SECONDS, MAX_CHOICES } from './limits.ts';
import { NOTHING, PHONES } from './phones.ts';

const score = z.number().min(0).max(100);
const timed = { start: z.number().nullable(), end: z.number().nullable() };
/** As a list of two, because many OpenAPI tools cannot read a tuple. */
const range = z.array(z.int()).length(2) as z.ZodType as z.ZodType<[number, number]>;
export const spanSchema = range.describe('Half-open UTF-16 offsets into the prompt as it was typed.');
const unscorableReason = z.enum(['no_speech', 'too_noisy', 'off_prompt', 'no_known_words']);
export const namedPhone = z.object({ phone: z.enum(PHONES), ipa: z.string() });

export const accentSchema = z
  .enum(['any', ...(Object.keys(accents.accents) as (keyof typeof accents.accents)[])])
  .describe('Whose pronunciations are right. With `any`, the default, those of the US and of Britain both are.');
export const strictnessSchema = z
  .enum(['lenient', 'standard', 'strict'])
  .describe('How readily a sound is marked as wrong. It moves verdicts, and never a score. By default `standard`.');
export const choicesSchema = z
  .array(z.string())
  .min(2)
  .max(MAX_CHOICES)
  .describe('Texts of which one should be said. `choice` tells which was.');
export const timedSecondsSchema = z
  .number()
  .min(1)
  .max(MAX_AUDIO_SECONDS)
  .describe('The length of a timed reading, from the first word that is read. Later words are `unreached`.');

export const DEFAULT_ACCENT: Accent = 'any';
export const DEFAULT_STRICTNESS: Strictness = 'standard';

const phoneSchema = namedPhone.extend({
  ...timed,
  score: score.nullable(),
  errorProbability: z.number().min(0).max(1).nullable(),
  verdict: z.enum(['correct', 'mispronounced', 'omitted', 'unjudged']),
  errorType: z.enum(['substitution', 'distortion', 'deletion']).optional(),
  heard: namedPhone.optional(),
  acceptedAs: z.string().optional().describe('The rule under which something else, or nothing, was right here.'),
});

const syllableSchema = z.object({
  ipa: z.string(),
  stress: z.literal([0, 1, 2]).nullable(),
  phoneRange: range,
  ...timed,
  score: score.nullable(),
});

const wordSchema = z.object({
  text: z.string(),
  span: spanSchema.nullable(),
  spoken: z.string(),
  guessed: z.literal(true).optional(),
  ...timed,
  score: score.nullable(),
  verdict: z.enum(['correct', 'mispronounced', 'omitted', 'inserted', 'unjudged', 'unreached']),
  miscue: z
    .enum(['skipped', 'misread', 'late', 'selfCorrected'])
    .optional()
    .describe('How `reading` counted it: each but `selfCorrected` is an error. It is the same at any strictness.'),
  stressScore: score.optional(),
  stressVerdict: z.enum(['correct', 'wrong']).nullish(),
  phones: z.array(phoneSchema),
  insertedPhones: z.array(namedPhone.extend({ before: z.int() })),
  syllables: z.array(syllableSchema),
});

const scoresSchema = z.object({
  overall: score,
  accuracy: score,
  fluency: score,
  prosody: score,
  completeness: score,
  judged: score.describe("The share of the prompt's words that were judged: all but those that are `unjudged`."),
});

const deliverySchema = z.object({
  wordsPerMinute: z.number(),
  syllablesPerSecond: z.number().describe('While speaking: pauses are left out.'),
  pauses: z.array(z.object({ start: z.number(), end: z.number() })),
});

const readingSchema = z.object({
  wordsCorrect: z.int(),
  errors: z.int().describe('Words skipped, misread, or not begun within three seconds.'),
  selfCorrections: z.int().describe('Words mended within three seconds. They are among `wordsCorrect`.'),
  wordsCorrectPerMinute: z.number(),
  seconds: z.number().describe('The time over which that rate was taken.'),
});

const choiceSchema = z.object({
  index: z.int().describe('Of the likeliest of `choices`.'),
  probabilities: z.array(z.number().min(0).max(1)).describe('For each of `choices`, given that one of them was said.'),
});

const qualitySchema = z.object({
  levelDb: z.number(),
  clippedShare: z.number(),
  snrDb: z.number(),
  bandwidthHz: z.number(),
});

const phoneOrNothing = namedPhone.extend({ phone: z.enum([...PHONES, NOTHING]).describe('`-` is no sound at all.') });

const feedbackSchema = z.object({
  word: z.int().describe('An index of `words`.'),
  phone: z.int().describe("An index of that word's `phones`."),
  target: namedPhone,
  substitute: phoneOrNothing,
  heard: phoneOrNothing.nullable().describe('Null where neither was said.'),
  confidence: z.number().min(0.5).max(1).nullable(),
  finerJudgement: z.string().optional().describe('There when `heard` does not go with the verdict.'),
  advice: z.string(),
});

const practiceSchema = z.object({
  firstLanguage: z.string(),
  checkedOnLearners: z.boolean(),
  feedback: z.array(feedbackSchema),
});

const summarySchema = z.object({
  id: z.string(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  status: z.enum(['scored', 'unscorable', 'processing', 'failed']),
  reason: z.enum([...unscorableReason.options, 'model_unavailable']).optional(),
  model: z.string().nullable(),
  text: z.string().describe('With `choices` alone it is the one that was said, and empty if none is known to be.'),
  accent: accentSchema,
  strictness: strictnessSchema,
  choices: choicesSchema.optional(),
  timedSeconds: timedSecondsSchema.optional(),
  subject: z.string().optional(),
  reference: z.string().optional(),
  metadata: z.record(z.string(), z.unknown()).optional(),
  tokenId: z.string().optional().describe('The token that it was made with.'),
  audio: z.object({
    durationSeconds: z.number(),
    format: z.string(),
    sha256: z.string(),
    quality: qualitySchema.optional(),
  }),
  usage: z.object({ billableSeconds: z.int() }),
  scores: scoresSchema.nullable(),
  reading: readingSchema.nullable(),
  choice: choiceSchema.optional().describe('There when one of `choices` was said.'),
});

export const assessmentSchema = summarySchema.extend({
  delivery: deliverySchema.nullable(),
  words: z.array(wordSchema),
  practice: practiceSchema.optional(),
});

export const pageSchema = z.object({
  assessments: z.array(summarySchema),
  cursor: z.string().nullable().describe('Send it back for the next page. Null on the last.'),
});

export const checkedPromptSchema = z.object({
  parts: z.array(
    z.object({
      text: z.string(),
      span: spanSchema,
      guessed: z.boolean(),
      readings: z.array(z.object({ spoken: z.string(), phones: z.array(z.string()) })),
    }),
  ),
});

export type Accent = z.infer<typeof accentSchema>;
export type Strictness = z.infer<typeof strictnessSchema>;
export type Span = z.infer<typeof spanSchema>;
export type UnscorableReason = z.infer<typeof unscorableReason>;
export type NamedPhone = z.infer<typeof namedPhone>;
export type AssessedPhone = z.infer<typeof phoneSchema>;
export type AssessedSyllable = z.infer<typeof syllableSchema>;
export type AssessedWord = z.infer<typeof wordSchema>;
export type Scores = z.infer<typeof scoresSchema>;
export type Delivery = z.infer<typeof deliverySchema>;
export type Reading = z.infer<typeof readingSchema>;
export type Miscue = NonNullable<AssessedWord['miscue']>;
export type Choice = z.infer<typeof choiceSchema>;
export type Quality = z.infer<typeof qualitySchema>;
export type Feedback = z.infer<typeof feedbackSchema>;
export type Practice = z.infer<typeof practiceSchema>;
export type Summary = z.infer<typeof summarySchema>;
export type Assessment = z.infer<typeof assessmentSchema>;
export type Page = z.infer<typeof pageSchema>;
export type CheckedPrompt = z.infer<typeof checkedPromptSchema>;
export type CheckedPart = CheckedPrompt['parts'][number];

/** What the stages make of a recording. */
export interface Judgement
  extends Pick<Assessment, 'scores' | 'reading' | 'choice' | 'delivery' | 'words' | 'practice'> {
  status: 'scored' | 'unscorable';
  reason?: UnscorableReason;
  model: string;
  quality: Quality;
}

interface EventHeader {
  type: `assessment.${Exclude<Assessment['status'], 'processing'>}`;
  timestamp: string;
}

/** The body of a webhook. One that was too large for its receiver is `truncated`: fetch the rest by `data.id`. */
export type WebhookEvent =
  | (EventHeader & { truncated?: undefined; data: Assessment & { truncated?: undefined } })
  | (EventHeader & { truncated: true; data: Omit<Assessment, 'words' | 'practice'> & { truncated: true } });
