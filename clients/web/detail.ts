// One written word, opened: its sounds, what was heard instead, and how to mend them.

import type { AssessedPhone, AssessedWord, Assessment, Feedback } from '../../shared/assessment.ts';
import type { MarkedWord } from '../../shared/marked-prompt.ts';
import { NOTHING } from '../../shared/phones.ts';
import { faultOf, isFlagged } from '../../shared/verdicts.ts';
import { button, element, note } from './dom.ts';
import { adviceOn, nameOf } from './phones.ts';
import type { Band, Sound } from './sound.ts';

/** Played and drawn on each side of a word. */
const MARGIN_SECONDS = 0.04;

const WHOLE_WORD: Record<string, string> = {
  correct: 'Well said. No sound was marked.',
  omitted: 'We did not hear this word.',
  unreached: 'The time was up before this word. It does not count against you.',
  inserted: 'We heard something here that is not in the text, such as "um" or a word said twice.',
  unjudged: 'This word is not in our dictionary, so it was not judged.',
};

function tile(phone: AssessedPhone): HTMLElement {
  const wrong = isFlagged(phone);
  const verdict = phone.score === null ? 'not judged' : wrong ? 'wrong, score' : 'right, score';
  return element(
    'li',
    { class: wrong ? 'wrong' : '' },
    element('b', { class: 'ipa' }, phone.ipa),
    element('span', { 'aria-hidden': 'true' }, phone.score === null ? '?' : wrong ? '✕ ' : '✓ '),
    element('span', { class: 'unseen' }, ` ${verdict} `),
    String(phone.score ?? ''),
  );
}

function ipaOf({ syllables }: AssessedWord): string {
  return syllables.map(({ ipa, stress }) => (stress === 1 && syllables.length > 1 ? `ˈ${ipa}` : ipa)).join('');
}

function faultIn(phone: AssessedPhone): string {
  return phone.heard ? `Your /${phone.ipa}/ sounded like ${nameOf(phone.heard)}.` : `Your ${faultOf(phone)}.`;
}

function finerFault({ substitute }: Feedback): string {
  return substitute.phone === NOTHING ? 'hardly heard' : `nearer to /${substitute.ipa}/`;
}

function notes(word: AssessedWord, feedback: Feedback[]): HTMLElement[] {
  const faults = word.verdict === 'mispronounced' ? word.phones.filter(isFlagged) : [];
  const finer = feedback.filter(
    ({ finerJudgement, heard, substitute }) => finerJudgement && heard?.phone === substitute.phone,
  );
  return [
    ...faults.map((phone) => note(faultIn(phone), adviceOn(phone.phone))),
    ...word.insertedPhones.map(({ ipa }) => note(`/${ipa}/ was added.`, 'Say the word again without it.')),
    ...(word.stressVerdict === 'wrong'
      ? [note('The stress seemed to be in another place.', `Make the part after ˈ the strongest: /${ipaOf(word)}/.`)]
      : []),
    ...finer.map((one) =>
      note(`A finer point: your /${one.target.ipa}/ passed, but was ${finerFault(one)}.`, one.advice),
    ),
  ];
}

/** Of words or phones, for those that took any time. */
export function bandsOf<T extends AssessedWord | AssessedPhone>(parts: T[], labelOf?: (part: T) => string): Band[] {
  return parts.flatMap((part) => {
    const { start, end } = part;
    return start !== null && end !== null && end > start
      ? [{ start, end, label: labelOf?.(part), wrong: isFlagged(part) }]
      : [];
  });
}

export function describeWord(marked: MarkedWord, assessment: Assessment, sound?: Sound): Element[] {
  const words = marked.words.map((index) => assessment.words[index]!);
  const name = marked.text || 'Added speech';
  const ipa = words.map(ipaOf).join(' ').trim();
  const title = element('h3', { id: 'detail-title' }, `${name} `, !!ipa && element('small', {}, `/${ipa}/`));
  const heading = element('div', { class: 'row spread' }, title);
  const parts: Element[] = [heading];
  const said = bandsOf(words);
  if (sound && said.length) {
    const stretch = { start: Math.max(said[0]!.start - MARGIN_SECONDS, 0), end: said.at(-1)!.end + MARGIN_SECONDS };
    const bands = words.length > 1 ? said : bandsOf(words[0]!.phones, (phone) => phone.ipa);
    heading.append(sound.playWith(button({ class: 'play' }, 'Listen'), stretch));
    parts.push(sound.draw(stretch, bands, `The waveform of "${name}"`));
  }
  for (const [at, word] of words.entries()) {
    const wasRead = word.start !== null;
    if (words.length > 1 && marked.text && said.length)
      parts.push(element('h4', {}, wasRead ? word.spoken : `${word.spoken} (not read)`));
    if (wasRead && word.phones.length)
      parts.push(element('ol', { class: 'sounds', 'aria-label': 'Sounds' }, ...word.phones.map(tile)));
    parts.push(...notes(word, assessment.practice?.feedback.filter((one) => one.word === marked.words[at]) ?? []));
  }
  const whole =
    marked.verdict === 'omitted' && said.length ? 'We did not hear all of this.' : WHOLE_WORD[marked.verdict];
  return whole ? [...parts, note(whole)] : parts;
}
