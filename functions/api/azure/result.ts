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
    const asked = { Phoneme: this.#symbol(phone), Score: this.#grade(phone.score) };
    const count = this.#asked.NBestPhonemeCount;
    const NBestPhonemes = count ? this.#candidates(phone).slice(0, count) : undefined;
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
