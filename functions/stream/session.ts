// One stream, in no protocol of its own: samples in, progress and an assessment out. It is admitted as an upload is.
// It does the align stage as the audio comes, and its assessment's object does the rest, as for any other.

import type { Context } from 'hono';
import { partsOf } from '../../engine/artifacts.ts';
import { Chunks } from '../../engine/audio/chunks.ts';
import { pack } from '../../engine/packing.ts';
import { finalProgress, type LiveReading, MOST_STEPS } from '../../engine/stream/live-reading.ts';
import type { Assessment } from '../../shared/assessment.ts';
import { randomHex } from '../../shared/digest.ts';
import { PCM_FORMAT, STEP_SECONDS, stepSamples, wavHeader } from '../../shared/pcm.ts';
import { Problem } from '../../shared/problem.ts';
import type { Fields } from '../../shared/requests.ts';
import { sleep } from '../../shared/sleep.ts';
import { type Progress, sampleRateSchema } from '../../shared/stream.ts';
import { noAudioStreamed, validate } from '../../shared/validate.ts';
import { authenticate } from '../api/authenticate.ts';
import { type Api, ownerOf } from '../api/context.ts';
import { payloadOf } from '../chain/hand-over.ts';
import { assessmentId, chainOf } from '../chain/objects.ts';
import type { Result } from '../chain/store.ts';
import type { StreamEnd } from '../chain/streamed.ts';
import { engine } from '../engine.ts';
import { Admission, noMemory } from '../isolate/admission.ts';
import { streamBytes, workBudget, workBytes } from '../isolate/memory.ts';
import { giveWay } from '../isolate/turns.ts';
import { log } from '../log.ts';
import { Allowance } from '../upload/allowance.ts';
import { assessmentOrRefusal } from '../upload/idempotency.ts';
import { requestDigest } from '../upload/replacement.ts';
import { admitTask, factsOf, waitForResult } from '../upload/request.ts';
import { enterWithSubject, readKeptGrant, withKeptGrant } from '../upload/subject.ts';
import { termsOf, underGrant } from '../upload/terms.ts';
import { Intake } from './intake.ts';
import { StreamLeases } from './leases.ts';
import { Spool, WRITE_BYTES } from './spool.ts';

/** The share of the align stage's work that is left at a stream's end. */
const SHARE_LEFT = 1 / 8;
/** Of the budget for early work. Every stream gives up its search's head start before any must give up what it has heard. */
const HEAD_START_SHARE = 0.75;

export interface SessionOptions {
  fields: Fields;
  sampleRate: number;
  idempotencyKey?: string;
  autoEnd?: boolean;
  /** `isOver`: `autoEnd` would end the stream here. */
  onProgress?: (progress: Progress, isOver?: boolean) => void;
}

/** Once it has stopped taking audio, for whatever cause, none of its methods does anything. */
export interface Session {
  readonly id: string;
  /** 16-bit little-endian mono PCM, cut anywhere. */
  write(bytes: Uint8Array): void;
  end(): void;
  /** The caller has gone, or has been refused. What had come is scored and billed all the same. */
  drop(problem?: Problem): void;
  /** It rejects as soon as the stream is dropped or breaks a limit. */
  readonly result: Promise<Assessment>;
}

interface Admitted extends SessionOptions {
  id: string;
  terms: ReturnType<typeof termsOf>;
  allowance: Allowance;
  leases: StreamLeases;
  live: LiveReading;
}

function keyUsed(): Problem {
  return new Problem(
    'idempotency_mismatch',
    'This "idempotencyKey" has been used. To finish a stream that was cut, upload the whole recording under it.',
  );
}

class LiveSession implements Session {
  readonly id: string;
  readonly #c: Context<Api>;
  readonly #admitted: Admitted;
  readonly #intake: Intake;
  readonly #spool: Spool;
  readonly #outcome = Promise.withResolvers<Assessment>();
  readonly result = this.#outcome.promise;
  /** Why the caller is no longer waiting. */
  #dropped: Problem | undefined;

