// Running a model, apart from any runtime: the stages take a `RunModel`.

export interface Tensor {
  data: Float32Array | Int32Array;
  dims: readonly number[];
}

/** One run of an ONNX graph whose outputs are all float32. */
export type RunModel = (inputs: Record<string, Tensor>) => Promise<Record<string, Float32Array>>;
