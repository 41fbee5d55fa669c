// One word, opened: its sounds, what was heard instead, and how to mend them.

import advice from '../../engine/practice/advice.json' with { type: 'json' };
import type { AssessedPhone, AssessedWord, Feedback } from '../../shared/assessment.ts';
import { NOTHING } from '../../shared/phones.ts';
import { faultOf, isFlagged } from '../../shared/verdicts.ts';
import { element } from './dom.ts';
import type { Sound } from './sound.ts';

/** Played and drawn on each side of a word. */
const MARGIN_SECONDS = 0.04;

const WHOLE_WORD: Partial<Record<AssessedWord['verdict'], string>> = {
  correct: 'Every sound passed.',
  omitted: 'This word was not read.',
  inserted: 'This was said, but is not in the text at this place.',
  unjudged: 'This word is not in our dictionary, so it was not judged.',
};

function note(title: string, text?: string): HTMLElement {
  return element('p', { class: 'note' }, element('b', {}, title), text);
}

function tile(phone: AssessedPhone): HTMLElement {
  const wrong = isFlagged(phone);
  const verdict = phone.score === null ? 'not judged' : wrong ? 'wrong, score' : 'right, score';
  return element(
    'li',
    { class: wrong ? 'wrong' : '' },
    element('b', {}, phone.ipa),
    element('span', { 'aria-hidden': 'true' }, phone.score === null ? '?' : wrong ? '✕ ' : '✓ '),
    element('span', { class: 'unseen' }, ` ${verdict} `),
    String(phone.score ?? ''),
  );
}

function finerFault({ substitute }: Feedback): string {
  return substitute.phone === NOTHING ? 'hardly heard' : `nearer to /${substitute.ipa}/`;
}

function notes(word: AssessedWord, feedback: Feedback[]): HTMLElement[] {
  const whole = WHOLE_WORD[word.verdict];
  const faults = word.verdict === 'mispronounced' ? word.phones.filter(isFlagged) : [];
  const finer = feedback.filter(
    ({ finerJudgement, heard, substitute }) => finerJudgement && heard?.phone === substitute.phone,
  );
  return [
    ...(whole ? [note(whole)] : []),
    ...faults.map((phone) => note(`${faultOf(phone)}.`, advice[phone.phone])),
    ...word.insertedPhones.map(({ ipa }) => note(`/${ipa}/ was added.`, 'Say the word again without it.')),
    ...finer.map((one) =>
      note(`A finer point: your /${one.target.ipa}/ passed, but was ${finerFault(one)}.`, one.advice),
    ),
  ];
}

export function describeWord(word: AssessedWord, feedback: Feedback[], sound?: Sound): Element[] {
  const name = word.spoken || 'Added speech';
  const ipa = word.syllables
    .map(({ ipa, stress }, _, all) => (stress === 1 && all.length > 1 ? `ˈ${ipa}` : ipa))
    .join('');
  const heading = element(
    'div',
    { class: 'row' },
    element('h3', { id: 'detail-title' }, `${name} `, !!ipa && element('small', {}, `/${ipa}/`)),
  );
  const parts: Element[] = [heading];
  if (sound && word.start !== null && word.end !== null) {
    const stretch = { start: Math.max(word.start - MARGIN_SECONDS, 0), end: word.end + MARGIN_SECONDS };
    const bands = word.phones.flatMap(({ start, end, ...phone }) =>
      start !== null && end !== null && end > start ? [{ start, end, label: phone.ipa, wrong: isFlagged(phone) }] : [],
    );
    heading.appendChild(element('button', { type: 'button' }, 'Play this word')).onclick = () => sound.play(stretch);
    parts.push(sound.draw(stretch, bands, `The waveform of "${name}", with its sounds marked`));
  }
  if (word.phones.length)
    parts.push(element('ol', { class: 'sounds', 'aria-label': 'Sounds' }, ...word.phones.map(tile)));
  return [...parts, ...notes(word, feedback)];
}
