import { WorkerEntrypoint } from 'cloudflare:workers';
import type { Alignment, Classification } from '../../shared/artifacts.ts';
import { giveWay } from '../../shared/budget.ts';
import type { RunModel } from '../../shared/inference.ts';
import { onnxModel } from '../../shared/onnx.ts';
import { classify } from './classify.ts';

const PHONES_A_SECOND = 10;
const WINDOWS_A_TURN = 10;

export class Classify extends WorkerEntrypoint<Cloudflare.Env> {
  run(alignment: Alignment): Promise<Classification> {
    let windows = 0;
    const inTurns =
      (file: 'classifier' | 'practice'): RunModel =>
      async (inputs) => {
        if (++windows % WINDOWS_A_TURN === 0) await giveWay(alignment.evidence.phones.length / PHONES_A_SECOND);
        return onnxModel(this.env.ASSETS, file)(inputs);
      };
    return classify(alignment, { classifier: inTurns('classifier'), practice: inTurns('practice') });
  }
}
