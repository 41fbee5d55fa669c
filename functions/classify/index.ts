import { WorkerEntrypoint } from 'cloudflare:workers';
import type { Alignment, Classification } from '../../engine/artifacts.ts';
import { engine } from '../engine.ts';
import { giveWay, secondsToSay } from '../isolate/turns.ts';

const WINDOWS_A_TURN = 5;

export class Classify extends WorkerEntrypoint<Cloudflare.Env> {
  run(alignment: Alignment): Promise<Classification> {
    let windows = 0;
    const pause = async (): Promise<void> => {
      if (windows++ % WINDOWS_A_TURN === 0) await giveWay(secondsToSay(alignment.evidence.phones.length));
    };
    return engine.classify(alignment, { pause });
  }
}
