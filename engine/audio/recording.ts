// Any recording as 16 kHz mono. Its format comes from its bytes alone.

import { MAX_AUDIO_SECONDS, SAMPLE_RATE } from '../../shared/limits.ts';
import { bytesOf, PCM_FORMAT, WAV_HEADER_BYTES, wavHeader } from '../../shared/pcm.ts';
import { Problem } from '../../shared/problem.ts';
import { audioTooLong } from '../../shared/validate.ts';
import { atOnce, type Steps, withPauses } from '../steps.ts';
import type { Chunks } from './chunks.ts';
import { splitIntoParts } from './containers/parts.ts';
import { ChannelMoments, mix } from './downmix.ts';
import { Decoder } from './ffmpeg/decoder.ts';

/** Encoders pad a recording by a few frames, which must not turn five minutes into too long. */
const MAX_SAMPLES = (MAX_AUDIO_SECONDS + 0.2) * SAMPLE_RATE;
/** Float samples beyond this are damage, not loudness. */
const LOUDEST = 2 ** 32;
/** This many decoded values, half a minute of mono, are kept from the first pass. More are decoded again. */
const KEPT_VALUES = 500_000;
/** The memory that a block takes beside its values. */
const BLOCK_OVERHEAD_VALUES = 64;
/** In samples decoded: some tens of milliseconds, and more than a sentence needs. */
const WORK_PER_STEP = 1_000_000;
/** A take no larger than this may be a header alone, from a recorder that was stopped at once. */
const HEADER_ONLY_BYTES = 16_384;

export interface Recording {
  samples: Int16Array;
  /** Such as "webm/opus". Of joined files, it is the first one's. */
  format: string;
}

export interface DecodeOptions {
  /** Told the length in seconds before memory is taken for it. It gives a promise only if that must wait. */
  admit?: (seconds: number) => Promise<void> | undefined;
  /** Awaited between steps of long work, so that others can have the thread. It may throw to stop the work. */
  pause?: (decoderBytes: number) => Promise<void>;
  /** Runs a pass that needs pauses, when its turn comes, and may run it again. It holds a decoder of up to 32 MiB. */
  inTurn?: <T>(pass: () => Promise<T>) => Promise<T>;
}

interface Block {
  /** The index of the part that it comes from. */
  part: number;
  /** Interleaved channels, valid until the next block is decoded. */
  values: Float32Array;
  channels: number;
  peak: number;
}

interface Survey {
  format: string;
  length: number;
  /** For each part, the weights of its channels. */
  weights: Float64Array[];
  /** What saves the second pass some work, unless it took too much memory. */
  parts: Chunks[] | null;
  blocks: Block[] | null;
}

/** Silences what is no number, and returns the peak of the rest. */
function clean(values: Float32Array): number {
  let peak = 0;
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(values[i]!);
    if (size <= peak) continue;
    if (size < LOUDEST) peak = size;
    else values[i] = 0;
  }
  return peak;
}

/** Says which of several joined files was refused. */
function inPart(error: unknown, part: number, count: number): unknown {
  if (count === 1 || !(error instanceof Problem) || error.code !== 'audio_unreadable') return error;
  const where = `The upload is made of ${count} joined parts, and part ${part + 1} cannot be read.`;
  return new Problem(error.code, `${where} ${error.message}`);
}

/** Whether it is one WAV of 16 kHz mono in 16 bits. Its bytes are the samples, so it is spared a decoder's start. */
function isPlain([part, ...others]: Chunks[]): boolean {
  const header = new Uint8Array(WAV_HEADER_BYTES);
  if (others.length > 0 || part?.read(header, 0) !== WAV_HEADER_BYTES) return false;
  return wavHeader(SAMPLE_RATE, part.size - WAV_HEADER_BYTES).every((byte, index) => byte === header[index]);
}

