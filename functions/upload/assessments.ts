import { type Context, Hono } from 'hono';
import type { Submission } from '../../shared/artifacts.ts';
import type { Assessment } from '../../shared/assessment.ts';
import { bodyBudget, workBudget, workBytes } from '../../shared/budget.ts';
import { SAMPLE_RATE } from '../../shared/limits.ts';
import { hex } from '../../shared/models.ts';
import { round } from '../../shared/numbers.ts';
import { Problem } from '../../shared/problem.ts';
import { readPrompt } from '../../shared/prompt/prompt.ts';
import { sleep } from '../../shared/sleep.ts';
import type { AssessmentChain } from '../chain/index.ts';
import { Admission } from './admission.ts';
import type { Api } from './authenticate.ts';
import type { Chunks } from './chunks.ts';
import decoder from './ffmpeg/decoder.wasm';
import { readAssessmentForm } from './form.ts';
import { promptModels } from './prompts.ts';
import { decodeRecording } from './recording.ts';

/** A call to an object that has been reset fails, while its alarm goes on with the work. */
const MOST_FAILED_CALLS = 10;

/** The object's methods as they are declared: RPC's own types widen tuples to arrays. */
type Chain = {
  [Name in 'submit' | 'read' | 'advance' | 'erase']: (
    ...inputs: Parameters<AssessmentChain[Name]>
  ) => Promise<Awaited<ReturnType<AssessmentChain[Name]>>>;
};

function notFound(): Problem {
  return new Problem('not_found', 'There is no such assessment. It may have expired or been deleted.');
}

function chainOf(c: Context<Api>, id: string): Chain {
  try {
    return c.env.ASSESSMENTS.get(c.env.ASSESSMENTS.idFromString(id)) as unknown as Chain;
  } catch {
    throw notFound();
  }
}

async function sha256(file: Chunks): Promise<string> {
  const stream = new crypto.DigestStream('SHA-256');
  const writer = stream.getWriter();
  for (const piece of file.pieces) await writer.write(piece);
  await writer.close();
  return hex(await stream.digest);
}

/** Checks and decodes everything. The body is let go as soon as this returns. */
async function prepare(c: Context<Api>, work: Admission): Promise<[facts: Parameters<Chain['submit']>[1], Submission]> {
  const body = new Admission(bodyBudget);
  try {
    const { audio, text, pronunciations } = await readAssessmentForm(c.req.raw, (bytes) => body.hold(bytes));
    const prompt = await readPrompt(text, pronunciations, await promptModels(c.env.ASSETS));
    const { samples, format } = await decodeRecording(decoder, audio, (seconds) => work.hold(workBytes(seconds, '')));
    const facts = { durationSeconds: round(samples.length / SAMPLE_RATE, 3), format, sha256: await sha256(audio) };
    return [
      { text, audio: facts },
      { prompt, samples },
    ];
  } finally {
    body.release();
  }
}

/** Hands a recording to a new object, which is made near the caller. Nothing is stored before that. */
async function submit(c: Context<Api>): Promise<Assessment> {
  const work = new Admission(workBudget);
  try {
    const prepared = await prepare(c, work);
    return await chainOf(c, c.env.ASSESSMENTS.newUniqueId().toString()).submit(c.var.tenant, ...prepared);
  } finally {
    work.release();
  }
}

async function finished(c: Context<Api>, id: string): Promise<Assessment> {
  for (let waitMs = 20, failures = 0; ; waitMs = Math.min(waitMs * 1.5, 1000)) {
    const assessment = await chainOf(c, id)
      .advance(c.var.tenant)
      .catch((error: unknown) => {
        if (++failures === MOST_FAILED_CALLS) throw error;
      });
    if (assessment === null) throw notFound();
    if (assessment && assessment.status !== 'processing') return assessment;
    await sleep(waitMs);
  }
}

export const assessments = new Hono<Api>()
  .post('/', async (c) => {
    const accepted = await submit(c);
    c.header('Location', `/v1/assessments/${accepted.id}`);
    if (/\brespond-async\b/i.test(c.req.header('Prefer') ?? ''))
      return c.json(accepted, 202, { 'Preference-Applied': 'respond-async' });
    return c.json(await finished(c, accepted.id));
  })
  .get('/:id', async (c) => {
    const assessment = await chainOf(c, c.req.param('id')).read(c.var.tenant);
    if (!assessment) throw notFound();
    return c.json(assessment);
  })
  .delete('/:id', async (c) => {
    if (!(await chainOf(c, c.req.param('id')).erase(c.var.tenant))) throw notFound();
    return c.body(null, 204);
  });
