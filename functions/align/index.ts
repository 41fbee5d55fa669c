import { WorkerEntrypoint } from 'cloudflare:workers';
import type { Alignment, Submission } from '../../shared/artifacts.ts';
import { giveWay } from '../../shared/budget.ts';
import { SAMPLE_RATE } from '../../shared/limits.ts';
import { Loaded } from '../../shared/loaded.ts';
import { loadManifest, readModelFile } from '../../shared/models.ts';
import { withPauses } from '../../shared/steps.ts';
import { align } from './align.ts';
import encoderModule from './encoder/encoder.wasm';
import { Encoder } from './encoder.ts';
import kernelsModule from './kernels/kernels.wasm';
import { Kernels } from './kernels.ts';

const loaded = new Loaded<Encoder>();

export class Align extends WorkerEntrypoint<Cloudflare.Env> {
  async run(submission: Submission): Promise<Alignment> {
    const { ASSETS } = this.env;
    const encoder = await loaded.get(async () => new Encoder(encoderModule, await readModelFile(ASSETS, 'acoustic')));
    const steps = align(submission, new Kernels(kernelsModule), encoder, await loadManifest(ASSETS));
    return withPauses(steps, () => giveWay(submission.samples.length / SAMPLE_RATE));
  }
}
