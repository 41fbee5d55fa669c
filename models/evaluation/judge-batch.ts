// One batch through the engine. It hears once, aligns and classifies once for each prompt, and aggregates for each request.

import type { Classification } from '../../engine/artifacts.ts';
import { type Pool, task } from '../../engine/hosts/node-pool.ts';
import type { Engine, JudgedFields } from '../../engine/index.ts';
import { DEFAULT_STRICTNESS } from '../../shared/assessment.ts';
import { Problem } from '../../shared/problem.ts';
import type { Backend, Batch, Outcome } from './batches.ts';

export function reportRefusal(detail: string): undefined {
  console.error(`\nRefused, and counted against us: ${detail}`);
}

function asRefusal(error: unknown): undefined {
  if (error instanceof Problem) return reportRefusal(error.message);
  throw error;
}

async function judgeBatch(engine: Engine, { audio, requests }: Batch): Promise<Outcome[]> {
  const samples = audio instanceof Int16Array ? audio : (await engine.decode(audio).catch(asRefusal))?.samples;
  if (!samples) return requests.map(() => undefined);
  const acoustics = await engine.hear(samples);
  const classify = async (fields: JudgedFields): Promise<Classification> =>
    engine.classify(await engine.align(await engine.readTask(fields), acoustics));

  const byPrompt = new Map<string, Classification | undefined>();
  const outcomes: Outcome[] = [];
  for (const { strictness = DEFAULT_STRICTNESS, ...fields } of requests) {
    const key = JSON.stringify(fields);
    if (!byPrompt.has(key)) byPrompt.set(key, await classify(fields).catch(asRefusal));
    const classification = byPrompt.get(key);
    outcomes.push(classification && (await engine.aggregate({ ...classification, strictness })));
  }
  return outcomes;
}

const judging = task(import.meta.url, judgeBatch);
export default judging;

export function poolBackend(pool: Pool): Backend {
  return { size: pool.size, judge: (batch) => pool.run(judging, batch) };
}
