import { type Context, Hono } from 'hono';
import type { Assessment } from '../../shared/assessment.ts';
import { MIB, SAMPLE_RATE } from '../../shared/limits.ts';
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

/** Checks and decodes everything before anything is stored, then hands it to a new object near the caller. */
async function submit(c: Context<Api>): Promise<Assessment> {
  const admission = new Admission();
  try {
    const { audio, text, pronunciations } = await readAssessmentForm(c.req.raw, (bytes) => admission.hold(bytes));
    const prompt = await readPrompt(text, pronunciations, await promptModels(c.env.ASSETS));
    // The samples are copied on their way into storage.
    const { samples, format } = await decodeRecording(decoder, audio, (seconds) =>
      admission.hold(MIB + audio.size + 8 * SAMPLE_RATE * seconds),
    );
    const facts = { durationSeconds: round(samples.length / SAMPLE_RATE, 3), format, sha256: await sha256(audio) };
    const chain = chainOf(c, c.env.ASSESSMENTS.newUniqueId().toString());
    return await chain.submit(c.var.tenant, { text, audio: facts }, { prompt, samples });
  } finally {
    admission.release();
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
