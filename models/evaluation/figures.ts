// The figures of an evaluation, by section: each one's name in JSON, and its title.

import type { Pairs } from './agreement.ts';
import {
  average,
  calibrationError,
  correlation,
  type Estimate,
  estimate,
  f1,
  type Metric,
  type Pair,
  precision,
  recall,
} from './metrics.ts';

export interface Figure extends Estimate {
  section: string;
  title: string;
  /** The same figure for one expert against the mean of the others. */
  experts?: Estimate;
}

export type Figures = Record<string, Figure>;

const GIVEN: Record<string, [string, Metric, keyof Pairs]> = {
  phoneR: ['phone r', correlation, 'phoneScore'],
  phoneF1: ['phone F1', f1, 'phoneVerdict'],
  phonePrecision: ['phone precision', precision, 'phoneVerdict'],
  phoneRecall: ['phone recall', recall, 'phoneVerdict'],
  phoneF1BelowHalf: ['phone F1, experts below 0.5', f1, 'plainlyWrong'],
  calibrationError: ['expected calibration error', calibrationError, 'probability'],
  wordF1: ['word F1', f1, 'wordVerdict'],
  wordR: ['word r', correlation, 'wordScore'],
  stressR: ['stress r', correlation, 'stressScore'],
  stressPrecision: ['stress precision', precision, 'stressVerdict'],
  sentenceR: ['sentence r', correlation, 'sentenceScore'],
  accuracyR: ['accuracy r', correlation, 'accuracy'],
  fluencyR: ['fluency r', correlation, 'fluency'],
  prosodyR: ['prosody r', correlation, 'prosody'],
};

const LEXICON: typeof GIVEN = {
  lexiconWordF1: GIVEN.wordF1!,
  lexiconWordPrecision: ['word precision', precision, 'wordVerdict'],
  lexiconWordRecall: ['word recall', recall, 'wordVerdict'],
  lexiconWordR: GIVEN.wordR!,
  lexiconSentenceR: GIVEN.sentenceR!,
};

const SHARES: Record<string, Record<string, string>> = {
  Refusals: { trueReadingRefused: 'a true reading refused', anotherSentenceRefused: 'another sentence refused' },
  'Edited prompts, learners': {
    nearPhoneCaught: 'near phone caught',
    nearPhoneNamed: 'of those, the phone heard is named',
    otherNearPhoneCaught: 'near phone of other pairs caught',
    swappedWordFlagged: 'swapped word flagged',
    skippedWordOmitted: 'skipped word omitted',
    restOmitted: 'the rest after an early stop omitted',
    addedWordInserted: 'added word inserted',
    neighboursFlagged: 'words beside those faults flagged',
    unedited: 'words flagged with no edit',
    droppedEndingOmitted: 'dropped plural ending omitted',
    addedEndingInserted: 'added plural ending inserted',
  },
  'Native speakers': {
    nativeWordsFlagged: 'words flagged',
    nativeWordsFlaggedElsewhere: 'words flagged in other rooms',
    nativeNearPhoneCaught: 'near phone caught',
    nativeNearPhoneNamed: 'of those, the phone heard is named',
    nativeOtherNearPhoneCaught: 'near phone of other pairs caught',
    nativesAboveLearners: "overall score above a learner's (AUC)",
  },
};

export interface Findings {
  given: Pairs;
  lexicon: Pairs;
  experts: Pairs;
  baseline?: Record<'phones' | 'words', Pair[]>;
  /** By the names of SHARES. */
  shares: Map<string, Pair[]>;
}

/** A figure with nothing to count is left out. */
export function figuresOf({ given, lexicon, experts, baseline, shares }: Findings): Figures {
  const figures: Figures = {};
  const add = (name: string, section: string, title: string, metric: Metric, pairs?: Pair[], theirs?: Pair[]): void => {
    if (pairs?.length)
      figures[name] = {
        section,
        title,
        ...estimate(metric, pairs),
        ...(theirs?.length && { experts: estimate(metric, theirs) }),
      };
  };
  for (const [name, [title, metric, kind]] of Object.entries(GIVEN))
    add(name, "With the corpus's phones", title, metric, given[kind], experts[kind]);
  for (const [name, [title, metric, kind]] of Object.entries(LEXICON))
    add(name, 'With our own lexicon', title, metric, lexicon[kind], experts[kind]);
  add('baselinePhoneF1', 'Word-identity baseline', 'phone F1', f1, baseline?.phones);
  add('baselineWordF1', 'Word-identity baseline', 'word F1', f1, baseline?.words);
  for (const [section, titles] of Object.entries(SHARES)) {
    for (const [name, title] of Object.entries(titles)) add(name, section, title, average, shares.get(name));
  }
  return figures;
}
