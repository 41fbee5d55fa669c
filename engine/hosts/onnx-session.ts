import { type InferenceSession, Tensor } from 'onnxruntime-web/wasm';
import type { RunModel } from '../inference.ts';

/** A graph is given those of the inputs that it names. */
export async function runSession(session: InferenceSession, inputs: Parameters<RunModel>[0]): ReturnType<RunModel> {
  const feeds = session.inputNames.map((name) => {
    const input = inputs[name];
    if (!input) throw new Error(`The model asks for an input "${name}", and there is none.`);
    return [name, new Tensor(input.data instanceof Int32Array ? 'int32' : 'float32', input.data, input.dims)];
  });
  const outputs = Object.entries(await session.run(Object.fromEntries(feeds)));
  return Object.fromEntries(outputs.map(([name, tensor]) => [name, tensor.data as Float32Array]));
}
