// How near the acoustic model comes to what this CPU can multiply in WebAssembly.

import asc from 'assemblyscript/asc';
import { loadStages } from '../../clients/cli/local-stages.ts';
import { SHIPPED_MODELS } from '../../clients/cli/root.ts';
import { BANDS } from '../../functions/align/features.ts';

const FRAMES = 200;
/** The second convolution, and in each of four layers twelve squares of 384. A multiply and an add each. */
const INTEGER_OPERATIONS_A_FRAME = 2 * (3 + 4 * 12) * 384 * 384;
const [SUMS, TURNS] = [Array.from({ length: 10 }, (_, index) => `sum${index}`), 2_000_000];

/** Dot products that wait on no memory. */
const DOTS = `export function run(): i32 {
  const x = v128.load(0);
  const y = v128.load(512);
  ${SUMS.map((sum, index) => `let ${sum} = v128.load(${16 * index + 16});`).join('\n')}
  for (let turn = 0; turn < ${TURNS}; turn++) {
    ${SUMS.map((sum) => `${sum} = i32x4.relaxed_dot_i8x16_i7x16_add_s(x, y, ${sum});`).join('\n')}
  }
  return ${SUMS.map((sum) => `i32x4.extract_lane(${sum}, 0)`).join(' + ')};
}`;

function fastestMs(work: () => unknown): number {
  const times = Array.from({ length: 20 }, () => {
    const started = performance.now();
    work();
    return performance.now() - started;
  });
  return Math.min(...times);
}

/** In billions of int8 operations a second. The model's time includes all that it does in float. */
export async function measureArithmetic(): Promise<{ limit: number; model: number }> {
  const { binary } = await asc.compileString(DOTS, {
    enable: ['simd', 'relaxed-simd'],
    runtime: 'stub',
    initialMemory: 1,
    optimizeLevel: 3,
  });
  const { run } = new WebAssembly.Instance(new WebAssembly.Module(binary as BufferSource)).exports;
  const { encoder } = await loadStages(SHIPPED_MODELS);
  const features = Float32Array.from({ length: 2 * FRAMES * BANDS }, (_, index) => Math.sin(index));
  return {
    limit: (32 * SUMS.length * TURNS) / fastestMs(run as () => number) / 1e6,
    model: (INTEGER_OPERATIONS_A_FRAME * FRAMES) / fastestMs(() => encoder.encode(features)) / 1e6,
  };
}
