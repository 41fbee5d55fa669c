import { WorkerEntrypoint } from 'cloudflare:workers';
import type { Classification } from '../../shared/artifacts.ts';
import type { Judgement } from '../../shared/assessment.ts';
import { loadManifest } from '../../shared/models.ts';
import { aggregate } from './aggregate.ts';

export class Aggregate extends WorkerEntrypoint<Cloudflare.Env> {
  async run(classification: Classification): Promise<Judgement> {
    return aggregate(classification, (await loadManifest(this.env.ASSETS)).thresholds);
  }
}
