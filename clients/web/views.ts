// The page shows one view at a time, from its top, so nothing new arrives off the screen.

import { byId } from './dom.ts';
import { stopPlaying } from './sound.ts';

/** Each has an element with the id `VIEW-title`. Others name their views in `data-views`. */
export type View = 'access' | 'reading' | 'drill' | 'result' | 'sounds' | 'finished';

let current: View | undefined;

export function currentView(): View | undefined {
  return current;
}

export function showView(view: View): void {
  current = view;
  stopPlaying();
  for (const part of document.querySelectorAll<HTMLElement>('[data-views]'))
    part.hidden = !part.dataset.views!.split(' ').includes(view);
  const tab = view === 'result' ? 'reading' : view;
  for (const button of byId('tabs').children) button.ariaCurrent = button.id === `tab-${tab}` ? 'page' : null;
  byId(`${view}-title`).focus({ preventScroll: true });
  scrollTo(0, 0);
}
