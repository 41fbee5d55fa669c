// The learner's weakest sounds so far, from their subject's summary.

import type { PhoneRecord, SubjectSummary } from '../library/index.ts';
import { type Access, noticeFor, showNotice } from './access.ts';
import { contrastFor } from './contrasts.ts';
import { button, byId, element, fill, shape } from './dom.ts';
import { counted, explain } from './messages.ts';
import { adviceOn, exampleOf, nameOf } from './phones.ts';
import { currentView, showView } from './views.ts';

const SHOWN = 6;

function card(record: PhoneRecord, practise: (contrast: number) => void): HTMLElement {
  const { phone, ipa, tries, errors, heard } = record;
  const contrast = contrastFor(record);
  const drill = contrast && button({}, `Practise ${contrast.name}`);
  if (drill) drill.onclick = () => practise(contrast.index);
  const share = `${(100 * (tries - errors)) / tries}%`;
  return element(
    'li',
    {},
    element('h3', {}, element('b', {}, `/${ipa}/`), ` as in "${exampleOf(phone)}"`),
    shape('svg', { 'aria-hidden': 'true' }, shape('rect', { width: share, height: '100%' })),
    element(
      'p',
      {},
      element('b', {}, `Right ${tries - errors} of ${counted(tries, 'time')}.`),
      heard[0] && ` It sounded like ${nameOf(heard[0])} ${heard[0].count > 1 ? `${heard[0].count} times` : 'once'}.`,
    ),
    element('p', { class: 'hint' }, adviceOn(phone)),
    drill,
  );
}

function basisOf({ assessments, unscorable, failed }: SubjectSummary, weak: number): string {
  const scored = assessments - unscorable - failed;
  if (!scored) return 'Nothing here yet. Read a few texts, and the sounds that you find hardest will show here.';
  const recordings = `your ${counted(scored, 'recording')} so far`;
  return weak ? `From ${recordings}, hardest first.` : `No sound was marked in ${recordings}. Well done!`;
}

export async function showWeakest(access: Access, practise: (contrast: number) => void): Promise<void> {
  fill('weakest');
  fill('sounds-status', 'Looking through your recordings…');
  byId('sounds-retry').hidden = true;
  byId('sounds-retry').onclick = () => showWeakest(access, practise);
  showView('sounds');
  try {
    const summary = await access.service.summary(access.status.subject);
    const weak = summary.phones.filter(({ errors }) => errors).slice(0, SHOWN);
    fill('weakest', ...weak.map((record) => card(record, practise)));
    fill('sounds-status', basisOf(summary, weak.length));
  } catch (error) {
    const notice = noticeFor(error);
    if (notice && currentView() === 'sounds') return showNotice(notice);
    fill('sounds-status', explain(error));
    byId('sounds-retry').hidden = false;
  }
}
