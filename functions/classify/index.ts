import { WorkerEntrypoint } from 'cloudflare:workers';
import type { Alignment, Classification } from '../../engine/artifacts.ts';
import { engine } from '../engine.ts';
import { giveWay, secondsToSay } from '../isolate/turns.ts';

export class Classify extends WorkerEntrypoint<Cloudflare.Env> {
  run(alignment: Alignment): Promise<Classification> {
    const pause = (): Promise<void> => giveWay(secondsToSay(alignment.evidence.phones.length));
    return engine.classify(alignment, { pause });
  }
}
