// One folder of models. Each is read, checked and loaded when it is first used, and then kept.

import { z } from 'zod';
import { hex } from '../shared/digest.ts';
import { Encoder } from './acoustic/encoder.ts';
import { ModelError } from './contract.ts';
import type { Host, OnnxSession, WasmName } from './host.ts';
import type { RunModel } from './inference.ts';
import { Loaded } from './loaded.ts';
import { type Manifest, type ModelFile, manifestSchema } from './manifest.ts';
import { Lexicon } from './prompt/lexicon.ts';
import type { PromptModels } from './prompt/prompt.ts';

export type OnnxFile = Exclude<ModelFile, 'acoustic' | 'lexicon'>;

export class Models {
  readonly #host: Host;
  readonly #loaded = new Map<string, Loaded<unknown>>();

  constructor(host: Host) {
    this.#host = host;
  }

  #once<T>(name: string, load: () => Promise<T>): Promise<T> {
    if (!this.#loaded.has(name)) this.#loaded.set(name, new Loaded());
    return this.#loaded.get(name)!.get(load) as Promise<T>;
  }

  async #open<T>(name: string, use: (bytes: Uint8Array<ArrayBuffer>) => T): Promise<Awaited<T>> {
    try {
      return await use(await this.#host.read(name));
    } catch (cause) {
      const reason = cause instanceof Error ? cause.message : cause;
      throw new ModelError(`Cannot load ${name} from ${this.#host.folder}: ${reason}`, { cause });
    }
  }

  /** Gives `use` a file's bytes, once they have the hash that the manifest lists. */
  async open<T>(file: ModelFile, use: (bytes: Uint8Array) => T): Promise<Awaited<T>> {
    const { name, sha256 } = (await this.manifest()).files[file];
    return this.#open(name, async (bytes) => {
      if (hex(await crypto.subtle.digest('SHA-256', bytes)) !== sha256)
        throw new Error('It does not have the hash that manifest.json gives it.');
      return use(bytes);
    });
  }

  manifest(): Promise<Manifest> {
    return this.#once('manifest', () =>
      this.#open('manifest.json', (bytes) => {
        const { data, error } = manifestSchema.safeParse(JSON.parse(new TextDecoder().decode(bytes)));
        if (error) throw new Error(`It is not a manifest that this release reads. ${z.prettifyError(error)}`);
        return data;
      }),
    );
  }

  wasm(name: WasmName): Promise<WebAssembly.Module> {
    return this.#once(`${name}.wasm`, () => this.#host.compile(name));
  }

  encoder(): Promise<Encoder> {
    return this.#once('acoustic', async () => {
      const module = await this.wasm('encoder');
      return this.open('acoustic', (weights) => new Encoder(module, weights));
    });
  }

  lexicon(): Promise<Lexicon> {
    return this.#once('lexicon', () => this.open('lexicon', (bytes) => new Lexicon(bytes)));
  }

  async forPrompts(): Promise<PromptModels> {
    return { lexicon: await this.lexicon(), speller: this.onnx('speller') };
  }

  #session(file: OnnxFile): Promise<OnnxSession> {
    // The optimiser's start would add a tenth to a first request. Only the speller gains by it: its weights are unpacked once.
    const optimise = file === 'speller';
    return this.#once(file, () => this.open(file, (bytes) => this.#host.openOnnx({ bytes, optimise })));
  }

  onnx(file: OnnxFile): RunModel {
    return async (inputs) => {
      const session = await this.#session(file);
      try {
        return await session.run(inputs);
      } catch (error) {
        // After a trap the session's state is unknown.
        this.#loaded.delete(file);
        await session.release();
        throw error;
      }
    };
  }

  /** After this, nothing more is asked of the host. */
  async loadAll(): Promise<void> {
    const { acoustic: _, lexicon: __, ...graphs } = (await this.manifest()).files;
    await Promise.all([
      this.wasm('decoder'),
      this.wasm('signal'),
      this.encoder(),
      this.lexicon(),
      ...Object.keys(graphs).map((file) => this.#session(file as OnnxFile)),
    ]);
  }
}
