import { WorkerEntrypoint } from 'cloudflare:workers';
import type { Alignment, Submission } from '../../engine/artifacts.ts';
import { SAMPLE_RATE } from '../../shared/limits.ts';
import { engine } from '../engine.ts';
import { giveWay } from '../isolate/turns.ts';

export class Align extends WorkerEntrypoint<Cloudflare.Env> {
  async run(submission: Submission): Promise<Alignment> {
    const seconds = submission.samples.length / SAMPLE_RATE;
    const pause = (): Promise<void> => giveWay(seconds);
    await pause();
    const acoustics = await engine.hear(submission.samples, { pause });
    // The call keeps its argument alive, and the search needs the memory: five minutes of samples are 10 MB.
    submission.samples = new Int16Array();
    await pause();
    const alignment = await engine.align(submission, acoustics, { pause });
    await pause();
    return alignment;
  }
}
