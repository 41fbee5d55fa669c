// An assessment in the shape of Azure's detailed result. docs/azure.md says what each field is made of.

import { mean, round } from '../../../engine/numbers.ts';
import type { AssessedPhone, AssessedWord, Assessment, NamedPhone, Scores } from '../../../shared/assessment.ts';
import type { AzureParameters } from './parameters.ts';

const TICKS_A_SECOND = 10_000_000;
const STATUSES = {
  no_speech: 'InitialSilenceTimeout',
  too_noisy: 'BabbleTimeout',
  off_prompt: 'NoMatch',
  no_known_words: 'NoMatch',
  model_unavailable: 'Error',
};
const ERROR_TYPES = {
  correct: 'None',
  unjudged: 'None',
  mispronounced: 'Mispronunciation',
  omitted: 'Omission',
  unreached: 'Omission',
  inserted: 'Insertion',
};

type Stretch = Pick<AssessedWord, 'start' | 'end'>;

export interface ResultOptions extends AzureParameters {
  /** The SDKs read each level's scores from its `PronunciationAssessment`. REST has them beside the other fields. */
  nested?: boolean;
  /** Added to every time. */
  startSeconds?: number;
}

export interface AzureResult {
  RecognitionStatus: string;
  Offset: number;
  Duration: number;
  DisplayText?: string;
  SNR?: number;
  NBest?: object[];
}

export function timed({ start, end }: Stretch, startSeconds = 0): { Offset: number; Duration: number } {
  const ticks = (seconds: number | null): number =>
    seconds === null ? 0 : Math.round((startSeconds + seconds) * TICKS_A_SECOND);
  return { Offset: ticks(start), Duration: ticks(end) - ticks(start) };
}

class Result {
  readonly #asked: ResultOptions;
  readonly #scores: Scores;

  constructor(asked: ResultOptions, scores: Scores) {
    this.#asked = asked;
    this.#scores = scores;
  }

  #timed(stretch: Stretch): object {
    return timed(stretch, this.#asked.startSeconds);
  }

  #placed(scores: object): object {
    return this.#asked.nested ? { PronunciationAssessment: scores } : scores;
  }

  /** The Python SDK throws on a phoneme or a syllable that has no score. */
  #listed<T extends { score: number | null }>(parts: T[]): T[] {
    return parts.filter(({ score }) => score !== null || !this.#asked.nested);
  }

  /** What was not judged has no score, here as in our own answer: any number would claim that it was. */
  #grade(score: number | null): number | undefined {
    return score === null ? undefined : round(score / (this.#asked.GradingSystem === 'FivePoint' ? 20 : 1), 2);
  }

  #symbol({ phone, ipa }: NamedPhone): string {
    if (this.#asked.PhonemeAlphabet === 'IPA') return ipa;
    return ipa === 'ə' ? 'ax' : phone === 'HH' ? 'h' : phone.toLowerCase();
  }

  /** A sound is named as heard only when it is the likelier, whatever an examiner would give the phone. */
  #candidates(phone: AssessedPhone): object[] {
    const { score, heard } = phone;
    const candidate = (sound: NamedPhone, share: number): object => ({
      Phoneme: this.#symbol(sound),
      Score: this.#grade(share),
    });
    if (score === null) return [];
    if (!heard) return [candidate(phone, score)];
    const own = Math.min(score, Math.round(100 * (1 - phone.errorProbability!)), 49);
    return [candidate(heard, 100 - own), candidate(phone, own)];
  }

  #phoneme(phone: AssessedPhone): object {
    const count = this.#asked.NBestPhonemeCount;
    const NBestPhonemes = count ? this.#candidates(phone).slice(0, count) : undefined;
    const scores = { AccuracyScore: this.#grade(phone.score), NBestPhonemes };
    return { Phoneme: this.#symbol(phone), ...this.#timed(phone), ...this.#placed(scores) };
  }

  #word(word: AssessedWord): object {
    const { Granularity, Dimension, EnableMiscue } = this.#asked;
    const verdict = word.verdict === 'omitted' && !EnableMiscue ? 'mispronounced' : word.verdict;
    const syllables = this.#listed(word.syllables).map((syllable) => ({
      Syllable: word.phones
        .slice(...syllable.phoneRange)
        .map((phone) => this.#symbol(phone))
        .join(''),
      ...this.#timed(syllable),
      ...this.#placed({ AccuracyScore: this.#grade(syllable.score) }),
    }));
    return {
      Word: word.spoken,
      ...this.#timed(word),
      Confidence: 0,
      ...this.#placed({
        AccuracyScore: verdict === 'inserted' ? 0 : this.#grade(word.score),
        ErrorType: Dimension === 'Comprehensive' || EnableMiscue ? ERROR_TYPES[verdict] : undefined,
      }),
      ...(Granularity === 'Phoneme' && {
        Syllables: syllables,
        Phonemes: this.#listed(word.phones).map((phone) => this.#phoneme(phone)),
      }),
    };
  }

  best({ text, words }: Assessment): object {
    const { Granularity, Dimension, EnableMiscue, EnableProsodyAssessment } = this.#asked;
    const { accuracy, fluency, completeness, overall, prosody } = this.#scores;
    const Lexical = words
      .filter((word) => word.spoken && word.verdict !== 'omitted')
      .map((word) => word.spoken)
      .join(' ');
    const rated = words
      .filter((word) => word.verdict !== 'omitted')
      .flatMap((word) => word.phones.flatMap((phone) => phone.errorProbability ?? []));
    return {
      Confidence: round(1 - mean(rated), 3),
      Lexical,
      ITN: Lexical,
      MaskedITN: Lexical,
      Display: text,
      ...this.#placed({
        AccuracyScore: this.#grade(accuracy),
        ...(Dimension === 'Comprehensive' && {
          FluencyScore: this.#grade(fluency),
          CompletenessScore: this.#grade(completeness),
          PronScore: this.#grade(overall),
        }),
        ProsodyScore: EnableProsodyAssessment ? this.#grade(prosody) : undefined,
      }),
      Words:
        Granularity === 'FullText'
          ? undefined
          : words.filter((word) => EnableMiscue || word.verdict !== 'inserted').map((word) => this.#word(word)),
    };
  }
}

export function azureResult(assessment: Assessment, asked: ResultOptions): AzureResult {
  const { scores, reason, audio, words, text } = assessment;
  const SNR = audio.quality?.snrDb;
  if (!scores)
    return {
      RecognitionStatus: reason ? STATUSES[reason] : 'Error',
      ...timed({ start: 0, end: audio.durationSeconds }, asked.startSeconds),
      SNR,
    };
  const heard = words.filter((word) => word.start !== null);
  const whole = timed({ start: heard[0]!.start, end: heard.at(-1)!.end }, asked.startSeconds);
  return {
    RecognitionStatus: 'Success',
    ...whole,
    DisplayText: text,
    SNR,
    NBest: [new Result(asked, scores).best(assessment)],
  };
}
