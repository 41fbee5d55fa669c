// Reading a text aloud: the reader's own, or those of a link, one after another.

import { type Access, showNotice } from './access.ts';
import { offer, type Task } from './controls.ts';
import { byId, element, fill } from './dom.ts';
import { counted, explain, whyNotScored } from './messages.ts';
import { showBox, showPassage, typedText } from './prompt.ts';
import { showResult } from './result.ts';
import { Sitting } from './sitting.ts';
import { currentView, showView } from './views.ts';

const NO_TRIES = 'You have no tries left.';

let access: Access;
let sitting: Sitting;

/** The token has choices and no text, so any of them may be said. */
function isChoice(): boolean {
  return sitting.isSet && !sitting.text && !access.status.fixed.includes('text');
}

/** What is shown in place of the box to type in. */
function setText(): string | undefined {
  return isChoice() ? (access.status.choices?.join('\n') ?? 'The answers that you were given') : sitting.text;
}

function titleOf({ texts, index }: Sitting): string {
  if (texts.length > 1) return `Text ${index + 1} of ${texts.length}`;
  return isChoice() ? 'Say one of these' : 'Read this aloud';
}

function hintOf({ triesLeft, isTried, isSet, texts }: Sitting): string {
  const { timedSeconds } = access.status;
  if (!triesLeft) return NO_TRIES;
  const start = isSet ? 'Type the text that you were given' : 'Use this text or type your own';
  const ownStart = isTried && texts.length > 1 ? 'You can read this one again, or go on.' : 'Press Record, then read.';
  return [
    setText() ? ownStart : `${start}, then press Record.`,
    timedSeconds && `You have ${counted(timedSeconds, 'second')}.`,
    triesLeft < Infinity && `${counted(triesLeft, 'try', 'tries')} left.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function showTries(): void {
  const { texts, index, triesLeft, isTried } = sitting;
  const isLast = index === texts.length - 1;
  const mayGoOn = texts.length > 1 || (isLast && !triesLeft);
  fill('reading-hint', hintOf(sitting));
  fill('again', triesLeft < Infinity ? `Try again (${triesLeft} left)` : 'Try again');
  byId('again').hidden = !triesLeft;
  byId('again').classList.toggle('main', !mayGoOn);
  const wasOnRecord = document.activeElement === byId('record');
  byId('controls').classList.toggle('spent', !triesLeft);
  byId('skip').classList.toggle('main', !triesLeft);
  for (const id of ['onward', 'skip']) fill(id, isLast ? 'Finish' : 'Next text');
  byId('onward').hidden = !mayGoOn;
  byId('skip').hidden = !mayGoOn || (!isTried && triesLeft > 0);
  if (!triesLeft && currentView() === 'drill') fill('status', NO_TRIES);
  if (wasOnRecord && !triesLeft) byId('skip').focus();
}

function showText(): void {
  const text = setText();
  if (text) showPassage(text);
  else showBox({ withExamples: !sitting.isSet });
}

function taskOf({ index, text }: Sitting): Task {
  return {
    name: `reading ${index}`,
    fields() {
      if (isChoice()) return {};
      return text || typedText().trim() ? { text: text ?? typedText() } : 'Type a text to read first.';
    },
    begin: () => scrollTo(0, 0),
    follow: (read, fields) => fields.text && showPassage(fields.text, read),
    finish(assessment, sound) {
      sitting.countTry();
      showTries();
      if (!assessment.scores) return whyNotScored(assessment, sitting.triesLeft > 0);
      showResult(assessment, sound);
    },
    end: showText,
  };
}

function showTask({ texts, index }: Sitting): void {
  fill('reading-title', titleOf(sitting));
  fill('steps', ...texts.map((_, at) => element('li', { class: at < index ? 'done' : at === index ? 'now' : '' })));
  byId('steps').hidden = texts.length < 2;
  showText();
  showView('reading');
  showTries();
  offer(taskOf(sitting));
}

export function showReading(): void {
  if (sitting.isOver) showView('finished');
  else showTask(sitting);
}

/** After each try, whatever came of it. If the count cannot be had, the service still refuses a try too many. */
export async function recountTries(): Promise<void> {
  await sitting.recount().catch(() => {});
  showTries();
}

export async function startReading(given: Access): Promise<void> {
  access = given;
  sitting = new Sitting(access);
  try {
    await sitting.resume();
  } catch (error) {
    return showNotice('unchecked', explain(error));
  }
  if (access !== given || currentView() !== 'access') return;
  if (!sitting.isOver && !sitting.triesLeft) return showNotice('attempts_used');
  byId('tabs').hidden = sitting.isSet || sitting.texts.length > 0;
  showReading();
}

byId('again').onclick = () => {
  showReading();
  byId('record').focus({ preventScroll: true });
};
for (const id of ['onward', 'skip']) {
  byId(id).onclick = () => {
    sitting.advance();
    showReading();
  };
}
