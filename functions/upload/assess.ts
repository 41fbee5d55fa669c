// One recording from a request to its assessment: check, decode, hand over to its object, and wait. Nothing is stored
// before the hand-over, so bad input leaves nothing behind.

import type { Context } from 'hono';
import { partsOf, type Submission } from '../../engine/artifacts.ts';
import { Chunks } from '../../engine/audio/chunks.ts';
import { round } from '../../engine/numbers.ts';
import { pack } from '../../engine/packing.ts';
import type { Assessment } from '../../shared/assessment.ts';
import { ONE_CALL_KEY_PREFIX, SAMPLE_RATE } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import { authenticate } from '../api/authenticate.ts';
import { type Api, ownerOf } from '../api/context.ts';
import { payloadOf } from '../chain/hand-over.ts';
import type { EndedStream, Replay } from '../chain/index.ts';
import { assessmentId, chainOf } from '../chain/objects.ts';
import { engine } from '../engine.ts';
import { Admission, noMemory } from '../isolate/admission.ts';
import { free } from '../isolate/free.ts';
import { bodyBudget, workBudget, workBytes } from '../isolate/memory.ts';
import { giveWay, giveWayToQuietTenants, holdBackLongWork, letLongWorkGoOn } from '../isolate/turns.ts';
import { sha256 } from '../sha256.ts';
import { Allowance } from './allowance.ts';
import { sharingTheThread } from './decoding.ts';
import type { Form } from './form.ts';
import { assessmentOrRefusal, fingerprintOf, idempotencyKeyOf } from './idempotency.ts';
import { endedStream, requestDigest, requireContinuation, streamUnfinished } from './replacement.ts';
import { admitTask, factsOf, waitForResult } from './request.ts';
import { enterWithSubject, readKeptGrant, withKeptGrant } from './subject.ts';
import { termsOf, underGrant } from './terms.ts';

export interface AssessOptions {
  read: (admission: Admission) => Promise<Form>;
  /** Whether the caller waits for the result. */
  awaited: boolean;
}

interface Upload {
  awaited: boolean;
  allowance: Allowance;
  /** On the work budget, for the decoded samples. */
  work: Admission;
}

interface Preparation extends Upload {
  keepsAudio: boolean;
  /** The stream that it is to replace. */
  cut?: EndedStream;
}

/** The costly part of an upload. It returns the submission packed, so that the samples themselves can be freed. */
async function prepare(c: Context<Api>, { audio, fields }: Form, { allowance, work, keepsAudio, cut }: Preparation) {
  const task = await admitTask(c, fields, allowance);
  await giveWayToQuietTenants(work.lease.owner.tenant);
  const { samples, format } = await engine.decode(audio, sharingTheThread(work, allowance));
  // Before the samples are packed, so that the recording is never in memory three times.
  if (!keepsAudio) audio.discard();
  const durationSeconds = round(samples.length / SAMPLE_RATE, 3);
  const memoryBytes = workBytes(durationSeconds, partsOf(task));
  letLongWorkGoOn(c);
  await giveWay(durationSeconds);
  const submission: Submission = { ...task, samples };
  if (cut) {
    allowance.countRefusable(durationSeconds);
    await work.hold(memoryBytes);
    await requireContinuation(c, cut, submission);
  }
  const packed = new Chunks([pack(submission)]);
  free(samples);
  return { packed, asked: factsOf(fields, task), format, durationSeconds, memoryBytes };
}

function replayed(c: Context<Api>, replay: Replay): Assessment {
  c.header('Idempotent-Replayed', 'true');
  return assessmentOrRefusal(replay);
}

async function handOver(c: Context<Api>, { audio, fields: sent }: Form, upload: Upload): Promise<Assessment> {
  const { caller } = c.var;
  const key = idempotencyKeyOf(c.req.raw);
  const granted = await underGrant(sent, caller.grant);
  const id = await assessmentId(c.env, caller, key);
  const audioHash = await sha256(audio.pieces);
  const fingerprint = key && (await fingerprintOf(audioHash, granted));
  const [replay, kept] = await Promise.all([
    key && chainOf(c.env, id).replay(fingerprint),
    readKeptGrant(c, id, granted),
  ]);
  // A retry gets its result whatever has changed since: the model, the cap, or the token's attempts.
  if (replay && replay !== 'streamed') return replayed(c, replay);

  const fields = withKeptGrant(granted, kept);
  const terms = termsOf(caller, fields, upload.awaited);
  const stream = replay ? await endedStream(c, id, await requestDigest(fields, terms)) : undefined;
  if (stream?.assessment.audio.sha256 === audioHash) return replayed(c, stream.assessment);
  // It may have been replaced meanwhile, by an earlier try of this request.
  if (replay && !stream?.beginning) return replayed(c, (await chainOf(c.env, id).replay(fingerprint)) ?? 'gone');

  const keepsAudio = terms.retainAudioSeconds > 0;
  const preparation = { ...upload, keepsAudio, cut: stream };
  const { packed, asked, memoryBytes, ...recording } = await prepare(c, { audio, fields }, preparation);
  const { durationSeconds } = recording;
  await upload.allowance.reserve(id, durationSeconds);
  const subjectIndex = await enterWithSubject(c, { id, fields, retainSeconds: terms.retainSeconds });

  const isKeyOfOneCall = key?.startsWith(ONE_CALL_KEY_PREFIX);
  const facts = { ...asked, audio: { ...recording, sha256: audioHash }, fingerprint, isKeyOfOneCall };
  const stored = await chainOf(c.env, id).submit(
    { ...terms, facts, memoryBytes, subjectIndex, replacesCut: Boolean(stream) },
    {
      submission: payloadOf(packed, durationSeconds),
      audio: keepsAudio ? payloadOf(audio, durationSeconds) : undefined,
    },
  );
  if (stored === 'busy') throw noMemory();
  if (stored === 'streamed') throw streamUnfinished();
  return assessmentOrRefusal(stored);
}

/** The body and the samples are freed as soon as this returns. */
async function submit(c: Context<Api>, { read, awaited }: AssessOptions): Promise<[Assessment, Allowance]> {
  const body = new Admission(bodyBudget, ownerOf(c.var.caller));
  const work = new Admission(workBudget, ownerOf(c.var.caller));
  let allowance: Allowance | undefined;
  try {
    const form = await read(body);
    holdBackLongWork(c);
    await authenticate(c);
    allowance = new Allowance(c.env, c.var.caller);
    const stored = await handOver(c, form, { awaited, allowance, work });
    allowance.settle(stored);
    return [stored, allowance];
  } catch (error) {
    // After any other failure the assessment may have been stored all the same.
    if (error instanceof Problem) allowance?.settle();
    throw error;
  } finally {
    body.release();
    work.release();
  }
}

/** If it is `awaited`, the assessment has ended. Otherwise it is stored, and its object's alarm will finish it. */
export async function assess(c: Context<Api>, options: AssessOptions): Promise<Assessment> {
  const [stored, allowance] = await submit(c, options);
  const stages = { upload: Date.now() - c.var.startedAt };
  const logged = { assessment: stored.id, audioSeconds: stored.audio.durationSeconds, stages };
  c.set('logged', logged);
  const mustWait = options.awaited && stored.status === 'processing';
  const assessment = mustWait ? await waitForResult(c, stored.id, stages) : stored;
  allowance.settle(assessment);
  c.set('logged', { ...logged, outcome: assessment.status, model: assessment.model });
  c.header(
    'Server-Timing',
    Object.entries(stages)
      .map(([name, ms]) => `${name};dur=${ms}`)
      .join(', '),
  );
  return assessment;
}
