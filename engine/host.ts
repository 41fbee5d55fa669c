import type { RunModel } from './inference.ts';

export type WasmName = 'decoder' | 'encoder' | 'signal';

export interface OnnxModel {
  bytes: Uint8Array;
  /** Whether the runtime rewrites the graph as it loads it. */
  optimise: boolean;
}

export interface OnnxSession {
  run: RunModel;
  release(): Promise<void>;
}

/** All that the engine needs from the place where it runs. hosts/ has one for each place. */
export interface Host {
  /** Names the models' folder in messages. */
  folder: string;
  /** A file of that folder. */
  read(name: string): Promise<Uint8Array<ArrayBuffer>>;
  compile(name: WasmName): Promise<WebAssembly.Module>;
  openOnnx(model: OnnxModel): Promise<OnnxSession>;
}
