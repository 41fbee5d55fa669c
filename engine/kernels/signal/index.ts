// The align stage's SIMD kernels, in AssemblyScript. `npm run build:kernels` compiles them to signal.wasm.
// They allocate nothing: the caller lays out every buffer from `heapBase()` upward and passes addresses.

export { formants } from './formants';
export { logMel } from './log-mel';
export { pitch } from './pitch';
export { plp } from './plp';
export { frameLevels } from './spectrum';
export { advanceViterbi, finishViterbi, ranOutOfRecords, startViterbi, viterbiScratchBytes } from './viterbi';

export function heapBase(): usize {
  return (__heap_base + 15) & ~15;
}
