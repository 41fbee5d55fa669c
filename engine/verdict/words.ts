// Verdicts and scores for one word. It is mispronounced when any of its phones is (Yang 2015), or one was added.

import type { AssessedPhone, AssessedSyllable, AssessedWord } from '../../shared/assessment.ts';
import { CLASSES, type Sound } from '../../shared/phones.ts';
import type { ClassifierOutputs, InsertedWord, OmittedWord, ReadWord } from '../artifacts.ts';
import { mean, percent, sum } from '../numbers.ts';
import { soundIn } from '../prompt/accents.ts';
import { hasLexicalStress, syllabify } from '../prompt/syllables.ts';
import {
  type Answers,
  ceilingOf,
  isUnsaid,
  judgedPhone,
  named,
  type Terms,
  timed,
  UNTIMED,
  withRival,
  wrongProbability,
} from './phones.ts';
import { ceilingIfAdded, PASS_MARKS, wordScore } from './severity.ts';

/** The classifier's outputs for one word's phones. */
export type WordOutputs = ClassifierOutputs;

/** A word of which this share is expected to be wrong is another word, though no one phone may be beyond doubt. */
const ANOTHER_WORD = 0.5;
/** A shorter word counts as this long, since natives slur those. */
const FEWEST_PHONES = 3;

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

/** It lies beyond the end of a timed reading, so nothing is said of it, even if it was read. */
export function unreachedWord(word: ReadWord | OmittedWord): AssessedWord {
  const phones = word.phones.map(
    (sound): AssessedPhone => ({
      ...named(sound),
      ...UNTIMED,
      score: null,
      errorProbability: null,
      verdict: 'unjudged',
    }),
  );
  return {
    ...written(word),
    ...UNTIMED,
    score: null,
    verdict: 'unreached',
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

/**
 * A phone that a rule let go unsaid is no worse than the worst of the others: it never fails a word. Where another word
 * was said, each phone that is in that much doubt is plainly wrong.
 */
function answersOf({ phones }: ReadWord, { ratings, said: rows }: WordOutputs, { thresholds }: Terms): Answers[] {
  const answers = phones.map((phone, index): Answers => {
    const said = rows.subarray(index * CLASSES, (index + 1) * CLASSES);
    const [marked, rating] = [ratings.errorProbability[index]!, ratings.score[index]!];
    return { said, wrong: wrongProbability(phone, said), marked, rating };
  });
  const isExcused = phones.map((phone) => isUnsaid(phone) && phone.acceptedAs !== undefined);
  const others = answers.filter((_, index) => !isExcused[index]);
  const worst = Math.max(0, ...others.map(({ marked }) => marked));
  const isAnotherWord = sum(others.map(({ wrong }) => wrong)) > ANOTHER_WORD * Math.max(others.length, FEWEST_PHONES);
  return answers.map((own, index) => {
    if (isExcused[index]) return { ...own, wrong: 0, marked: Math.min(own.marked, worst) };
    const isPlain = isAnotherWord && own.wrong > ANOTHER_WORD;
    const wrong = isPlain ? Math.max(own.wrong, thresholds.plainlyWrong) : own.wrong;
    return withRival({ ...own, wrong }, phones[index]!, thresholds);
  });
}

export function judgedWord(word: ReadWord, outputs: WordOutputs, terms: Terms): AssessedWord {
  const { thresholds, strictness, accent } = terms;
  const answers = answersOf(word, outputs, terms);
  const phones = word.phones.map((phone, index) => judgedPhone(phone, answers[index]!, terms));
  const ceiling = Math.min(
    ...answers.map((own) => ceilingOf(own, thresholds)),
    ...word.extraPhones.map(({ gain }) => ceilingIfAdded(gain, thresholds)),
  );
  const stressError = mean(outputs.ratings.stressError);
  return {
    ...written(word),
    ...timed(word),
    score: wordScore(ceiling, mean(outputs.ratings.wordScore)),
    verdict: ceiling < PASS_MARKS[strictness] ? 'mispronounced' : 'correct',
    ...(hasLexicalStress(syllabify(word.phones)) && {
      stressScore: percent(1 - stressError),
      stressVerdict: stressError < thresholds.stressError ? 'correct' : 'wrong',
    }),
    phones,
    insertedPhones: word.extraPhones
      .filter(({ gain }) => ceilingIfAdded(gain, thresholds) < PASS_MARKS[strictness])
      .map(({ phone, before }) => ({ ...named(soundIn(accent, phone, 0)), before })),
    syllables: syllablesOf(word.phones, phones),
  };
}
