// Verdicts and scores for one word and its phones. A word is mispronounced when any of its phones is (Yang 2015),
// and a wrong phone is one of Yoon's (2010) kinds: substitution, distortion, deletion, or insertion.

import type { AssessedPhone, AssessedSyllable, AssessedWord, NamedPhone } from '../../shared/assessment.ts';
import { ipa, type Sound } from '../../shared/phones.ts';
import {
  type AlignedPhone,
  FRAME_SECONDS,
  type Frames,
  type InsertedWord,
  type OmittedWord,
  type Ratings,
  type ReadWord,
} from '../artifacts.ts';
import type { Thresholds } from '../manifest.ts';
import { mean, round } from '../numbers.ts';
import { hasLexicalStress, syllabify } from '../prompt/syllables.ts';

/**
 * Experts forgive some errors that we flag, so a rating alone can be high for a phone that was plainly another.
 * A score is therefore at most 1 - cap * errorProbability.
 */
const PHONE_CAP = 0.7;
const WORD_CAP = 0.5;

const UNTIMED = { start: null, end: null };

export function percent(share: number): number {
  return Math.round(100 * share);
}

function timed({ startFrame, endFrame }: Frames): { start: number; end: number } {
  return { start: round(startFrame * FRAME_SECONDS, 2), end: round(endFrame * FRAME_SECONDS, 2) };
}

function named(sound: Sound): NamedPhone {
  return { phone: sound.phone, ipa: ipa(sound) };
}

function syllablesOf(sounds: readonly Sound[], phones: readonly AssessedPhone[]): AssessedSyllable[] {
  return syllabify(sounds).map(({ first, end, stress }) => {
    const own = phones.slice(first, end);
    const said = own.filter((phone) => phone.start !== null);
    return {
      ipa: own.map((phone) => phone.ipa).join(''),
      stress,
      phoneRange: [first, end],
      start: said[0]?.start ?? null,
      end: said.at(-1)?.end ?? null,
      score: own[0]!.score === null ? null : Math.round(mean(own.map((phone) => phone.score!))),
    };
  });
}

function written({
  text,
  span,
  spoken,
  guessed,
}: ReadWord | OmittedWord): Pick<AssessedWord, 'text' | 'span' | 'spoken' | 'guessed'> {
  return { text, span, spoken, ...(guessed && { guessed }) };
}

export function insertedWord(word: InsertedWord): AssessedWord {
  const { spoken } = word;
  return {
    text: spoken,
    span: null,
    spoken,
    ...timed(word),
    score: null,
    verdict: 'inserted',
    phones: [],
    insertedPhones: [],
    syllables: [],
  };
}

export function omittedWord(word: OmittedWord): AssessedWord {
  const phones = word.phones.map(
    (sound): AssessedPhone => ({
      ...named(sound),
      ...UNTIMED,
      score: 0,
      errorProbability: 1,
      verdict: 'omitted',
      errorType: 'deletion',
    }),
  );
  return {
    ...written(word),
    ...UNTIMED,
    score: 0,
    verdict: 'omitted',
    phones,
    insertedPhones: [],
    syllables: syllablesOf(word.phones, phones),
  };
}

export function unjudgedWord(word: ReadWord): AssessedWord {
  const phones = word.phones.map(
    (phone): AssessedPhone => ({
      ...named(phone),
      ...timed(phone),
      score: null,
      errorProbability: null,
      verdict: 'unjudged',
    }),
  );
  return {
    ...written(word),
    ...timed(word),
    score: null,
    verdict: 'unjudged',
    phones,
    insertedPhones: [],
    syllables: syllablesOf(word.phones, phones),
  };
}

function judgedPhone(
  phone: AlignedPhone,
  index: number,
  errorProbability: number,
  ratings: Ratings,
  thresholds: Thresholds,
): AssessedPhone {
  const { acceptedAs, heard } = phone;
  const score = percent(Math.min(ratings.score[index]!, 1 - PHONE_CAP * errorProbability));
  const rated = { ...named(phone), ...timed(phone), score, errorProbability };
  if (errorProbability < thresholds.errorProbability)
    return { ...rated, verdict: 'correct', ...(acceptedAs && { acceptedAs }) };
  const [another, nothing] = [ratings.anotherPhone[index]!, ratings.nothingSaid[index]!];
  if (isUnsaid(phone) || (nothing > another && nothing + another > 0.5))
    return { ...rated, ...UNTIMED, verdict: 'omitted', errorType: 'deletion' };
  return heard
    ? { ...rated, verdict: 'mispronounced', errorType: 'substitution', heard: named({ phone: heard, stress: null }) }
    : { ...rated, verdict: 'mispronounced', errorType: 'distortion' };
}

function isUnsaid(phone: AlignedPhone): boolean {
  return phone.startFrame === phone.endFrame;
}

/** `ratings` are this word's own. */
export function judgedWord(word: ReadWord, ratings: Ratings, thresholds: Thresholds): AssessedWord {
  // A phone that a rule lets go unsaid is no worse than the worst of the others: it never fails a word.
  const mayGoUnsaid = (phone: AlignedPhone): boolean => isUnsaid(phone) && phone.acceptedAs !== undefined;
  const worstSaid = Math.max(...ratings.errorProbability.filter((_, index) => !mayGoUnsaid(word.phones[index]!)));
  const phones = word.phones.map((phone, index) =>
    judgedPhone(phone, index, round(Math.min(ratings.errorProbability[index]!, worstSaid), 3), ratings, thresholds),
  );
  const insertedPhones = word.extraPhones
    .filter(({ gain }) => gain >= thresholds.extraPhoneGain)
    .map(({ phone, before }) => ({ ...named({ phone, stress: 0 }), before }));
  const wrong = insertedPhones.length > 0 || phones.some((phone) => phone.verdict !== 'correct');
  const worst = Math.max(worstSaid, insertedPhones.length ? thresholds.errorProbability : 0);
  const stressError = mean(ratings.stressError);
  return {
    ...written(word),
    ...timed(word),
    score: percent(Math.min(mean(ratings.wordScore), 1 - WORD_CAP * worst)),
    verdict: wrong ? 'mispronounced' : 'correct',
    ...(hasLexicalStress(syllabify(word.phones)) && {
      stressScore: percent(1 - stressError),
      stressVerdict:
        thresholds.stressError === null ? null : stressError < thresholds.stressError ? 'correct' : 'wrong',
    }),
    phones,
    insertedPhones,
    syllables: syllablesOf(word.phones, phones),
  };
}
