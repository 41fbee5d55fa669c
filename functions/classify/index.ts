import { WorkerEntrypoint } from 'cloudflare:workers';
import type { Alignment, Classification } from '../../engine/artifacts.ts';
import { onnxModel } from '../../engine/hosts/onnx.ts';
import type { RunModel } from '../../engine/inference.ts';
import { classify } from '../../engine/verdict/classify.ts';
import { giveWay, secondsToSay } from '../isolate/turns.ts';

const WINDOWS_A_TURN = 5;

export class Classify extends WorkerEntrypoint<Cloudflare.Env> {
  run(alignment: Alignment): Promise<Classification> {
    let windows = 0;
    const inTurns =
      (file: 'classifier' | 'practice'): RunModel =>
      async (inputs) => {
        if (windows++ % WINDOWS_A_TURN === 0) await giveWay(secondsToSay(alignment.evidence.phones.length));
        return onnxModel(this.env.ASSETS, file)(inputs);
      };
    return classify(alignment, { classifier: inTurns('classifier'), practice: inTurns('practice') });
  }
}
