import { InferenceSession, Tensor } from 'onnxruntime-web/wasm';
import type { OnnxModel, OnnxSession } from '../host.ts';

/** Failures are thrown, so the runtime need not print them as well. */
const FATAL_ONLY = 4;

let running: Promise<unknown> | undefined;

/** A run keeps its arguments on the runtime's one stack across awaits, so two that overlap write over each other's. */
async function alone<T>(run: () => Promise<T>): Promise<T> {
  while (running) await running.catch(() => {});
  const result = run();
  running = result;
  try {
    return await result;
  } finally {
    running = undefined;
  }
}

/** The graph is given those of the inputs that it names. The host must first say where the runtime's wasm is. */
export async function openSession({ bytes, optimise }: OnnxModel): Promise<OnnxSession> {
  const session = await InferenceSession.create(bytes, {
    logSeverityLevel: FATAL_ONLY,
    graphOptimizationLevel: optimise ? 'all' : 'disabled',
  });
  return {
    async run(inputs) {
      const feeds = session.inputNames.map((name) => {
        const input = inputs[name];
        if (!input) throw new Error(`The model asks for an input "${name}", and there is none.`);
        return [name, new Tensor(input.data instanceof Int32Array ? 'int32' : 'float32', input.data, input.dims)];
      });
      const outputs = Object.entries(await alone(() => session.run(Object.fromEntries(feeds))));
      return Object.fromEntries(outputs.map(([name, tensor]) => [name, tensor.data as Float32Array]));
    },
    release: () => session.release(),
  };
}