/** One pass through the recording, which hands each block to `use`. */
function* decodeBlocks(decoder: Decoder, parts: Chunks[], use: (block: Block) => void): Steps<void> {
  let pausedAt = 0;
  for (const [part, bytes] of parts.entries()) {
    try {
      decoder.open(bytes);
      let isEmpty = true;
      for (let values = decoder.next(); values; values = decoder.next()) {
        if (values.length) use({ part, values, channels: decoder.channels, peak: clean(values) });
        isEmpty &&= values.length === 0;
        if (decoder.work - pausedAt < WORK_PER_STEP) continue;
        pausedAt = decoder.work;
        yield;
      }
      if (isEmpty && parts.length > 1 && bytes.size > HEADER_ONLY_BYTES)
        throw new Problem('audio_unreadable', 'It has no audio that could be decoded.');
    } catch (error) {
      throw inPart(error, part, parts.length);
    }
  }
}

/** The first pass, for the length and for each channel's weight in the mix. */
function* survey(decoderFor: () => Decoder, file: Chunks): Steps<Survey> {
  const parts = yield* splitIntoParts(file);
  if (isPlain(parts)) {
    const length = Math.floor((parts[0]!.size - WAV_HEADER_BYTES) / 2);
    if (length > MAX_SAMPLES) throw audioTooLong();
    return { format: PCM_FORMAT, length, weights: [], parts, blocks: null };
  }
  const decoder = decoderFor();
  const moments = parts.map(() => new ChannelMoments());
  const found: Omit<Survey, 'weights'> = { format: '', length: 0, parts, blocks: [] };
  let valueCount = 0;
  yield* decodeBlocks(decoder, parts, (block) => {
    const { part, values, channels, peak } = block;
    found.format ||= decoder.format;
    found.length += values.length / channels;
    if (found.length > MAX_SAMPLES) throw audioTooLong();
    moments[part]!.add(values, channels, peak);
    valueCount += values.length + BLOCK_OVERHEAD_VALUES;
    if (valueCount > KEPT_VALUES) found.blocks = null;
    found.blocks?.push({ ...block, values: values.slice() });
  });
  return { ...found, weights: moments.map((each) => each.weights()) };
}

/** The second pass. It needs a decoder only if the first used one, and kept no blocks. */
function* downmix(decoderFor: () => Decoder, file: Chunks, surveyed: Survey): Steps<Int16Array> {
  const { length, weights, blocks } = surveyed;
  const parts = surveyed.parts ?? (yield* splitIntoParts(file));
  const samples = new Int16Array(length);
  let at = 0;
  const append = ({ part, values, channels }: Block): void => {
    mix(values, weights[part]!, samples.subarray(at));
    at += values.length / channels;
  };
  if (blocks) blocks.forEach(append);
  else if (isPlain(parts)) parts[0]!.read(bytesOf(samples), WAV_HEADER_BYTES);
  else yield* decodeBlocks(decoderFor(), parts, append);
  return samples;
}

/** The result of work that needs no pause. Other work is dropped, and with it its memory. */
function ifShort<T>(steps: Steps<T>): T | undefined {
  const step = steps.next();
  return step.done ? step.value : undefined;
}

export async function decodeRecording(
  module: WebAssembly.Module,
  file: Chunks,
  { admit, pause = async () => {}, inTurn = (pass) => pass() }: DecodeOptions = {},
): Promise<Recording> {
  if (file.size === 0) throw new Problem('audio_empty', 'The audio file is empty.');
  const inSteps = <T>(pass: (decoderFor: () => Decoder) => Steps<T>): Promise<T> =>
    inTurn(() => {
      let decoder: Decoder | undefined;
      const decoderFor = (): Decoder => {
        decoder = new Decoder(module);
        return decoder;
      };
      return withPauses(pass(decoderFor), () => pause(decoder?.memoryBytes ?? 0));
    });
  const short = ifShort(survey(() => new Decoder(module), file));
  const surveyed = short ?? (await inSteps((decoderFor) => survey(decoderFor, file)));
  const { format, length } = surveyed;
  if (length === 0) throw new Problem('audio_empty', 'The file has a header, but no audio that could be decoded.');
  const waiting = admit?.(length / SAMPLE_RATE);
  // A whole exam hall may be waiting, so none holds a decoder or its output meanwhile.
  if (waiting) Object.assign(surveyed, { parts: null, blocks: null });
  await waiting;
  const samples =
    short || surveyed.blocks
      ? atOnce(downmix(() => new Decoder(module), file, surveyed))
      : await inSteps((decoderFor) => downmix(decoderFor, file, surveyed));
  return { samples, format };
}
