// Gathers an evaluation's requests by recording, so that each is heard once however many prompts it is judged against.

import type { JudgedFields } from '../../engine/index.ts';
import type { Assessment } from '../../shared/assessment.ts';
import { readBytes } from '../../shared/node/files.ts';

/** Undefined where the request was refused. */
export type Outcome =
  Pick<Assessment, 'reason' | 'scores' | 'reading' | 'choice' | 'words' | 'model' | 'practice'> | undefined;

/** A file's bytes, or 16 kHz samples. */
export type Audio = Uint8Array | Int16Array;

/** A file's path, or a function that makes the audio when its turn comes. */
export type Source = string | (() => Promise<Audio>);

export interface Batch {
  audio: Audio;
  requests: JudgedFields[];
}

/** What judges a batch: the engine on every core, or a service. */
export interface Backend {
  /** How many batches it can work on at once. */
  size: number;
  judge(batch: Batch): Promise<Outcome[]>;
}

export type Judge = (source: Source, fields: JudgedFields) => Promise<Outcome>;

interface Waiting {
  fields: JudgedFields;
  resolve(outcome: Outcome): void;
  reject(error: unknown): void;
}

/**
 * Requests for one source go in one batch, as long as it has not been started. One that is made twice is judged once.
 * `onProgress` is told how many batches are done, and how many are known of.
 */
export function batchingJudge(backend: Backend, onProgress: (done: number, total: number) => void = () => {}): Judge {
  const outcomes = new Map<Source, Map<string, Promise<Outcome>>>();
  const queue = new Map<Source, Waiting[]>();
  let workers = 0;
  let done = 0;
  let total = 0;

  async function work(): Promise<void> {
    for (const [source, waiting] of queue) {
      queue.delete(source);
      try {
        const audio = await (typeof source === 'string' ? readBytes(source) : source());
        const answers = await backend.judge({ audio, requests: waiting.map(({ fields }) => fields) });
        for (const [index, { resolve }] of waiting.entries()) resolve(answers[index]);
        onProgress(++done, total);
      } catch (error) {
        for (const { reject } of [waiting, ...queue.values()].flat()) reject(error);
        queue.clear();
      }
    }
    workers--;
  }

  function enqueue(source: Source, fields: JudgedFields): Promise<Outcome> {
    if (!queue.has(source)) {
      queue.set(source, []);
      total++;
    }
    // One worker more than the backend's size has the next batch's audio ready.
    if (workers <= backend.size) {
      workers++;
      setImmediate(work);
    }
    return new Promise((resolve, reject) => queue.get(source)!.push({ fields, resolve, reject }));
  }

  return (source, fields) => {
    const known = outcomes.get(source) ?? new Map<string, Promise<Outcome>>();
    outcomes.set(source, known);
    const key = JSON.stringify(fields);
    if (!known.has(key)) known.set(key, enqueue(source, fields));
    return known.get(key)!;
  };
}
