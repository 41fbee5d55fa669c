// The text to read: a box to type in, or a passage whose words light up as they are read.

import type { Span } from '../../shared/assessment.ts';
import { byId, element, fill } from './dom.ts';
import { save, saved } from './saved.ts';

const box = byId<HTMLTextAreaElement>('prompt');
const examples = byId<HTMLSelectElement>('examples');

export function typedText(): string {
  return box.value;
}

/** Examples are of no use where the token takes only a text that the reader was given elsewhere. */
export function showBox({ withExamples }: { withExamples: boolean }): void {
  box.value = saved('text') ?? (withExamples ? examples.options[1]!.value : '');
  box.hidden = false;
  examples.hidden = !withExamples;
  byId('passage').hidden = true;
}

/** `read` has the spans of the words read so far, the latest last. */
export function showPassage(text: string, read: Span[] = []): void {
  box.hidden = true;
  examples.hidden = true;
  byId('passage').hidden = false;
  const pieces: (string | HTMLElement)[] = [];
  let latest: HTMLElement | undefined;
  let at = 0;
  for (const [start, end] of [...read].sort(([a], [b]) => a - b)) {
    if (start < at) continue;
    const mark = element('mark', {}, text.slice(start, end));
    if (start === read.at(-1)![0]) latest = mark;
    pieces.push(text.slice(at, start), mark);
    at = end;
  }
  fill('passage', ...pieces, text.slice(at));
  latest?.scrollIntoView({ block: 'nearest' });
}

box.oninput = () => save('text', box.value);
examples.onchange = () => {
  if (examples.value) save('text', examples.value);
  showBox({ withExamples: true });
};
box.onchange = () => {
  examples.selectedIndex = 0;
};
