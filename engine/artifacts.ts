// What one stage hands to the next. Times are 20 ms frames, with `endFrame` exclusive.

import type { Accent, Choice, Quality, Span, Strictness, UnscorableReason } from '../shared/assessment.ts';
import type { FirstLanguage } from '../shared/confusions.ts';
import type { Phone, Sound } from '../shared/phones.ts';
import type { Transcriptions } from './prompt/accents.ts';

/** Part of the model's name, so an artifact of another version is never read. Raise it with any change to a score. */
export const SCORING_VERSION = 13;
export const FRAME_SECONDS = 0.02;

export interface PromptWord {
  spoken: string;
  /** ARPAbet, such as "K AE1 T". */
  pronunciations: string[];
  /** The same as each accent that was asked for writes them, with those that differ in stress alone. */
  transcriptions: Transcriptions;
  /** Every syllable that may carry the main stress, counted from 0, where there is more than one: REcord, reCORD. */
  stressable?: number[];
  guessed: boolean;
}

/** Punctuation at which a reader may pause. The end of a line ends a sentence. */
export type Boundary = 'clause' | 'sentence';

/** A stretch of the text, such as "cat" or "$4.50", with each right way of reading it. */
export interface PromptPart {
  text: string;
  span: Span;
  readings: PromptWord[][];
  /** It may also go unread, as the dash in a score does. */
  optional: boolean;
  /** What comes between it and the next part. */
  boundary?: Boundary;
}

/** What the speaker was asked to say, and how it is to be judged. */
export interface Task {
  /** Empty where it is whichever of `choices` was said. */
  prompt: PromptPart[];
  choices?: PromptPart[][];
  timedSeconds?: number;
  /** The prompt was read in this accent. */
  accent: Accent;
  strictness: Strictness;
  /** For feedback alone. Nothing that makes a score or a verdict may read it. */
  practice?: FirstLanguage;
}

/** Upload's artifact. */
export interface Submission extends Task {
  /** 16 kHz mono. */
  samples: Int16Array;
}

/** Every part that the search will look for. */
export function partsOf({ prompt, choices = [] }: Task): PromptPart[] {
  return [prompt, ...choices].flat();
}

export interface Frames {
  startFrame: number;
  endFrame: number;
}

/** A phone that went unsaid has no frames. It is an error unless a rule accepted that. */
export interface AlignedPhone extends Sound, Frames {
  /** The rule that accepted another phone for this one, or none at all. */
  acceptedAs?: string;
  /** What stands here in another word that fits better, where null is nothing. The gain is like an extra phone's. */
  rival?: { phone: Phone | null; gain: number };
}

export interface ExtraPhone {
  phone: Phone;
  before: number;
  /** How much better the frames fit with it, as a log likelihood ratio. It counts for more if it makes another word, or is a silent letter. */
  gain: number;
}

interface Written {
  text: string;
  span: Span;
  spoken: string;
  guessed: boolean;
}

export interface ReadWord extends Written, Frames {
  kind: 'read';
  phones: AlignedPhone[];
  extraPhones: ExtraPhone[];
  /** What comes between it and the next word that was read. */
  boundary?: Boundary;
}

export interface OmittedWord extends Written {
  kind: 'omitted';
  phones: Sound[];
}

export interface InsertedWord extends Frames {
  kind: 'inserted';
  /** Empty unless it is a word of the prompt, said again. */
  spoken: string;
}

export type AlignedWord = ReadWord | OmittedWord | InsertedWord;

/** The classifier's inputs, one row for each phone of each word that `isJudged`. See docs/models.md. */
export type Evidence = {
  phones: Int32Array;
  features: Float32Array;
  /** [rows][CLASSES]: the log likelihood ratio of each other phone, and then of nothing, against what is right. */
  gains: Float32Array;
  /** [rows][CLASSES]: each phone's mean log probability, over the frames that it would take. */
  fits: Float32Array;
};

export function isJudged(word: AlignedWord): word is ReadWord {
  return word.kind === 'read' && !word.guessed;
}

/** Something else that was said for the word at `span`, just before it was read. */
export interface OtherWord extends Frames {
  span: Span;
}

/** What was said for words before the reading of them that is judged. Each is also an inserted word of that reading. */
export interface Tries {
  words: ReadWord[];
  evidence: Evidence;
  otherWords: OtherWord[];
}

/** Align's artifact. */
export interface Alignment {
  model: string;
  /** Carried to the aggregate stage, which alone reads it. */
  strictness: Strictness;
  /** Carried likewise, for the IPA of sounds that the prompt does not have. */
  accent: Accent;
  /** Carried likewise. */
  practice?: FirstLanguage;
  /** Carried likewise. */
  timedSeconds?: number;
  choice?: Choice;
  quality: Quality;
  refusal?: UnscorableReason;
  words: AlignedWord[];
  evidence: Evidence;
  tries?: Tries;
}

/** What an examiner would make of each phone, as the classifier has it, from 0 to 1. See docs/models.md. */
export const RATINGS = ['errorProbability', 'score', 'wordScore', 'stressError', 'accuracy', 'prosody'] as const;

export type Ratings = Record<(typeof RATINGS)[number], Float32Array>;

/** What the classifier makes of evidence. */
export interface ClassifierOutputs {
  ratings: Ratings;
  /** For each row of the evidence, the probability that each of the 39 phones was said, and then that nothing was. */
  said: Float32Array;
}

/** Classify's artifact. */
export interface Classification extends Omit<Alignment, 'evidence' | 'tries'>, ClassifierOutputs {
  tries?: Omit<Tries, 'evidence'> & ClassifierOutputs;
}
