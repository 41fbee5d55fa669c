// Running a model, apart from any runtime: the stages take a `RunModel`, and cut long input into `windows`.

export interface Tensor {
  data: Float32Array | Int32Array;
  dims: readonly number[];
}

/** One run of an ONNX graph whose outputs are all float32. */
export type RunModel = (inputs: Record<string, Tensor>) => Promise<Record<string, Float32Array>>;

export interface Window {
  /** What the model reads. */
  start: number;
  end: number;
  /** What is kept of its output. */
  keepStart: number;
  keepEnd: number;
}

/** The fewest equal windows of at most `size` that cover `length`, with `context` steps on each inner side. */
export function windows(length: number, size: number, context: number): Window[] {
  const inner = length - 2 * context;
  const count = length === 0 ? 0 : Math.max(1, Math.ceil(inner / (size - 2 * context)));
  return Array.from({ length: count }, (_, index) => {
    const start = index && Math.floor((inner * index) / count);
    const end = Math.floor((inner * (index + 1)) / count) + 2 * context;
    return { start, end, keepStart: index ? start + context : 0, keepEnd: end < length ? end - context : length };
  });
}
