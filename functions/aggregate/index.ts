import { WorkerEntrypoint } from 'cloudflare:workers';
import type { Classification } from '../../engine/artifacts.ts';
import type { Judgement } from '../../shared/assessment.ts';
import { engine } from '../engine.ts';
import { giveWay, secondsToSay } from '../isolate/turns.ts';

export class Aggregate extends WorkerEntrypoint<Cloudflare.Env> {
  async run(classification: Classification): Promise<Judgement> {
    const seconds = secondsToSay(classification.ratings.score.length);
    await giveWay(seconds);
    const judgement = await engine.aggregate(classification);
    await giveWay(seconds);
    return judgement;
  }
}
