import { WorkerEntrypoint } from 'cloudflare:workers';
import type { Alignment, Classification } from '../../shared/artifacts.ts';
import { onnxModel } from '../../shared/onnx.ts';
import { classify } from './classify.ts';

export class Classify extends WorkerEntrypoint<Cloudflare.Env> {
  run(alignment: Alignment): Promise<Classification> {
    return classify(alignment, {
      classifier: onnxModel(this.env.ASSETS, 'classifier'),
      practice: onnxModel(this.env.ASSETS, 'practice'),
    });
  }
}
