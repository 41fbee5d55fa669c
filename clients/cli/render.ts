// An assessment for a person at a terminal. Every mark is made with characters; colour only adds to it.

import type { AssessedWord, Assessment, CheckedPart, Feedback } from '../../shared/assessment.ts';
import { printable, styleText, table } from '../../shared/node/terminal.ts';
import { NOTHING } from '../../shared/phones.ts';
import { faultOf, isFlagged } from '../../shared/verdicts.ts';
import { endedEarly } from './score/reading.ts';

const REASONS: Record<NonNullable<Assessment['reason']>, string> = {
  model_unavailable: 'the model that was asked for is no longer deployed',
  no_speech: 'no speech was heard',
  too_noisy: 'there is too much noise to judge fairly',
  off_prompt: 'what was said is not this prompt',
  no_known_words: 'no word that was read is in the dictionary; give their pronunciations',
};

/** A rate says little of fewer words, unless it was asked for with a clock. */
const FEWEST_WORDS_FOR_RATE = 20;

function markedPrompt({ text, words }: Assessment): string {
  const spans = new Map(words.filter(isFlagged).map((word) => word.span!));
  let marked = '';
  let at = 0;
  for (const [start, end] of spans) {
    marked += printable(text.slice(at, start)) + styleText(['red', 'bold'], `[${printable(text.slice(start, end))}]`);
    at = end;
  }
  return (marked + printable(text.slice(at))).trim();
}

/** What was wrong with the sounds of a word that was read. */
export function faultsOf({ phones, insertedPhones }: AssessedWord): string[] {
  return [...phones.filter(isFlagged).map(faultOf), ...insertedPhones.map(({ ipa }) => `/${ipa}/ was added`)];
}

function remark(word: AssessedWord): string[] {
  if (word.verdict === 'inserted')
    return [
      word.spoken ? `"${word.spoken}" was said again (${word.start} s)` : `something was added (${word.start} s)`,
    ];
  if (word.verdict === 'omitted') return [`${word.spoken}: not read`];
  if (word.verdict === 'unjudged') return [`${word.spoken}: not in the dictionary, so not judged`];
  const faults = faultsOf(word);
  if (word.miscue === 'late') faults.push('it was begun after more than three seconds');
  if (word.stressVerdict === 'wrong') faults.push('the stress was on another syllable');
  const sounds = word.phones.map(({ ipa, verdict }) => (verdict === 'correct' ? ipa : styleText('red', `[${ipa}]`)));
  return faults.length ? [`${word.spoken} /${sounds.join('')}/: ${faults.join('; ')}`] : [];
}

function soundName({ phone, ipa }: Feedback['substitute']): string {
  return phone === NOTHING ? 'nothing' : `/${ipa}/`;
}

function renderPractice({ words, practice }: Assessment): string[] {
  const lines = practice?.feedback.map(({ word, target, substitute, heard, confidence, finerJudgement, advice }) => {
    const which = heard ? `${soundName(heard)} was heard (${Math.round(100 * confidence!)}%)` : 'neither was heard';
    const more = [finerJudgement, heard?.phone !== target.phone && advice]
      .filter(Boolean)
      .map((line) => `\n    ${line}`);
    return `  ${words[word]!.spoken}, /${target.ipa}/ or ${soundName(substitute)}: ${which}${more.join('')}`;
  });
  return lines?.length ? [`Practice:\n${lines.join('\n')}`] : [];
}

export function notScored({ reason, choices, choice }: Assessment): string {
  if (reason === 'off_prompt' && choices && !choice) return 'Not scored: what was said is none of the choices.';
  return `Not scored: ${reason ? REASONS[reason] : 'the service failed on this recording'}.`;
}

/** One line, or none. */
export function choiceLine({ choices, choice }: Assessment): string[] {
  if (!choices || !choice) return [];
  const { index, probabilities } = choice;
  return [`Heard "${printable(choices[index]!.trim())}" (${Math.round(100 * probabilities[index]!)}%).`];
}

function renderReading(assessment: Assessment): string[] {
  const { reading, timedSeconds, words } = assessment;
  if (!reading || (!timedSeconds && reading.wordsCorrect + reading.errors < FEWEST_WORDS_FOR_RATE)) return [];
  const { wordsCorrectPerMinute, wordsCorrect, errors, selfCorrections, seconds } = reading;
  const last = words.findLast(({ span, start }) => span && start !== null)!;
  const lines = [
    `words correct per minute ${wordsCorrectPerMinute}: correct ${wordsCorrect}, errors ${errors}, self-corrections ${selfCorrections}, in ${seconds} s`,
    words.at(-1)!.verdict === 'unreached' && `The last word reached was "${printable(last.text)}".`,
    endedEarly(assessment),
  ];
  return [lines.filter(Boolean).join('\n')];
}

export function renderAssessment(assessment: Assessment): string {
  if (!assessment.scores) return [...choiceLine(assessment), notScored(assessment)].join('\n\n');
  const remarks = assessment.words.flatMap(remark).map((line) => `  ${line}`);
  const scores = Object.entries(assessment.scores).map(([name, score]) => `${name} ${score}`);
  return [
    ...choiceLine(assessment),
    markedPrompt(assessment),
    remarks.join('\n') || '  No sound was mispronounced.',
    ...renderPractice(assessment),
    scores.join(', '),
    ...renderReading(assessment),
  ].join('\n\n');
}

export function renderParts(parts: readonly CheckedPart[]): string {
  const lines = parts.flatMap(({ text, guessed, readings }) =>
    readings.map(({ spoken, phones }, index) => [
      index ? '' : printable(text).replace(/\s+/g, ' '),
      spoken || '(or nothing)',
      phones.slice(0, 3).join(' | ') +
        (phones.length > 3 ? ' | …' : '') +
        (guessed ? styleText('yellow', '  (guessed, so not judged)') : ''),
    ]),
  );
  return table(lines);
}
