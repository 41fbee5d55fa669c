// A stream on the device: the samples are heard as they are written, and `end` runs what is left of the stages.

import { bytesOf, mostSamples, PCM_FORMAT, requireSamples, stepSamples, wavHeader } from '../../shared/pcm.ts';
import { streamFieldsSchema } from '../../shared/stream.ts';
import { audioTooLarge, audioTooLong, noAudioStreamed, requireModel, validate } from '../../shared/validate.ts';
import type { LocalAssessment, LocalStream, StreamRequest } from '../contract.ts';
import type { Engine } from '../index.ts';
import { localAssessment } from '../local-assessment.ts';
import { concatenate } from '../numbers.ts';
import { Backlog } from './backlog.ts';
import { Bell } from './bell.ts';
import { finalProgress } from './live-reading.ts';

export function createLocalStream(engine: Engine, { onProgress, ...request }: StreamRequest): LocalStream {
  const backlog = new Backlog();
  let isOpen = true;
  const bell = new Bell();

  async function run(): Promise<LocalAssessment> {
    const { sampleRate, autoEnd, idempotencyKey: _, ...fields } = validate('The request', request, streamFieldsSchema);
    requireModel(fields.model, await engine.modelName());
    const live = await engine.follow(await engine.readTask(fields), sampleRate);
    const step = stepSamples(sampleRate);
    const most = mostSamples(sampleRate);
    const pieces: Uint8Array[] = [];
    let count = 0;
    const take = (samples: number): Int16Array => {
      const piece = backlog.take(samples);
      pieces.push(bytesOf(piece));
      count += piece.length;
      if (count > most.byLength) throw audioTooLong();
      if (count > most.bySize) throw audioTooLarge();
      return piece;
    };

    let isOver = false;
    while (!isOver && (isOpen || backlog.samples >= step)) {
      if (backlog.samples < step) await bell.wait();
      else {
        const progress = await engine.withKernels((kernels) => live.step(take(step), kernels));
        onProgress?.(progress);
        isOver = Boolean(autoEnd) && live.isOver;
      }
    }
    const rest = take(isOver ? 0 : step);
    if (!count) throw noAudioStreamed();
    const alignment = (await engine.alignLive(live, rest))!;
    const progress = finalProgress(alignment, live.seconds);
    if (progress) onProgress?.(progress);
    const judgement = await engine.aggregate(await engine.classify(alignment));
    const file = concatenate([wavHeader(sampleRate, 2 * count), ...pieces]);
    return localAssessment(fields, { task: live.task, file, format: PCM_FORMAT, seconds: live.seconds, judgement });
  }

  const result = run().finally(() => {
    isOpen = false;
  });
  // A caller may look at it only in `end`.
  result.catch(() => {});
  return {
    result,
    write(samples) {
      requireSamples(samples);
      if (!isOpen) return;
      backlog.push(bytesOf(samples));
      bell.ring();
    },
    end() {
      isOpen = false;
      bell.ring();
      return result;
    },
  };
}
