// The one place where the stages are put together. The Worker, the command line, evaluation, training and apps that
// score on the device all judge through it.

import type { CheckedPrompt, Judgement } from '../shared/assessment.ts';
import { MAX_AUDIO_BYTES, MAX_AUDIO_SAMPLES, MIB, SAMPLE_RATE } from '../shared/limits.ts';
import { checkSchema, fieldsSchema } from '../shared/requests.ts';
import { audioTooLarge, requireModel, validate } from '../shared/validate.ts';
import { type Acoustics, hear } from './acoustic/acoustics.ts';
import type { Alignment, Classification, PromptPart, Submission, Task } from './artifacts.ts';
import { Chunks } from './audio/chunks.ts';
import { Decoder } from './audio/ffmpeg/decoder.ts';
import { type DecodeOptions, decodeRecording, type Recording } from './audio/recording.ts';
import { Resampler } from './audio/resampler.ts';
import type {
  AssessRequest,
  JudgedFields,
  LocalAssessment,
  LocalStream,
  PromptFields,
  StreamRequest,
} from './contract.ts';
import type { Host } from './host.ts';
import { Kernels } from './kernels/kernels.ts';
import { localAssessment } from './local-assessment.ts';
import { type Manifest, modelName } from './manifest.ts';
import { Models } from './models.ts';
import { checkedPart } from './prompt/check.ts';
import { readPrompt } from './prompt/prompt.ts';
import { readTask } from './prompt/task.ts';
import { readEach } from './prompt/texts.ts';
import { align } from './search/align.ts';
import { atOnce, type Steps, withPauses } from './steps.ts';
import { LiveReading } from './stream/live-reading.ts';
import { createLocalStream } from './stream/local-stream.ts';
import { aggregate } from './verdict/aggregate.ts';
import { classify } from './verdict/classify.ts';

/** Kernels that a sentence has finished with are kept for the next. Those that a passage has grown are let go. */
const MOST_SPARE_BYTES = 3 * MIB;
/** Streams share one decoder, which is replaced well before it reaches its limit on work. */
const MOST_RESAMPLING_WORK = MAX_AUDIO_SAMPLES / 2;

export interface StageOptions {
  /** Awaited between the steps of long work, so that other requests can have the thread. */
  pause?: () => Promise<void>;
}

class Engine {
  /** The models singly, for training and for tests. */
  readonly models: Models;
  #spareKernels: Kernels | undefined;
  #resampling: Decoder | undefined;

  constructor(host: Host) {
    this.models = new Models(host);
  }

  manifest(): Promise<Manifest> {
    return this.models.manifest();
  }

  async modelName(): Promise<string> {
    return modelName(await this.manifest());
  }

  /** Lends the signal kernels, which serve one caller at a time. */
  async withKernels<T>(use: (kernels: Kernels) => T): Promise<Awaited<T>> {
    const module = await this.models.wasm('signal');
    const kernels = this.#spareKernels ?? new Kernels(module);
    this.#spareKernels = undefined;
    const result = await use(kernels);
    if (kernels.memoryBytes <= MOST_SPARE_BYTES) this.#spareKernels = kernels;
    return result;
  }

