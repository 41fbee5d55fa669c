// How long decoding shares the isolate's one thread, and its memory, with other requests.

import type { DecodeOptions } from '../../engine/audio/recording.ts';
import { sleep } from '../../shared/sleep.ts';
import { Admission } from '../isolate/admission.ts';
import { Budget } from '../isolate/budget.ts';

/** How many long recordings are decoded at once. Each keeps its decoder's memory while it is paused. */
const decoders = new Budget(2);

export const sharingTheThread: DecodeOptions = {
  pause: () => sleep(2),
  async inTurn(pass) {
    const turn = new Admission(decoders);
    try {
      await turn.hold(1);
      return await pass();
    } finally {
      turn.release();
    }
  },
};
