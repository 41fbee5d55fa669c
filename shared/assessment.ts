// The assessment as the API returns it. docs/api.md describes each field. Scores run from 0 to 100; times are seconds.

import type { Phone, Stress } from './phones.ts';

/** Half-open UTF-16 offsets into the prompt as it was typed. */
export type Span = [start: number, end: number];

export type UnscorableReason = 'no_speech' | 'too_noisy' | 'off_prompt' | 'no_known_words';

export interface NamedPhone {
  phone: Phone;
  ipa: string;
}

interface Timed {
  start: number | null;
  end: number | null;
}

export interface AssessedPhone extends NamedPhone, Timed {
  score: number | null;
  errorProbability: number | null;
  verdict: 'correct' | 'mispronounced' | 'omitted' | 'unjudged';
  errorType?: 'substitution' | 'distortion' | 'deletion';
  heard?: NamedPhone;
  /** The rule of accepted speech under which something else, or nothing, was said for this phone. */
  acceptedAs?: string;
}

export interface AssessedSyllable extends Timed {
  ipa: string;
  stress: Stress | null;
  phoneRange: [first: number, end: number];
  score: number | null;
}

export interface AssessedWord extends Timed {
  text: string;
  span: Span | null;
  spoken: string;
  guessed?: true;
  score: number | null;
  verdict: 'correct' | 'mispronounced' | 'omitted' | 'inserted' | 'unjudged';
  stressScore?: number;
  stressVerdict?: 'correct' | 'wrong' | null;
  phones: AssessedPhone[];
  insertedPhones: (NamedPhone & { before: number })[];
  syllables: AssessedSyllable[];
}

export interface Scores {
  overall: number;
  accuracy: number;
  fluency: number;
  prosody: number;
  completeness: number;
}

export interface Delivery {
  wordsPerMinute: number;
  /** While speaking: pauses are left out. */
  syllablesPerSecond: number;
  pauses: { start: number; end: number }[];
}

export interface Quality {
  levelDb: number;
  clippedShare: number;
  snrDb: number;
  bandwidthHz: number;
}

/** What the stages make of a recording. */
export interface Judgement {
  status: 'scored' | 'unscorable';
  reason?: UnscorableReason;
  model: string;
  quality: Quality;
  scores: Scores | null;
  delivery: Delivery | null;
  words: AssessedWord[];
}

export interface Assessment {
  id: string;
  createdAt: string;
  expiresAt: string;
  status: Judgement['status'] | 'processing' | 'failed';
  reason?: UnscorableReason;
  model: string | null;
  text: string;
  audio: { durationSeconds: number; format: string; sha256: string; quality?: Quality };
  usage: { billableSeconds: number };
  scores: Scores | null;
  delivery: Delivery | null;
  words: AssessedWord[];
}

/** A part of the answer of `POST /v1/prompts/check`. */
export interface CheckedPart {
  text: string;
  span: Span;
  guessed: boolean;
  readings: { spoken: string; phones: string[] }[];
}
