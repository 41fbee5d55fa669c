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
  inserted: 'Insertion',
};

function timed({ start, end }: Pick<AssessedWord, 'start' | 'end'>): { Offset: number; Duration: number } {
  const Offset = Math.round((start ?? 0) * TICKS_A_SECOND);
  return { Offset, Duration: Math.round((end ?? 0) * TICKS_A_SECOND) - Offset };
}

class Result {
  readonly #asked: AzureParameters;
  readonly #scores: Scores;

  constructor(asked: AzureParameters, scores: Scores) {
    this.#asked = asked;
    this.#scores = scores;
  }

  /** What was not judged has no score, here as in our own answer: any number would claim that it was. */
  #grade(score: number | null): number | undefined {
    return score === null ? undefined : round(score / (this.#asked.GradingSystem === 'FivePoint' ? 20 : 1), 2);
  }

  #symbol({ phone, ipa }: NamedPhone): string {
    if (this.#asked.PhonemeAlphabet === 'IPA') return ipa;
    return ipa === 'ə' ? 'ax' : phone === 'HH' ? 'h' : phone.toLowerCase();
  }

  #phoneme(phone: AssessedPhone): object {
    const asked = { Phoneme: this.#symbol(phone), Score: this.#grade(phone.score) };
    const heard = phone.heard ? [{ Phoneme: this.#symbol(phone.heard), Score: this.#grade(100 - phone.score!) }] : [];
    const count = this.#asked.NBestPhonemeCount;
    const judged = phone.score === null ? [] : [...heard, asked];
    const NBestPhonemes = count ? judged.sort((a, b) => b.Score! - a.Score!).slice(0, count) : undefined;
    return { Phoneme: asked.Phoneme, ...timed(phone), AccuracyScore: asked.Score, NBestPhonemes };
  }

  #word(word: AssessedWord): object {
    const { Granularity, Dimension, EnableMiscue } = this.#asked;
    const verdict = word.verdict === 'omitted' && !EnableMiscue ? 'mispronounced' : word.verdict;
    const syllables = word.syllables.map((syllable) => ({
      Syllable: word.phones
        .slice(...syllable.phoneRange)
        .map((phone) => this.#symbol(phone))
        .join(''),
      ...timed(syllable),
      AccuracyScore: this.#grade(syllable.score),
    }));
    return {
      Word: word.spoken,
      ...timed(word),
      Confidence: 0,
      AccuracyScore: verdict === 'inserted' ? 0 : this.#grade(word.score),
      ErrorType: Dimension === 'Comprehensive' || EnableMiscue ? ERROR_TYPES[verdict] : undefined,
      ...(Granularity === 'Phoneme' && {
        Syllables: syllables,
        Phonemes: word.phones.map((phone) => this.#phoneme(phone)),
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
      AccuracyScore: this.#grade(accuracy),
      ...(Dimension === 'Comprehensive' && {
        FluencyScore: this.#grade(fluency),
        CompletenessScore: this.#grade(completeness),
        PronScore: this.#grade(overall),
      }),
      ProsodyScore: EnableProsodyAssessment ? this.#grade(prosody) : undefined,
      Words:
        Granularity === 'FullText'
          ? undefined
          : words.filter((word) => EnableMiscue || word.verdict !== 'inserted').map((word) => this.#word(word)),
    };
  }
}

export function azureResult(assessment: Assessment, asked: AzureParameters): object {
  const { scores, reason, audio, words, text } = assessment;
  const SNR = audio.quality?.snrDb;
  if (!scores)
    return {
      RecognitionStatus: reason ? STATUSES[reason] : 'Error',
      ...timed({ start: 0, end: audio.durationSeconds }),
      SNR,
    };
  const heard = words.filter((word) => word.start !== null);
  const whole = timed({ start: heard[0]!.start, end: heard.at(-1)!.end });
  return {
    RecognitionStatus: 'Success',
    ...whole,
    DisplayText: text,
    SNR,
    NBest: [new Result(asked, scores).best(assessment)],
  };
}
