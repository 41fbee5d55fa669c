// A subject's summary as the API returns it. docs/api.md describes each field.

import { z } from 'zod';
import { namedPhone } from './assessment.ts';

const estimate = z.object({
  value: z.number().min(0).max(100).describe('The mean over the scored assessments.'),
  standardError: z.number().describe('How far it would typically move with other texts of the same kind.'),
});

const summaryScoresSchema = z.object({
  overall: estimate,
  accuracy: estimate,
  fluency: estimate,
  prosody: estimate,
  completeness: estimate,
});

const phoneRecordSchema = namedPhone.extend({
  tries: z.int(),
  errors: z.int(),
  heard: z.array(namedPhone.extend({ count: z.int() })).describe('What was said instead, commonest first.'),
});

export const subjectSummarySchema = z.object({
  assessments: z.int().describe('Those that have ended and were chosen, whether scored, unscorable or failed.'),
  unscorable: z.int(),
  failed: z.int(),
  processing: z.int().describe('Still being scored, and in no other figure.'),
  texts: z.int().describe('How many different texts were scored.'),
  models: z.array(z.string()).describe('The models that scored them.'),
  scores: summaryScoresSchema.nullable().describe('Null if none was scored.'),
  phones: z.array(phoneRecordSchema).describe('Every sound that was tried, the weakest first.'),
});

export const SUMMARY_SCORES = summaryScoresSchema.keyof().options;

export type Estimate = z.infer<typeof estimate>;
export type SummaryScore = (typeof SUMMARY_SCORES)[number];
export type PhoneRecord = z.infer<typeof phoneRecordSchema>;
export type SubjectSummary = z.infer<typeof subjectSummarySchema>;
