// The Node host for a process that is ours alone, and may be short.

import { setFlagsFromString } from 'node:v8';
import type { Host } from '../host.ts';
import { nodeHost } from './node.ts';

/**
 * How much a wasm function runs before V8 optimises it. With the default, V8 spends one to three seconds of CPU on
 * parts of onnxruntime that only load a model, and the process cannot exit until it has finished.
 */
export const LATE_OPTIMISING = '--wasm-tiering-budget=200000000';

export function commandHost(folder?: string): Host {
  const host = nodeHost(folder);
  return {
    ...host,
    openOnnx(model) {
      // No sooner, so that our own kernels are optimised at once.
      setFlagsFromString(LATE_OPTIMISING);
      return host.openOnnx(model);
    },
  };
}
