// What `phonemark/engine` gives an app, in Node and in a browser alike.

import type { JudgedFields, LocalAssessment, LocalStream, PromptFields, StreamRequest } from '../../engine/contract.ts';
import type { Host } from '../../engine/host.ts';
import { createEngine } from '../../engine/index.ts';
import type { CheckedPrompt } from '../../shared/assessment.ts';

export interface AssessRequest extends JudgedFields {
  /** A file's bytes, in any format that the service takes. */
  audio: Uint8Array | ArrayBuffer | Blob;
}

export interface Engine {
  /** As in an assessment. */
  readonly model: string;
  /** Input that the service would refuse rejects with a `Problem` of the same `code`. */
  assess(request: AssessRequest): Promise<LocalAssessment>;
  /**
   * Hears a recording as it is made, and follows the reader.
   * @example
   * const stream = engine.createStream({ text, sampleRate: 48_000, onProgress: ({ words }) => light(words) });
   * stream.write(samples);
   * const { scores } = await stream.end();
   */
  createStream(request: StreamRequest): LocalStream;
  /** How a prompt will be read. */
  checkPrompt(prompt: PromptFields): Promise<CheckedPrompt>;
}

async function bytesOf(audio: AssessRequest['audio']): Promise<Uint8Array> {
  if (ArrayBuffer.isView(audio)) return new Uint8Array(audio.buffer, audio.byteOffset, audio.byteLength);
  if (audio instanceof ArrayBuffer) return new Uint8Array(audio);
  if (audio instanceof Blob) return new Uint8Array(await audio.arrayBuffer());
  throw new TypeError(`"audio" must be a file's bytes: a Uint8Array, an ArrayBuffer or a Blob.`);
}

/** Every model is loaded before it resolves, so that scoring needs no network and no file. */
export async function loadEngine(host: Host): Promise<Engine> {
  const engine = createEngine(host);
  await engine.models.loadAll();
  return {
    model: await engine.modelName(),
    assess: async (request) => engine.assess({ ...request, audio: await bytesOf(request.audio) }),
    createStream: (request) => engine.createStream(request),
    checkPrompt: (prompt) => engine.checkPrompt(prompt),
  };
}