  constructor(c: Context<Api>, admitted: Admitted) {
    this.id = admitted.id;
    this.#c = c;
    this.#admitted = admitted;
    this.#intake = new Intake(admitted.sampleRate, admitted.leases, (problem) => this.drop(problem));
    this.#spool = new Spool(c.env, this.id);
    this.result.catch(() => {});
    c.executionCtx.waitUntil(this.#run());
  }

  write(bytes: Uint8Array): void {
    this.#intake.write(bytes);
  }

  end(): void {
    this.#intake.end();
  }

  drop(problem = new Problem('client_closed', 'The connection was closed before the stream had ended.')): void {
    this.#dropped ??= problem;
    this.#intake.close('cut');
    this.#outcome.reject(problem);
  }

  async #run(): Promise<void> {
    const { caller } = this.#c.var;
    const { allowance, leases } = this.#admitted;
    const logged = { assessment: this.id, tenant: caller.tenant.id, keyId: caller.keyId, stages: {} };
    try {
      await this.#begin();
      await this.#follow();
      const endedAt = Date.now();
      await this.#handOver();
      leases.release();
      const assessment = await waitForResult(this.#c, this.id, logged.stages);
      allowance.settle(assessment);
      const { status: outcome, model, audio } = assessment;
      const ms = Date.now() - endedAt;
      log('stream', { ...logged, code: this.#dropped?.code, outcome, model, audioSeconds: audio.durationSeconds, ms });
      this.#outcome.resolve(assessment);
    } catch (error) {
      log('stream', { ...logged, code: error instanceof Problem ? error.code : 'internal_error' });
      this.#outcome.reject(error);
    } finally {
      this.#intake.close('cut');
      leases.release();
    }
  }

  /** With the first sample it is an attempt, and is stored. Nothing is heard before that is certain. */
  async #begin(): Promise<void> {
    const c = this.#c;
    const { id, fields, terms, sampleRate, idempotencyKey, allowance, live } = this.#admitted;
    const intake = this.#intake;
    while (!intake.backlog.samples && !intake.stop) await intake.bell.wait();
    if (!intake.backlog.samples) throw this.#dropped ?? noAudioStreamed();
    try {
      await allowance.reserve(id, intake.seconds);
      const subjectIndex = await enterWithSubject(c, { id, fields, retainSeconds: terms.retainSeconds });
      // No other request has this fingerprint, so none is answered with this assessment unless its samples match.
      const fingerprint = idempotencyKey && randomHex(16);
      const audio = { durationSeconds: 0, format: PCM_FORMAT, sha256: '' };
      const facts = { ...factsOf(fields, live.task), audio, fingerprint };
      const stream = { sampleRate, request: await requestDigest(fields, terms) };
      const stored = await chainOf(c.env, id).submit(
        { ...terms, facts, stream, subjectIndex, memoryBytes: workBytes(0, partsOf(live.task)) },
        { submission: payloadOf(new Chunks([pack(live.task)])), audio: wavHeader(sampleRate, 0) },
      );
      if (stored === 'busy') throw noMemory();
      if (stored === 'different' || stored === 'streamed') throw keyUsed();
      assessmentOrRefusal(stored);
    } catch (error) {
      if (error instanceof Problem) allowance.settle();
      throw error;
    }
  }

  /** Hears the audio a step at a time, until it has ended or no one is waiting. */
  async #follow(): Promise<void> {
    const { id, sampleRate, autoEnd, onProgress, allowance, leases, live } = this.#admitted;
    const intake = this.#intake;
    const { backlog } = intake;
    const step = stepSamples(sampleRate);
    while (!this.#dropped) {
      allowance.extend(intake.seconds);
      if (this.#spool.isDue) {
        await this.#spool.write();
        await allowance.reserve(id, intake.seconds).catch((error) => error instanceof Problem && this.drop(error));
      } else if (backlog.samples >= step) {
        // A file that is sent at once has the same steps as live speech. Only an isolate that is behind takes longer ones.
        const behind = Math.min((intake.elapsedSeconds - live.seconds) / STEP_SECONDS, backlog.samples / step);
        const most = Math.min(MOST_STEPS, WRITE_BYTES / 2 / step);
        const samples = backlog.take(step * Math.max(Math.floor(Math.min(behind, most)), 1));
        this.#spool.add(samples);
        const progress = await engine.withKernels((kernels) => live.step(samples, kernels));
        onProgress?.(progress, live.isOver);
        leases.tryToHoldAudio(backlog.bytes);
        if (!leases.tryToHoldEarlyWork(live.earlyWorkBytes, HEAD_START_SHARE)) live.dropHeadStart();
        if (!leases.tryToHoldEarlyWork(live.earlyWorkBytes)) live.dropEarlyWork();
        if (autoEnd && live.isOver) {
          intake.close('ended');
          backlog.clear();
        }
        if (backlog.samples >= step) await sleep(1);
      } else if (intake.stop) return;
      else await intake.bell.wait();
    }
  }

  /** Stores the rest of the audio, with the alignment if little work is left for it. */
  async #handOver(): Promise<void> {
    const { backlog, stop } = this.#intake;
    // As after an upload's body. It is scored even so, or a candidate could hide an attempt by waiting.
    if (!this.#dropped)
      await authenticate(this.#c).catch((error: unknown) => error instanceof Problem && this.drop(error));
    while (backlog.bytes > WRITE_BYTES) {
      this.#spool.add(backlog.take(WRITE_BYTES / 2));
      await this.#spool.write();
    }
    const rest = backlog.take(Infinity);
    this.#spool.add(rest);
    const aligned = this.#dropped ? undefined : await this.#align(rest);
    this.#admitted.allowance.extend(this.#intake.seconds);
    await this.#spool.close({ isCut: stop === 'cut', aligned });
  }

  /** Without the memory for it now, the assessment's object does it in its turn, from the samples. */
  async #align(rest: Int16Array): Promise<StreamEnd['aligned']> {
    const { live, onProgress } = this.#admitted;
    const work = new Admission(workBudget, ownerOf(this.#c.var.caller));
    if (!work.tryToHold(workBytes(live.seconds, partsOf(live.task)))) return undefined;
    try {
      const artifact = await engine.alignLive(live, rest, { pause: () => giveWay(SHARE_LEFT * live.seconds) });
      if (!artifact) return undefined;
      const progress = finalProgress(artifact, live.seconds);
      if (progress) onProgress?.(progress);
      return { seconds: live.seconds, result: pack({ next: 'classify', artifact } satisfies Result) };
    } finally {
      work.release();
    }
  }
}

/**
 * Checks all that can be checked before any audio, or throws a Problem. `c` has been authenticated.
 *
 * @example
 * const session = await openSession(c, { fields: { text }, sampleRate: 16_000, onProgress: send });
 * session.write(bytes);
 * session.end();
 * const assessment = await session.result;
 */
export async function openSession(c: Context<Api>, options: SessionOptions): Promise<Session> {
  const { caller } = c.var;
  const { idempotencyKey } = options;
  const sampleRate = validate('The sample rate', options.sampleRate, sampleRateSchema);
  const granted = await underGrant(options.fields, caller.grant);
  const leases = new StreamLeases(ownerOf(caller));
  try {
    const id = await assessmentId(c.env, caller, idempotencyKey);
    const [earlier, kept] = await Promise.all([
      idempotencyKey && chainOf(c.env, id).replay(),
      readKeptGrant(c, id, granted),
    ]);
    if (earlier === 'gone') assessmentOrRefusal(earlier);
    if (earlier) throw keyUsed();
    const fields = withKeptGrant(granted, kept);
    const terms = termsOf(caller, fields, true);
    const allowance = new Allowance(c.env, caller);
    const task = await admitTask(c, fields, allowance);
    leases.holdOwn(streamBytes(partsOf(task)));
    const live = await engine.follow(task, sampleRate);
    return new LiveSession(c, { ...options, id, fields, terms, allowance, leases, live });
  } catch (error) {
    leases.release();
    throw error;
  }
}
