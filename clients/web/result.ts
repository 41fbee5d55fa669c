// A scored assessment: the text as it was typed, with a button for each word.

import type { Assessment } from '../../shared/assessment.ts';
import { type MarkedWord, markPrompt } from '../../shared/marked-prompt.ts';
import { bandsOf, describeWord } from './detail.ts';
import { button, byId, element, fill } from './dom.ts';
import { counted } from './messages.ts';
import { showScores } from './scores.ts';
import { type Sound, stopPlaying } from './sound.ts';
import { showView } from './views.ts';

/** In the order in which they deserve to be opened. */
const VERDICTS: Record<string, string> = {
  mispronounced: 'mispronounced',
  omitted: 'not read',
  correct: 'correct',
  unjudged: 'not judged',
  inserted: 'added',
  unreached: 'not reached',
};

const STEPS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, Home: -1e4, End: 1e4 };

function wordButton({ before, text, after, verdict }: MarkedWord): HTMLElement {
  // A screen reader is spared the punctuation, but not a tag or a link that touches the word.
  const name = /[\p{L}\p{N}]/u.test(before + after) ? before + text + after : text;
  const label = text ? `${name}, ${VERDICTS[verdict]}` : 'added speech';
  return button(
    { class: `word ${verdict}`, 'aria-label': label, 'aria-controls': 'detail' },
    before,
    element('span', { class: 'letters' }, text),
    after,
  );
}

/** Each count is marked as its words are, so the counts are also the key. */
function showCounts(words: MarkedWord[]): void {
  const count = (verdict: string): number => words.filter((word) => word.verdict === verdict).length;
  const wrong = count('mispronounced');
  const otherwise = count('omitted') ? `${counted(count('omitted'), 'word')} not read` : 'Well read!';
  fill('result-title', wrong ? `${counted(wrong, 'word')} to work on` : otherwise);
  const counts = Object.entries(VERDICTS).filter(([verdict]) => count(verdict));
  const items = counts.map(([verdict, name]) =>
    element('li', { class: verdict }, element('span', { class: 'letters' }, `${count(verdict)} ${name}`)),
  );
  fill('counts', ...items);
}

/** The words are one stop for the Tab key, however many they are, and the arrow keys move among them. */
function showWords(assessment: Assessment, sound?: Sound): void {
  const pieces = markPrompt(assessment);
  const words = pieces.filter((piece) => typeof piece !== 'string');
  const buttons = words.map(wordButton);
  const mistakes = [...words.keys()].filter((index) => words[index]!.verdict === 'mispronounced');
  let opened = 0;
  const open = (index: number): void => {
    opened = index;
    stopPlaying();
    for (const [at, word] of buttons.entries()) {
      word.ariaCurrent = at === index ? 'true' : null;
      word.tabIndex = at === index ? 0 : -1;
    }
    fill('word-detail', ...describeWord(words[index]!, assessment, sound));
    byId('next-word').hidden = mistakes.every((mistake) => mistake === index);
  };
  const visit = (index: number): void => {
    open(index);
    byId('detail').focus({ preventScroll: true });
    byId('detail').scrollIntoView({ block: 'nearest' });
  };
  const goBack = (): void => buttons[opened]!.focus();

  for (const [index, word] of buttons.entries()) word.onclick = () => visit(index);
  byId('words').onkeydown = (event) => {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    open(Math.min(Math.max(opened + step, 0), words.length - 1));
    goBack();
  };
  byId('next-word').onclick = () => visit(mistakes.find((index) => index > opened) ?? mistakes[0]!);
  byId('back').onclick = goBack;
  byId('detail').onkeydown = ({ key }) => void (key === 'Escape' && goBack());

  fill('words', ...pieces.map((piece) => (typeof piece === 'string' ? piece : buttons[words.indexOf(piece)]!)));
  showCounts(words);
  const firsts = Object.keys(VERDICTS).map((verdict) => words.findIndex((word) => word.verdict === verdict));
  open(firsts.find((index) => index >= 0)!);
}

export function showResult(assessment: Assessment, sound?: Sound): void {
  showWords(assessment, sound);
  showScores(assessment);
  fill(
    'overview',
    sound?.draw(sound.whole, bandsOf(assessment.words), 'The waveform of the whole recording') ??
      element('p', { class: 'hint' }, 'This browser cannot play this kind of file.'),
  );
  byId('play-all').hidden = !sound;
  sound?.playWith(byId('play-all'));
  showView('result');
}