  #run<T>(steps: (kernels: Kernels) => Steps<T>, { pause }: StageOptions): Promise<T> {
    return this.withKernels((kernels) => (pause ? withPauses(steps(kernels), pause) : atOnce(steps(kernels))));
  }

  /** Every right way to read a text aloud. */
  async readPrompt(
    { text, pronunciations = [], accent }: PromptFields,
    { pause }: StageOptions = {},
  ): Promise<PromptPart[]> {
    return readPrompt(text, pronunciations, { ...(await this.models.forPrompts()), accent, pause });
  }

  /** A request's prompt, choices and settings. With the samples, they are a submission. */
  async readTask(fields: JudgedFields, { pause }: StageOptions = {}): Promise<Task> {
    return readTask(fields, { ...(await this.models.forPrompts()), pause });
  }

  /** Throws the `Problem` that an assessment of any of a sitting's texts would meet. */
  async requireReadable(
    { texts, pronunciations = [], accent }: Omit<PromptFields, 'text'> & { texts: readonly string[] },
    { pause }: StageOptions = {},
  ): Promise<void> {
    const options = { ...(await this.models.forPrompts()), accent, pause };
    for await (const _ of readEach({ field: 'texts', texts, pronunciations }, options)) await pause?.();
  }

  async checkPrompt(fields: PromptFields, options?: StageOptions): Promise<CheckedPrompt> {
    return { parts: (await this.readPrompt(validate('The request', fields, checkSchema), options)).map(checkedPart) };
  }

  /** A file's bytes as 16 kHz mono. */
  async decode(file: Uint8Array | Chunks, options?: DecodeOptions): Promise<Recording> {
    return decodeRecording(
      await this.models.wasm('decoder'),
      file instanceof Chunks ? file : new Chunks([file]),
      options,
    );
  }

  /** What is measured in each frame. It does not depend on the prompt, so many can be aligned against it. */
  async hear(samples: Int16Array, options: StageOptions = {}): Promise<Acoustics> {
    const encoder = await this.models.encoder();
    return this.#run((kernels) => hear(samples, kernels, encoder), options);
  }

  async align(task: Task | Submission, acoustics: Acoustics, options: StageOptions = {}): Promise<Alignment> {
    const manifest = await this.manifest();
    return this.#run((kernels) => align(task, acoustics, kernels, manifest), options);
  }

  /** Turns a stream's samples into 16 kHz. */
  async resampler(sampleRate: number): Promise<Resampler> {
    const module = await this.models.wasm('decoder');
    return new Resampler(sampleRate, () => {
      if (!this.#resampling || this.#resampling.work > MOST_RESAMPLING_WORK) this.#resampling = new Decoder(module);
      return this.#resampling;
    });
  }

  /** Begins to hear a stream. */
  async follow(task: Task, sampleRate: number): Promise<LiveReading> {
    const module = await this.models.wasm('signal');
    return new LiveReading(task, {
      costs: (await this.manifest()).search.costs,
      encoder: await this.models.encoder(),
      resampler: await this.resampler(sampleRate),
      newKernels: () => new Kernels(module),
    });
  }

  /** Ends a stream with its last samples. It gives what `hear` and `align` would, unless its early work was dropped. */
  async alignLive(live: LiveReading, rest: Int16Array, options: StageOptions = {}): Promise<Alignment | undefined> {
    const manifest = await this.manifest();
    const heard = await this.withKernels((kernels) => live.finish(rest, kernels));
    if (!heard) return undefined;
    return this.#run((kernels) => align(live.task, heard.acoustics, kernels, manifest, heard.headStart), options);
  }

  /** It pauses before each run of a model. */
  classify(alignment: Alignment, { pause }: StageOptions = {}): Promise<Classification> {
    return classify(alignment, async (inputs) => {
      await pause?.();
      return this.models.onnx('classifier')(inputs);
    });
  }

  async aggregate(classification: Classification): Promise<Judgement> {
    return aggregate(classification, await this.manifest());
  }

  /** Align, classify and aggregate. Pass `acoustics` to judge one recording against many prompts. */
  async judge(submission: Submission, acoustics?: Acoustics): Promise<Judgement> {
    const alignment = await this.align(submission, acoustics ?? (await this.hear(submission.samples)));
    return this.aggregate(await this.classify(alignment));
  }

  /** Every stage. Input that the service would refuse throws the same `Problem`. */
  async assess({ audio, ...request }: AssessRequest): Promise<LocalAssessment> {
    const fields = validate('The request', request, fieldsSchema);
    if (audio.length > MAX_AUDIO_BYTES) throw audioTooLarge();
    requireModel(fields.model, await this.modelName());
    const task = await this.readTask(fields);
    const { samples, format } = await this.decode(audio);
    const judgement = await this.judge({ ...task, samples });
    return localAssessment(fields, { task, file: audio, format, seconds: samples.length / SAMPLE_RATE, judgement });
  }

  /** The same for samples that are written as they are recorded. */
  createStream(request: StreamRequest): LocalStream {
    return createLocalStream(this, request);
  }
}

export type * from './contract.ts';
export type { Engine };

/**
 * Nothing is loaded until a stage needs it.
 *
 * @example
 * const engine = createEngine(nodeHost());
 * const { scores, words } = await engine.assess({ audio: await readFile('take.wav'), text: 'I think so.' });
 */
export function createEngine(host: Host): Engine {
  return new Engine(host);
}
