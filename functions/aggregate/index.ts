import { WorkerEntrypoint } from 'cloudflare:workers';
import type { Classification } from '../../engine/artifacts.ts';
import { loadManifest } from '../../engine/manifest.ts';
import { aggregate } from '../../engine/verdict/aggregate.ts';
import type { Judgement } from '../../shared/assessment.ts';
import { giveWay, secondsToSay } from '../isolate/turns.ts';

export class Aggregate extends WorkerEntrypoint<Cloudflare.Env> {
  async run(classification: Classification): Promise<Judgement> {
    const seconds = secondsToSay(classification.ratings.score.length);
    await giveWay(seconds);
    const judgement = aggregate(classification, (await loadManifest(this.env.ASSETS)).thresholds);
    await giveWay(seconds);
    return judgement;
  }
}
