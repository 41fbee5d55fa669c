// The minimal-pair drill: say one of two words, and learn which of them was heard.

import type { Assessment } from '../library/index.ts';
import { CONTRASTS } from './contrasts.ts';
import { offer, type Task } from './controls.ts';
import { button, byId, element, fill, note } from './dom.ts';
import { whyNotScored } from './messages.ts';
import { adviceOn } from './phones.ts';
import { save, saved } from './saved.ts';
import type { Sound } from './sound.ts';
import { showView } from './views.ts';

/** Below this probability, the likelier word is not named as the one that was said. */
const CLEAR = 0.75;

const picker = byId<HTMLSelectElement>('contrast');
const tally = { right: 0, tries: 0 };
let round = 0;
/** Which word of the pair is to be said: 0 or 1. */
let side = 0;

function currentPair(): string[] {
  const { pairs } = CONTRASTS[picker.selectedIndex]!;
  return pairs[round % pairs.length]!;
}

function howToSay(): HTMLElement {
  return note(`To say "${currentPair()[side]}":`, adviceOn(CONTRASTS[picker.selectedIndex]!.phones[side]!));
}

function showOutcome({ index, probabilities }: NonNullable<Assessment['choice']>, sound?: Sound): void {
  const words = currentPair();
  const isClear = probabilities[index]! >= CLEAR;
  const isRight = isClear && index === side;
  tally.tries++;
  if (isRight) tally.right++;
  const wrong = isClear ? `We heard "${words[index]}"` : `That was between "${words[0]}" and "${words[1]}"`;
  const verdict = element(
    'h3',
    { class: isRight ? '' : 'wrong' },
    element('span', { 'aria-hidden': 'true' }, isRight ? '✓ ' : '✕ '),
    isRight ? `We heard "${words[side]}"` : wrong,
  );
  const score = element('p', { class: 'hint' }, `${tally.right} of ${tally.tries} right so far`);
  fill(
    'drill-outcome',
    element(
      'div',
      { class: 'row spread' },
      element('div', {}, verdict, score),
      sound?.playWith(button({ class: 'play' }, 'Listen')),
    ),
    !isRight && howToSay(),
  );
}

function showHint(): void {
  fill('drill-outcome', howToSay());
}

function ask(): void {
  const words = currentPair();
  const text = words[side]!;
  const task: Task = {
    name: `drill ${text}`,
    // With the text, the word that was asked for is judged, so a slip counts among the learner's weak sounds.
    fields: () => ({ text, choices: words }),
    begin: showHint,
    finish(assessment, sound) {
      if (assessment.choice) return void showOutcome(assessment.choice, sound);
      const isOther = assessment.status === 'scored' || assessment.reason === 'off_prompt';
      return isOther ? `That sounded like neither word. Say "${text}" once, by itself.` : whyNotScored(assessment);
    },
  };
  showHint();
  offer(task);
}

function showPair(): void {
  // The sides alternate, and a second time through the pairs asks for their other words.
  const { length } = CONTRASTS[picker.selectedIndex]!.pairs;
  side = ((round % length) + Math.floor(round / length)) % 2;
  const cards = currentPair().map((word, index) => {
    const radio = element('input', { type: 'radio', name: 'word', class: 'unseen' }) as HTMLInputElement;
    radio.checked = index === side;
    radio.onchange = () => {
      side = index;
      ask();
    };
    return element('label', {}, radio, element('small'), element('b', {}, word));
  });
  fill('pair', ...cards);
  ask();
}

function startContrast(): void {
  save('contrast', String(picker.selectedIndex));
  round = 0;
  Object.assign(tally, { right: 0, tries: 0 });
  showPair();
}

export function showDrill(contrast?: number): void {
  showView('drill');
  picker.selectedIndex = contrast ?? picker.selectedIndex;
  if (contrast === undefined) showPair();
  else startContrast();
}

picker.append(...CONTRASTS.map(({ name }) => element('option', {}, name)));
picker.selectedIndex = Number(saved('contrast')) % CONTRASTS.length;
picker.onchange = startContrast;
byId('next-pair').onclick = () => {
  round++;
  showPair();
};
