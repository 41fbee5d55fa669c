// One recording from a request to its assessment: check, decode, hand over to its object, and wait. Nothing is stored
// before the hand-over, so bad input leaves nothing behind.

import type { Context } from 'hono';
import { partsOf, type Submission } from '../../engine/artifacts.ts';
import { Chunks } from '../../engine/audio/chunks.ts';
import { round } from '../../engine/numbers.ts';
import { pack } from '../../engine/packing.ts';
import type { Assessment } from '../../shared/assessment.ts';
import { hex } from '../../shared/digest.ts';
import { SAMPLE_RATE } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import type { Fields } from '../../shared/requests.ts';
import { sleep } from '../../shared/sleep.ts';
import { requireModel } from '../../shared/validate.ts';
import { authenticate } from '../api/authenticate.ts';
import { type Api, ownerOf } from '../api/context.ts';
import { payloadOf } from '../chain/hand-over.ts';
import { assessmentId, chainOf, notFound, readerOf } from '../chain/objects.ts';
import { engine } from '../engine.ts';
import { Admission, noMemory } from '../isolate/admission.ts';
import { bodyBudget, workBudget, workBytes } from '../isolate/memory.ts';
import { giveWay, giveWayToQuietTenants, holdBackLongWork } from '../isolate/turns.ts';
import { Allowance } from './allowance.ts';
import { sharingTheThread } from './decoding.ts';
import type { Form } from './form.ts';
import { assessmentOrRefusal, fingerprintOf, idempotencyKeyOf } from './idempotency.ts';
import { inPromptTurn, textsOf } from './prompt.ts';
import { enterWithSubject, readKeptGrant, withKeptGrant } from './subject.ts';
import { termsOf, underGrant } from './terms.ts';

/** A call to an object that has been reset fails, while its alarm goes on with the work. */
const MOST_FAILED_CALLS = 10;
const LONGEST_POLL_MS = 4000;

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

async function sha256(file: Chunks): Promise<string> {
  const stream = new crypto.DigestStream('SHA-256');
  const writer = stream.getWriter();
  for (const piece of file.pieces) await writer.write(piece);
  await writer.close();
  return hex(await stream.digest);
}

/** The costly part of an upload. It returns the submission packed, so that the samples themselves can be freed. */
async function prepare(audio: Chunks, fields: Fields, { allowance, work }: Upload) {
  allowance.countText(textsOf(fields));
  const task = await inPromptTurn(work.lease.owner, textsOf(fields), (options) => engine.readTask(fields, options));
  const { accent, strictness } = task;
  const parts = partsOf(task);
  allowance.countReadings(parts);
  await giveWayToQuietTenants(work.lease.owner.tenant);
  const { samples, format } = await engine.decode(audio, sharingTheThread(work, allowance));
  const durationSeconds = round(samples.length / SAMPLE_RATE, 3);
  await giveWay(durationSeconds);
  const submission: Submission = { ...task, samples };
  const packed = new Chunks([pack(submission)]);
  return { packed, accent, strictness, format, durationSeconds, memoryBytes: workBytes(durationSeconds, parts) };
}

async function handOver(c: Context<Api>, { audio, fields: sent }: Form, upload: Upload): Promise<Assessment> {
  const { caller } = c.var;
  const key = idempotencyKeyOf(c.req.raw);
  const granted = await underGrant(sent, caller.grant);
  const id = await assessmentId(c.env, caller, key);
  const audioHash = await sha256(audio);
  const fingerprint = key && (await fingerprintOf(audioHash, granted));
  const [replay, kept] = await Promise.all([
    key && chainOf(c.env, id).replay(fingerprint),
    readKeptGrant(c, id, granted),
  ]);
  // A retry gets its result whatever has changed since: the model, the cap, or the token's attempts.
  if (replay) {
    c.header('Idempotent-Replayed', 'true');
    return assessmentOrRefusal(replay);
  }

  const fields = withKeptGrant(granted, kept);
  const terms = termsOf(caller, fields, upload.awaited);
  await upload.allowance.requireAssessmentLeft();
  requireModel(fields.model, await engine.modelName());

  const { packed, accent, strictness, memoryBytes, ...recording } = await prepare(audio, fields, upload);
  if (!terms.retainAudioSeconds) audio.discard();
  await upload.allowance.reserve(id, recording.durationSeconds);
  const { text = '', choices, timedSeconds, subject, reference, metadata } = fields;
  const subjectIndex = await enterWithSubject(c, { id, fields, retainSeconds: terms.retainSeconds });

  const described = { ...recording, sha256: audioHash };
  const facts = {
    text,
    accent,
    strictness,
    choices,
    timedSeconds,
    subject,
    reference,
    metadata,
    audio: described,
    fingerprint,
  };
  const stored = await chainOf(c.env, id).submit(
    { ...terms, facts, memoryBytes, subjectIndex },
    { submission: payloadOf(packed), audio: terms.retainAudioSeconds ? payloadOf(audio) : undefined },
  );
  if (stored === 'busy') throw noMemory();
  return assessmentOrRefusal(stored);
}

/** The body and the samples are freed as soon as this returns. */
async function submit(c: Context<Api>, { read, awaited }: AssessOptions): Promise<[Assessment, Allowance]> {
  const body = new Admission(bodyBudget, ownerOf(c.var.caller));
  const work = new Admission(workBudget, ownerOf(c.var.caller));
  let allowance: Allowance | undefined;
  try {
    const form = await read(body);
    holdBackLongWork();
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

/** Adds the stages' milliseconds to `timings`. */
async function waitForResult(c: Context<Api>, id: string, timings: object): Promise<Assessment> {
  for (let waitMs = 20, failures = 0; ; waitMs = Math.min(waitMs * 1.5, LONGEST_POLL_MS)) {
    const answer = await chainOf(c.env, id)
      .advance(readerOf(c.var.caller))
      .catch((error: unknown) => {
        if (++failures === MOST_FAILED_CALLS) throw error;
      });
    if (answer === null) throw notFound();
    if (answer && answer.assessment.status !== 'processing') {
      Object.assign(timings, answer.timings);
      return answer.assessment;
    }
    await sleep(waitMs * (0.5 + Math.random() / 2));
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
