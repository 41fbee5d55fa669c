// How a long decoding shares the isolate's one thread, and its memory, with other requests.

import type { DecodeOptions } from '../../engine/audio/recording.ts';
import { Admission } from '../isolate/admission.ts';
import { Budget, type Owner } from '../isolate/budget.ts';
import { giveWay } from '../isolate/turns.ts';
import type { Allowance } from './allowance.ts';

/** Long recordings that are decoded at once, one for each caller. Each keeps its decoder's memory while it is paused. */
const decodingSlots = new Budget({ capacity: 3, keptForOtherTenants: 1, keptForOtherCallers: 1 });

/** Its length is not known yet, so a recording that needs pauses gives way as one of this length would. */
const ASSUMED_SECONDS = 60;

export function sharingTheThread(owner: Owner, allowance: Allowance): DecodeOptions {
  return {
    pause() {
      allowance.countDecodingStep();
      return giveWay(ASSUMED_SECONDS);
    },
    async inTurn(pass) {
      const slot = new Admission(decodingSlots, owner);
      try {
        await slot.hold(1);
        // The token's earlier files, which this one waited behind, may have used its share up.
        await allowance.requireWorkLeft();
        return await pass();
      } finally {
        slot.release();
      }
    },
  };
}
