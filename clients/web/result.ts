// A scored assessment: its scores, and the prompt with a button for each word.

import type { AssessedWord, Assessment } from '../../shared/assessment.ts';
import { isFlagged } from '../../shared/verdicts.ts';
import { describeWord } from './detail.ts';
import { byId, element } from './dom.ts';
import type { Sound } from './sound.ts';

const MARKS = {
  correct: ['', 'correct'],
  mispronounced: ['✕', 'mispronounced'],
  omitted: ['–', 'not read'],
  inserted: ['+', 'added'],
  unreached: ['–', 'not reached'],
  unjudged: ['?', 'not judged'],
} as const;

function summary(words: AssessedWord[]): string {
  const count = words.filter(isFlagged).length;
  return count ? `${count} ${count > 1 ? 'words' : 'word'} to work on` : 'Well read: no word was marked';
}

function wordButton(word: AssessedWord, words: AssessedWord[]): HTMLElement {
  // "$4.50" is several words with one span.
  const shared = words.some((other) => other !== word && other.span?.[0] === word.span?.[0]);
  const text = (word.span && !shared ? word.text : word.spoken) || '…';
  const [mark, verdict] = MARKS[word.verdict];
  return element(
    'button',
    { type: 'button', class: `word ${word.verdict}`, 'aria-label': `${text}, ${verdict}`, 'aria-controls': 'detail' },
    element('span', {}, text),
    !!mark && element('sup', { 'aria-hidden': 'true' }, mark),
  );
}

/** The buttons, with the prompt's own spaces and punctuation between them. */
function inPrompt({ text, words }: Assessment, buttons: HTMLElement[]): (Node | string)[] {
  let at = 0;
  const pieces = words.flatMap(({ span }, index) => {
    const before = span && span[0] >= at ? text.slice(at, span[0]) : '';
    at = span?.[1] ?? at;
    return [before || ' ', buttons[index]!];
  });
  return [...pieces, text.slice(at)];
}

export function showResult(assessment: Assessment, sound?: Sound): void {
  const { words, scores, practice } = assessment;
  const buttons = words.map((word) => wordButton(word, words));
  const open = (index: number): void => {
    for (const [at, button] of buttons.entries()) button.ariaPressed = String(at === index);
    const feedback = practice?.feedback.filter(({ word }) => word === index) ?? [];
    byId('detail').replaceChildren(...describeWord(words[index]!, feedback, sound));
  };
  buttons.forEach((button, index) => {
    button.onclick = () => {
      open(index);
      // A keyboard or a screen reader goes to the word's sounds, and Escape leads back.
      byId('detail').onkeydown = ({ key }) => void (key === 'Escape' && button.focus());
      byId('detail').focus();
    };
  });

  const tile = ([name, score]: [string, number]): HTMLElement =>
    element(
      'div',
      {},
      element('dt', {}, name.charAt(0).toUpperCase() + name.slice(1)),
      element('dd', {}, String(score)),
    );
  const bands = words.flatMap(({ start, end, ...word }) =>
    start === null || end === null ? [] : [{ start, end, wrong: isFlagged(word) }],
  );
  byId('summary').textContent = summary(words);
  const shown = Object.entries(scores!).filter(([name, score]) => name !== 'judged' || score < 100);
  byId('scores').replaceChildren(...shown.map(tile));
  byId('words').replaceChildren(...inPrompt(assessment, buttons));
  byId('overview').replaceChildren(
    sound?.draw(sound.whole, bands, 'The waveform of the whole recording') ??
      element('p', { class: 'hint' }, 'This browser cannot play or draw this kind of file.'),
  );
  byId('play-all').hidden = !sound;
  byId('play-all').onclick = () => sound?.play(sound.whole);
  open(Math.max(words.findIndex(isFlagged), 0));
  byId('result').hidden = false;
  byId('summary').focus();
}
