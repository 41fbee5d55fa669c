import { WorkerEntrypoint } from 'cloudflare:workers';
import type { Alignment, Submission } from '../../shared/artifacts.ts';
import type { RunModel } from '../../shared/inference.ts';
import { loadManifest } from '../../shared/models.ts';
import { onnxModel } from '../../shared/onnx.ts';
import { sleep } from '../../shared/sleep.ts';
import { align } from './align.ts';
import module from './kernels/kernels.wasm';
import { Kernels } from './kernels.ts';

export class Align extends WorkerEntrypoint<Cloudflare.Env> {
  async run(submission: Submission): Promise<Alignment> {
    const acoustic = onnxModel(this.env.ASSETS, 'acoustic');
    let windows = 0;
    // Other requests get the thread between windows, so that a sentence does not wait behind a passage.
    const inTurn: RunModel = async (inputs) => {
      if (windows++) await sleep(0);
      return acoustic(inputs);
    };
    return align(submission, new Kernels(module), inTurn, await loadManifest(this.env.ASSETS));
  }
}
