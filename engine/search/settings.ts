// The manifest's `search` section. Every number here depends on how sharp the acoustic model's posteriors are, so
// models/training/stages/fit-search.ts fits them for each model.

import { z } from 'zod';

const cost = z.number().nonnegative();

/** In nats. */
const costsSchema = z.object({
  /** Each frame in which a phone is said as one that learners confuse with it. */
  nearPhoneFrame: cost,
  /** Each frame in which a vowel is said as any other vowel, or a consonant as any other consonant. */
  sameKindFrame: cost,
  /** Each frame of speech that is not in the prompt. */
  otherSpeechFrame: cost,
  /** The same, for the sounds of "um", "uh" and "er". */
  fillerFrame: cost,
  /** The same, within a long stretch of talk. */
  talkFrame: cost,
  /** The same, in the place of a word. */
  swapFrame: cost,
  /** Each frame of silence inside a word. */
  hesitationFrame: cost,
  /** Each voiced frame that is taken for silence. The acoustic model hears much of a mumble as silence. */
  voicedSilenceFrame: cost,
  /** Starting a pause between two words. */
  pause: cost,
  /** Starting a silence inside a word. */
  hesitation: cost,
  /** Using a rule of accepted speech. */
  allowance: cost,
  /** Leaving one phone of a word unsaid. */
  unsaid: cost,
  /** Leaving two phones in a row unsaid, of which one is a vowel. */
  unsaidSyllable: cost,
  /** Each further phone in the same run. */
  unsaidFurther: cost,
  /** Consonants added at the edge of a word. */
  addedSound: cost,
  /** An added word or two. */
  otherSpeech: cost,
  /** Talk before the prompt's first word or after its last. */
  talkAround: cost,
  /** Talk anywhere else. */
  talkWithin: cost,
  /** Saying something else in the place of a word. */
  swap: cost,
  /** Skipping one word, before its phones are counted. */
  skip: cost,
  /** Each phone of a skipped word: a long word that is hard to find was more likely said badly than skipped. */
  skippedPhone: cost,
  /** Skipping a run of words, such as a line. */
  jump: cost,
  /** Going back to a word that was read, and again for each sentence's start that this passes. */
  back: cost,
  /** The same after the prompt's last word, where a remark is likelier. */
  backFromEnd: cost,
  /** Each word that a jump or a return passes over. */
  wordPassed: cost,
  /** Stopping before the end. */
  stop: cost,
});

/** What the match model is told. match.ts and forced.ts define each. */
export const MATCH_FEATURES = [
  'gain',
  'totalGain',
  'forcedGain',
  'overReversed',
  'fit',
  'phonesHeard',
  'swapped',
  'completeness',
  'readPhones',
  'promptPhones',
  'speechRead',
  'speechReadWithin',
  'pace',
  'halting',
  'plainness',
  'distinctness',
  'readingRating',
  'wordRating',
  'changes',
  'pitch',
  'voicing',
  'voiceHeard',
] as const;

/** A network with one hidden layer. The speech is the prompt if bias + sum of weight * tanh(unit) is not negative. */
const matchSchema = z.object({
  bias: z.number(),
  units: z.array(
    z.object({ weight: z.number(), bias: z.number(), inputs: z.partialRecord(z.enum(MATCH_FEATURES), z.number()) }),
  ),
});

export const searchSchema = z.object({ costs: costsSchema, match: matchSchema });

export type Costs = z.infer<typeof costsSchema>;
export type MatchModel = z.infer<typeof matchSchema>;
export type SearchSettings = z.infer<typeof searchSchema>;
