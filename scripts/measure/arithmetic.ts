// How near the acoustic model comes to what this CPU can multiply in WebAssembly.

import asc from 'assemblyscript/asc';
import { BANDS } from '../../engine/audio/features.ts';
import { nodeHost } from '../../engine/hosts/node.ts';
import { createEngine } from '../../engine/index.ts';
import type { Table } from './tables.ts';

const FRAMES = 200;
/**
 * In squares of 384: the second convolution, eight in the first layer, and eight in each of three layers that take
 * two frames at once. A multiply and an add each.
 */
const BYTE_OPERATIONS_A_FRAME = 2 * (1.5 + 8 + (3 * 8) / 2) * 384 * 384;
const SUMS = Array.from({ length: 10 }, (_, index) => `sum${index}`);
const TURNS = 2_000_000;

/** The two instructions that multiply sixteen bytes. Which is faster depends on the CPU. */
const DOTS = [
  (sum: string): string => `i32x4.relaxed_dot_i8x16_i7x16_add_s(x, y, ${sum})`,
  (sum: string): string => `i16x8.relaxed_dot_i8x16_i7x16_s(${sum}, y)`,
];

function fastestMs(work: () => unknown): number {
  const times = Array.from({ length: 20 }, () => {
    const started = performance.now();
    work();
    return performance.now() - started;
  });
  return Math.min(...times);
}

/** In a loop that waits on no memory. */
async function bareRate(dot: (sum: string) => string): Promise<number> {
  const source = `export function run(): i32 {
    const x = v128.load(0);
    const y = v128.load(512);
    ${SUMS.map((sum, index) => `let ${sum} = v128.load(${16 * index + 16});`).join('\n')}
    for (let turn = 0; turn < ${TURNS}; turn++) {
      ${SUMS.map((sum) => `${sum} = ${dot(sum)};`).join('\n')}
    }
    return ${SUMS.map((sum) => `i32x4.extract_lane(${sum}, 0)`).join(' + ')};
  }`;
  const { binary } = await asc.compileString(source, {
    enable: ['simd', 'relaxed-simd'],
    runtime: 'stub',
    initialMemory: 1,
    optimizeLevel: 3,
  });
  const { run } = new WebAssembly.Instance(new WebAssembly.Module(binary as BufferSource)).exports;
  return (32 * SUMS.length * TURNS) / fastestMs(run as () => number) / 1e6;
}

/** In billions of int8 operations a second. The model's time includes all that it does in wider types. */
export async function measureArithmetic(): Promise<Table> {
  const encoder = await createEngine(nodeHost()).models.encoder();
  const features = Float32Array.from({ length: 2 * FRAMES * BANDS }, (_, index) => Math.sin(index));
  const limit = Math.max(await bareRate(DOTS[0]!), await bareRate(DOTS[1]!));
  const model = (BYTE_OPERATIONS_A_FRAME * FRAMES) / fastestMs(() => encoder.encode(features)) / 1e6;
  return [
    ['int8 in Node', 'GOP/s', 'share'],
    ['bare dot products', limit],
    ['the acoustic model, with all its other work counted against it', model, model / limit],
  ];
}
