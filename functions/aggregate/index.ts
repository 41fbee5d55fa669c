import { WorkerEntrypoint } from 'cloudflare:workers';
import type { Classification } from '../../shared/artifacts.ts';
import type { Judgement } from '../../shared/assessment.ts';
import { loadManifest } from '../../shared/models.ts';
import { giveWay, secondsToSay } from '../../shared/turns.ts';
import { aggregate } from './aggregate.ts';

export class Aggregate extends WorkerEntrypoint<Cloudflare.Env> {
  async run(classification: Classification): Promise<Judgement> {
    const seconds = secondsToSay(classification.ratings.score.length);
    await giveWay(seconds);
    const judgement = aggregate(classification, (await loadManifest(this.env.ASSETS)).thresholds);
    await giveWay(seconds);
    return judgement;
  }
}
