// The steps of a new assessment that an upload and a stream share.

import type { Context } from 'hono';
import { partsOf, type Task } from '../../engine/artifacts.ts';
import type { Assessment } from '../../shared/assessment.ts';
import type { Fields } from '../../shared/requests.ts';
import { sleep } from '../../shared/sleep.ts';
import { requireModel } from '../../shared/validate.ts';
import { type Api, ownerOf } from '../api/context.ts';
import { chainOf, notFound, readerOf } from '../chain/objects.ts';
import type { Facts } from '../chain/state.ts';
import { engine } from '../engine.ts';
import type { Allowance } from './allowance.ts';
import { inPromptTurn, textsOf } from './prompt.ts';

/** A call to an object that has been reset fails, while its alarm goes on with the work. */
const MOST_FAILED_CALLS = 10;
const LONGEST_POLL_MS = 4000;

/** Reads the prompt, unless the caller has no allowance left or asks for another model. */
export async function admitTask(c: Context<Api>, fields: Fields, allowance: Allowance): Promise<Task> {
  await allowance.requireAssessmentLeft();
  requireModel(fields.model, await engine.modelName());
  allowance.countText(textsOf(fields));
  const task = await inPromptTurn(ownerOf(c.var.caller), textsOf(fields), (options) =>
    engine.readTask(fields, options),
  );
  allowance.countReadings(partsOf(task));
  return task;
}

export function factsOf(fields: Fields, { accent, strictness }: Task): Omit<Facts, 'audio'> {
  const { text = '', choices, timedSeconds, subject, reference, metadata } = fields;
  return { text, accent, strictness, choices, timedSeconds, subject, reference, metadata };
}

/** Adds the stages' milliseconds to `timings`. */
export async function waitForResult(c: Context<Api>, id: string, timings: object): Promise<Assessment> {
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
