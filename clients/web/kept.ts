// A recording that has no score: the reader can hear it, save it, and send it again where that may help.

import { byId } from './dom.ts';
import { Sound } from './sound.ts';

const link = byId<HTMLAnchorElement>('save-kept');
let shown: Blob | undefined;

export function hideKept(): void {
  shown = undefined;
  byId('kept').hidden = true;
  URL.revokeObjectURL(link.href);
}

export async function showKept(audio: Blob, sendAgain?: () => void): Promise<void> {
  hideKept();
  shown = audio;
  link.href = URL.createObjectURL(audio);
  link.download = audio instanceof File ? audio.name : 'recording.wav';
  link.hidden = !sendAgain;
  byId('send-again').hidden = !sendAgain;
  byId('send-again').onclick = sendAgain ?? null;
  byId('play-kept').hidden = true;
  byId('kept').hidden = false;
  const sound = await Sound.of(audio);
  if (sound && shown === audio) sound.playWith(byId('play-kept')).hidden = false;
}
