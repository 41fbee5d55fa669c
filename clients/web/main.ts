// The page: a link opens it, and its tabs lead to reading, the drill and the learner's sounds.

import { type Access, watchAccess } from './access.ts';
import { connect, interrupt } from './controls.ts';
import { byId } from './dom.ts';
import { showDrill } from './drill.ts';
import { recountTries, showReading, startReading } from './reading.ts';
import { showSettings } from './settings.ts';
import { showWeakest } from './weakest.ts';

function enter(access: Access): Promise<void> {
  connect(access, recountTries);
  showSettings(access.status);
  byId('tab-reading').onclick = showReading;
  byId('tab-drill').onclick = () => showDrill();
  byId('tab-sounds').onclick = () => {
    interrupt();
    showWeakest(access, showDrill);
  };
  return startReading(access);
}

watchAccess({ onLeave: interrupt, onEnter: enter });
