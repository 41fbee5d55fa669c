import { runDurableObjectAlarm, runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { afterEach, expect, test, vi } from 'vitest';
import { Store } from '../../../functions/chain/store.ts';
import { promptModels } from '../../../functions/upload/prompts.ts';
import { workBudget } from '../../../shared/budget.ts';
import { readPrompt } from '../../../shared/prompt/prompt.ts';
import { silence } from '../../support/sound.ts';
import { assess, BOAT, call, file, json, samplesOf } from '../../support/worker.ts';

const STAGES = ['Align', 'Classify', 'Aggregate'];
const speech = await samplesOf('docs/samples/rittle.wav');
const prompt = await readPrompt(BOAT, [], await promptModels(env.ASSETS));
const undisturbed = await assess(speech, BOAT);

afterEach(() => vi.useRealTimers());

/** A new assessment whose stages each go through `around(name, run, storage)`. */
async function submit(around = (_, run) => run(), samples = speech) {
  const chain = env.ASSESSMENTS.get(env.ASSESSMENTS.newUniqueId());
  const calls = [];
  await runInDurableObject(chain, (object, { storage }) => {
    const real = object.stages;
    const stage = (name) => ({
      run(input) {
        calls.push(name);
        return around(name, () => real[name].run(input), storage, object);
      },
    });
    object.stages = Object.fromEntries(STAGES.map((name) => [name, stage(name)]));
    return object.submit('default', { text: BOAT, audio: undisturbed.audio }, { prompt, samples });
  });
  return { chain, calls };
}

/** With no caller: the alarm alone drives it. */
async function ended(chain) {
  await expect.poll(async () => (await chain.read('default'))?.status, { timeout: 60_000 }).not.toBe('processing');
  return chain.read('default');
}

const stored = (chain) =>
  runInDurableObject(chain, async (_, { storage }) => ({
    keys: [...storage.kv.list()].map(([key]) => key),
    alarm: await storage.getAlarm(),
  }));

test.each(STAGES)('after %s fails, the chain goes on from the last stored stage', async (failing) => {
  let failures = 0;
  const { chain, calls } = await submit((name, run) =>
    name === failing && failures++ < 2 ? Promise.reject(new Error('lost')) : run(),
  );
  expect((await ended(chain)).words).toEqual(undisturbed.words);
  expect(calls).toEqual(STAGES.flatMap((name) => Array(name === failing ? 3 : 1).fill(name)));
});

test('a stage that always fails runs alone five times, then ends unbilled and without its audio', async () => {
  const alone = [];
  const { chain } = await submit(() => {
    const lease = workBudget.take(1, 1000);
    if (lease) workBudget.release(lease);
    alone.push(!lease);
    throw new Error('poison');
  });
  expect(await ended(chain)).toMatchObject({ status: 'failed', scores: null, usage: { billableSeconds: 0 } });
  expect(alone).toEqual([false, true, true, true, true, true]);
  expect((await stored(chain)).keys).toEqual(['state']);
});

test.each([
  ['scored', speech],
  ['unscorable', silence(1)],
])('once %s, only the result is kept, with an alarm for its expiry', async (status, samples) => {
  const { chain } = await submit(undefined, samples);
  const assessment = await ended(chain);
  expect(assessment.status).toBe(status);
  expect(await stored(chain)).toEqual({ keys: ['judgement/0', 'state'], alarm: Date.parse(assessment.expiresAt) });

  vi.setSystemTime(Date.parse(assessment.expiresAt) + 1);
  expect(await chain.read('default')).toBeNull();
  await runDurableObjectAlarm(chain);
  expect(await stored(chain)).toEqual({ keys: [], alarm: null });
});

test('waiting for room is no attempt', async () => {
  const lease = workBudget.take(workBudget.capacity, 60_000);
  const { chain, calls } = await submit();
  for (let ask = 0; ask < 10; ask++) expect((await chain.advance('default')).status).toBe('processing');
  expect(calls).toEqual([]);
  workBudget.release(lease);
  expect((await ended(chain)).words).toEqual(undisturbed.words);
});

test('callers share one run', async () => {
  const { chain, calls } = await submit();
  await Promise.all([chain.advance('default'), chain.advance('default'), chain.advance('default')]);
  expect(calls).toEqual(STAGES);
});

test.each(STAGES)('erased during %s, it stays erased', async (during) => {
  const { chain } = await submit(async (name, run, _, object) => {
    const result = await run();
    if (name === during) await object.erase('default');
    return result;
  });
  expect(await chain.advance('default')).toBeNull();
  expect(await stored(chain)).toEqual({ keys: [], alarm: null });
});

test('what another model made is made again', async () => {
  let first = true;
  const { chain, calls } = await submit(async (_, run) => {
    const result = { ...(await run()), ...(first && { model: 'earlier' }) };
    first = false;
    return result;
  });
  expect((await ended(chain)).model).toBe(undisturbed.model);
  expect(calls).toEqual(['Align', ...STAGES]);
});

test('another tenant can neither read nor erase it, and an unknown id stores nothing', async () => {
  const chain = env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(undisturbed.id));
  expect([await chain.read('other'), await chain.erase('other')]).toEqual([null, false]);
  expect((await chain.read('default')).id).toBe(undisturbed.id);

  const unknown = env.ASSESSMENTS.newUniqueId();
  expect((await call(`/v1/assessments/${unknown}`)).status).toBe(404);
  expect(await stored(env.ASSESSMENTS.get(unknown))).toEqual({ keys: [], alarm: null });
});

test('five minutes of audio are stored in rows under 2 MB', async () => {
  const samples = silence(300).map((_, i) => i);
  await runInDurableObject(env.ASSESSMENTS.get(env.ASSESSMENTS.newUniqueId()), (_, { storage }) => {
    const store = new Store(storage);
    store.write('submission', { prompt, samples });
    expect(Math.max(...[...storage.kv.list()].map(([, row]) => row.buffer.byteLength))).toBeLessThan(2e6);
    const read = store.read('submission');
    expect([read.prompt, read.samples.length, read.samples.every((value, i) => value === samples[i])]).toEqual([
      prompt,
      samples.length,
      true,
    ]);
  });
});

test('an assessment stored in format 1 opens whole', async () => {
  const { state, assessment } = await json('test/fixtures/format-1/rows.json');
  const judgement = await file('test/fixtures/format-1/judgement.msgpack');
  const id = env.ASSESSMENTS.newUniqueId();
  await runInDurableObject(env.ASSESSMENTS.get(id), (_, { storage }) => {
    storage.kv.put('state', state);
    storage.kv.put('judgement/0', judgement);
  });
  vi.setSystemTime(state.createdAt);
  expect(await (await call(`/v1/assessments/${id}`)).json()).toEqual({ ...assessment, id: id.toString() });
});
