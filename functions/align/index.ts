import { WorkerEntrypoint } from 'cloudflare:workers';
import { Encoder } from '../../engine/acoustic/encoder.ts';
import { hear } from '../../engine/acoustic/hearing.ts';
import type { Alignment, Submission } from '../../engine/artifacts.ts';
import { Loaded } from '../../engine/hosts/loaded.ts';
import encoderModule from '../../engine/kernels/encoder/encoder.wasm';
import { Kernels } from '../../engine/kernels/kernels.ts';
import kernelsModule from '../../engine/kernels/signal/signal.wasm';
import { loadManifest, readModelFile } from '../../engine/manifest.ts';
import { align } from '../../engine/search/align.ts';
import { withPauses } from '../../engine/steps.ts';
import { MIB, SAMPLE_RATE } from '../../shared/limits.ts';
import { giveWay } from '../isolate/turns.ts';

const loaded = new Loaded<Encoder>();
/** Kernels that a sentence has finished with are kept for the next. Those that a passage has grown are let go. */
let spareKernels: Kernels | undefined;
const MOST_SPARE_BYTES = 3 * MIB;

export class Align extends WorkerEntrypoint<Cloudflare.Env> {
  async run(submission: Submission): Promise<Alignment> {
    const { ASSETS } = this.env;
    const encoder = await loaded.get(async () => new Encoder(encoderModule, await readModelFile(ASSETS, 'acoustic')));
    const kernels = spareKernels ?? new Kernels(kernelsModule);
    spareKernels = undefined;
    const seconds = submission.samples.length / SAMPLE_RATE;
    const pause = (): Promise<void> => giveWay(seconds);
    const hearing = await withPauses(hear(submission.samples, kernels, encoder), pause);
    // The call keeps its argument alive, and the search needs the room: five minutes are 10 MB.
    if (!submission.practice) submission.samples = new Int16Array();
    const alignment = await withPauses(align(submission, hearing, kernels, await loadManifest(ASSETS)), pause);
    if (kernels.memoryBytes <= MOST_SPARE_BYTES) spareKernels = kernels;
    await pause();
    return alignment;
  }
}
