// One recording from a request to its assessment: check, decode, hand over, and wait. Nothing is stored before the
// hand-over, so bad input leaves nothing behind.

import type { Context } from 'hono';
import type { Chunks } from '../../engine/audio/chunks.ts';
import { round } from '../../engine/numbers.ts';
import { type Assessment, DEFAULT_ACCENT, DEFAULT_STRICTNESS } from '../../shared/assessment.ts';
import { digest, hex } from '../../shared/digest.ts';
import { MAX_KEY_CHARACTERS, SAMPLE_RATE } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import type { Fields } from '../../shared/requests.ts';
import { sleep } from '../../shared/sleep.ts';
import { requireModel } from '../../shared/validate.ts';
import type { Api } from '../api/context.ts';
import type { Earlier } from '../chain/index.ts';
import { assessmentId, chainOf, notFound, readerOf, subjectOf } from '../chain/objects.ts';
import { engine } from '../engine.ts';
import { Admission } from '../isolate/admission.ts';
import { bodyBudget, workBudget, workBytes } from '../isolate/budget.ts';
import { giveWay } from '../isolate/turns.ts';
import type { Hold } from './body.ts';
import { sharingTheThread } from './decoding.ts';
import type { Form } from './form.ts';
import { requireAllowance, termsOf, underGrant } from './terms.ts';

/** A call to an object that has been reset fails, while its alarm goes on with the work. */
const MOST_FAILED_CALLS = 10;
const LONGEST_POLL_MS = 4000;
/** What a request holds beside its body, such as its prompt's readings. */
const REQUEST_BYTES = 100_000;

async function sha256(file: Chunks): Promise<string> {
  const stream = new crypto.DigestStream('SHA-256');
  const writer = stream.getWriter();
  for (const piece of file.pieces) await writer.write(piece);
  await writer.close();
  return hex(await stream.digest);
}

function idempotencyKey(c: Context<Api>): string | undefined {
  const key = c.req.header('Idempotency-Key') || undefined;
  if (key && key.length > MAX_KEY_CHARACTERS)
    throw new Problem('invalid_request', `The Idempotency-Key may have ${MAX_KEY_CHARACTERS} characters.`);
  return key;
}

/** The order of the fields and of their keys does not count. */
function fingerprintOf(audioHash: string, fields: Fields): Promise<string> {
  const sorted = (_: string, value: unknown): unknown =>
    value && typeof value === 'object'
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return digest(audioHash, JSON.stringify(fields, sorted));
}

function accepted(earlier: Earlier): Assessment {
  if (earlier === 'gone')
    throw new Problem('gone', 'This assessment was erased or has expired. It was not made or billed again.');
  if (earlier === 'different')
    throw new Problem('idempotency_mismatch', 'This Idempotency-Key was used for a request with other content.');
  return earlier;
}

async function handOver(c: Context<Api>, form: Form, awaited: boolean, work: Admission): Promise<Assessment> {
  const [{ env }, { caller }, { audio }, key] = [c, c.var, form, idempotencyKey(c)];
  const fields = await underGrant(form.fields, caller.grant);
  const [id, audioHash] = [await assessmentId(env, caller, key), await sha256(audio)];
  const fingerprint = key && (await fingerprintOf(audioHash, fields));
  // A retry gets its result whatever has changed since: the model, the cap, or the token's attempts.
  const earlier = key && (await chainOf(env, id).recall(fingerprint));
  if (earlier) {
    c.header('Idempotent-Replayed', 'true');
    return accepted(earlier);
  }

  const terms = termsOf(caller, fields, awaited);
  requireAllowance(caller);
  requireModel(fields.model, await engine.modelName());
  const { text, subject, reference, metadata } = fields;
  const { accent = DEFAULT_ACCENT, strictness = DEFAULT_STRICTNESS } = fields;
  const prompt = await engine.readPrompt(fields);
  const { samples, format } = await engine.decode(audio, {
    ...sharingTheThread,
    admit: (seconds) => work.hold(workBytes(seconds, '')),
  });
  if (!terms.retainAudioSeconds) audio.discard();
  await giveWay(samples.length / SAMPLE_RATE);
  const entry =
    subject &&
    (await (
      await subjectOf(env, caller.tenant, subject)
    ).enter(id, terms.retainSeconds, c.var.startedAt, caller.grant));
  if (entry === 'erased')
    throw new Problem('gone', 'This subject was erased during the upload, so nothing was stored.');
  if (entry === 'no_attempts') throw new Problem('attempts_used', 'This token has no attempts left.');

  const described = { durationSeconds: round(samples.length / SAMPLE_RATE, 3), format, sha256: audioHash };
  const facts = { text, accent, strictness, subject, reference, metadata, audio: described, fingerprint };
  const submission = { prompt, samples, accent, strictness, practice: fields.practice?.firstLanguage };
  return accepted(
    await chainOf(env, id).submit(
      { ...terms, facts },
      submission,
      terms.retainAudioSeconds ? audio.stream() : undefined,
    ),
  );
}

/** The body and the samples are let go as soon as this returns. */
async function submit(c: Context<Api>, read: (hold: Hold) => Promise<Form>, awaited: boolean): Promise<Assessment> {
  const [body, work] = [new Admission(bodyBudget), new Admission(workBudget)];
  try {
    return await handOver(c, await read(async (bytes) => body.hold(REQUEST_BYTES + bytes)), awaited, work);
  } finally {
    body.release();
    work.release();
  }
}

async function finished(c: Context<Api>, id: string, stages: object): Promise<Assessment> {
  for (let waitMs = 20, failures = 0; ; waitMs = Math.min(waitMs * 1.5, LONGEST_POLL_MS)) {
    const answer = await chainOf(c.env, id)
      .advance(readerOf(c.var.caller))
      .catch((error: unknown) => {
        if (++failures === MOST_FAILED_CALLS) throw error;
      });
    if (answer === null) throw notFound();
    if (answer && answer.assessment.status !== 'processing') {
      Object.assign(stages, answer.timings);
      return answer.assessment;
    }
    await sleep(waitMs * (0.5 + Math.random() / 2));
  }
}

/** With `awaited` it has ended; without, it is stored and will. */
export async function assess(
  c: Context<Api>,
  read: (hold: Hold) => Promise<Form>,
  awaited: boolean,
): Promise<Assessment> {
  const stored = await submit(c, read, awaited);
  const stages = { upload: Date.now() - c.var.startedAt };
  const logged = { assessment: stored.id, audioSeconds: stored.audio.durationSeconds, stages };
  c.set('logged', logged);
  const assessment = awaited && stored.status === 'processing' ? await finished(c, stored.id, stages) : stored;
  c.set('logged', { ...logged, outcome: assessment.status, model: assessment.model });
  c.header(
    'Server-Timing',
    Object.entries(stages)
      .map(([name, ms]) => `${name};dur=${ms}`)
      .join(', '),
  );
  return assessment;
}
