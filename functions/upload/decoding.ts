// How decoding shares the isolate's one thread, and its memory, with other requests.

import type { DecodeOptions } from '../../engine/audio/recording.ts';
import { MIB } from '../../shared/limits.ts';
import type { Admission } from '../isolate/admission.ts';
import { workBytes } from '../isolate/memory.ts';
import { giveWay } from '../isolate/turns.ts';
import type { Allowance } from './allowance.ts';

/** Its length is not known yet, so a recording that needs pauses gives way as one of this length would. */
const ASSUMED_SECONDS = 60;
/** Leased before a pass that needs pauses. An odd file makes the decoder grow to four times this. */
const USUAL_DECODER_BYTES = 8 * MIB;
/** The blocks that a first pass keeps. */
const KEPT_BYTES = 2 * MIB;

/** Ends a pass whose decoder has outgrown its lease, and so frees that decoder. */
class OutgrownLease extends Error {}

/** `work` is the request's lease on the work budget. It is left holding what the decoded samples need. */
export function sharingTheThread(work: Admission, allowance: Allowance): DecodeOptions {
  let admittedBytes = 0;
  /** Half of what is admitted is for the samples' packed copy, which is made after the decoder has gone. */
  const withDecoder = (bytes: number): number => Math.max(admittedBytes, admittedBytes / 2 + KEPT_BYTES + bytes);

  /** Nothing has been allocated when a pass begins, so it waits with no lease, and holds no one else up. */
  async function runLeased<T>(pass: () => Promise<T>, bytes: number): Promise<T> {
    if (!work.tryToHold(bytes)) {
      work.release();
      await work.hold(bytes);
    }
    await giveWay(ASSUMED_SECONDS);
    // The token's other files, which this one waited behind, may have used its share up.
    await allowance.requireWorkLeft();
    return pass();
  }

  return {
    admit(seconds) {
      admittedBytes = workBytes(seconds);
      return work.hold(admittedBytes);
    },
    async pause(decoderBytes) {
      allowance.countDecodingStep();
      if (!work.tryToHold(Math.max(work.lease.size, withDecoder(decoderBytes)))) throw new OutgrownLease();
      await giveWay(ASSUMED_SECONDS);
    },
    async inTurn(pass) {
      const result = await runLeased(pass, withDecoder(USUAL_DECODER_BYTES)).catch((error: unknown) => {
        if (error instanceof OutgrownLease) return runLeased(pass, Infinity);
        throw error;
      });
      if (admittedBytes) work.tryToHold(admittedBytes);
      else work.release();
      return result;
    },
  };
}
