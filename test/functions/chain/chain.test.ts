import { evictDurableObject, runDurableObjectAlarm, runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { afterEach, expect, test, vi } from 'vitest';
import { pack } from '../../../engine/packing.ts';
import { Store } from '../../../functions/chain/store.ts';
import { engine } from '../../../functions/engine.ts';
import { workBudget } from '../../../functions/isolate/memory.ts';
import { silence } from '../../support/sound.ts';
import { BOAT, billsOf, call, file, json, later, occupy, post, samplesOf, storedIn } from '../../support/worker.ts';

const STAGES = ['Align', 'Classify', 'Aggregate'];
const OWNER = { tenant: 'default' };
const TERMS = {
  ...OWNER,
  retainSeconds: 86_400,
  retainAudioSeconds: 0,
  memoryBytes: 2e6,
  awaited: false,
  webhook: false,
};
const speech = await samplesOf('docs/samples/rittle.wav');
const prompt = await engine.readPrompt({ text: BOAT });
const undisturbed = await (await post({ audio: speech, text: BOAT, strictness: 'lenient' })).json();

afterEach(() => vi.useRealTimers());

/** A new assessment whose stages each go through `around(name, run, storage)`. */
async function submit(
  around = (_, run) => run(),
  samples = speech,
  terms = {},
  chain = env.ASSESSMENTS.get(env.ASSESSMENTS.newUniqueId()),
) {
  const calls = [];
  await runInDurableObject(chain, (object, { storage }) => {
    const real = object.entrypoints;
    const stage = (name) => ({
      run(input) {
        calls.push(name);
        return around(name, () => real[name].run(input), storage, object);
      },
    });
    object.entrypoints = { Accounts: real.Accounts, ...Object.fromEntries(STAGES.map((name) => [name, stage(name)])) };
    return object.submit(
      { ...TERMS, facts: { text: BOAT, audio: undisturbed.audio }, ...terms },
      { submission: pack({ prompt, samples }) },
    );
  });
  return { chain, calls };
}

/** With no caller: the alarm alone drives it. */
async function ended(chain) {
  await expect.poll(async () => (await chain.read(OWNER))?.status, { timeout: 60_000 }).not.toBe('processing');
  return chain.read(OWNER);
}

const stored = (chain) => storedIn(chain.id.toString());
const billed = async (chain) =>
  (await billsOf('default')).flatMap(([id, seconds]) => (id === chain.id.toString() ? [seconds] : []));

test.each(STAGES)('after %s fails, the chain goes on from the last stored stage', async (failing) => {
  let failures = 0;
  const { chain, calls } = await submit((name, run) =>
    name === failing && failures++ < 2 ? Promise.reject(new Error('lost')) : run(),
  );
  expect((await ended(chain)).words).toEqual(undisturbed.words);
  expect(calls).toEqual(STAGES.flatMap((name) => Array(name === failing ? 3 : 1).fill(name)));
  await expect.poll(() => billed(chain)).toEqual([5]);
});

test('a stage that always fails runs alone five times, then ends unbilled and without its audio', async () => {
  const alone = [];
  const { chain } = await submit(() => {
    alone.push(!workBudget.hasLeaseUnder(workBudget.limits.capacity));
    throw new Error('poison');
  });
  const neighbour = post({ audio: speech, text: BOAT, strictness: 'lenient' });
  expect((await (await neighbour).json()).words).toEqual(undisturbed.words);
  const afterPause = async () => {
    later(10);
    await runDurableObjectAlarm(chain);
    return chain.read(OWNER);
  };
  await expect.poll(afterPause).toMatchObject({ status: 'failed', scores: null, usage: { billableSeconds: 0 } });
  expect(alone).toEqual([false, true, true, true, true, true]);
  expect(await billed(chain)).toEqual([]);
  expect((await stored(chain)).keys).toEqual(['state']);
});

test.each([
  ['scored', speech],
  ['unscorable', silence(1)],
])('once %s, only the result is kept, with an alarm for its expiry', async (status, samples) => {
  const { chain } = await submit(undefined, samples);
  const assessment = await ended(chain);
  expect(assessment.status).toBe(status);
  await expect
    .poll(() => stored(chain))
    .toEqual({ keys: ['judgement', 'state'], alarm: Date.parse(assessment.expiresAt) });

  vi.setSystemTime(Date.parse(assessment.expiresAt) + 1);
  expect(await chain.read(OWNER)).toBeNull();
  await runDurableObjectAlarm(chain);
  expect(await stored(chain)).toEqual({ keys: [], alarm: null });
});

test("each stage finds the last one's result stored, and only the first and last writes are waited for", async () => {
  const writes = [];
  const found = [];
  const chain = env.ASSESSMENTS.get(env.ASSESSMENTS.newUniqueId());
  await runInDurableObject(chain, (_, { storage }) => {
    for (const [owner, name] of [
      [storage, 'put'],
      [storage, 'setAlarm'],
      [storage.kv, 'put'],
      [storage.kv, 'delete'],
    ]) {
      const write = owner[name].bind(owner);
      owner[name] = (...inputs) => {
        writes.push(inputs[1]?.allowUnconfirmed ? `unconfirmed ${Object.keys(inputs[0])}` : name);
        return write(...inputs);
      };
    }
  });
  const look = (_, run, storage) => {
    const reopened = new Store(storage);
    found.push([reopened.submission().samples.length, reopened.result()?.next]);
    return run();
  };
  await submit(look, speech, {}, chain);
  const { expiresAt } = await ended(chain);
  await expect.poll(async () => (await stored(chain)).alarm).toBe(Date.parse(expiresAt));
  expect(found).toEqual([undefined, 'classify', 'aggregate'].map((next) => [speech.length, next]));
  expect(writes).toEqual([
    'setAlarm',
    'put',
    'unconfirmed result/0',
    'unconfirmed result/0',
    'delete',
    'delete',
    'put',
    'setAlarm',
  ]);

  // It has forgotten that it sent the bill.
  await evictDurableObject(chain);
  await runDurableObjectAlarm(chain);
  expect([await billed(chain), (await stored(chain)).alarm]).toEqual([[5], Date.parse(expiresAt)]);
});

test('waiting for a lease does not count as a run', async () => {
  const release = occupy(workBudget);
  const { chain, calls } = await submit();
  for (let ask = 0; ask < 10; ask++) expect((await chain.advance(OWNER)).assessment.status).toBe('processing');
  expect(calls).toEqual([]);
  release();
  expect((await ended(chain)).words).toEqual(undisturbed.words);
});

test('callers share one run', async () => {
  const { chain, calls } = await submit();
  await Promise.all([chain.advance(OWNER), chain.advance(OWNER), chain.advance(OWNER)]);
  expect(calls).toEqual(STAGES);
});

test.each(STAGES)('erased during %s, it stays erased', async (during) => {
  const { chain } = await submit(async (name, run, _, object) => {
    const result = await run();
    if (name === during) await object.erase(OWNER);
    return result;
  });
  expect(await chain.advance(OWNER)).toBeNull();
  await expect.poll(() => stored(chain)).toEqual({ keys: [], alarm: null });
  expect(await billed(chain)).toEqual([]);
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

test('a pinned model that a deploy took away fails the assessment, unbilled', async () => {
  const { chain, calls } = await submit(undefined, speech, { pinnedModel: 'earlier' });
  expect(await ended(chain)).toMatchObject({
    status: 'failed',
    reason: 'model_unavailable',
    usage: { billableSeconds: 0 },
  });
  expect(calls).toEqual([]);
});

test('erased before it arrives, it is turned away', async () => {
  const chain = env.ASSESSMENTS.get(env.ASSESSMENTS.newUniqueId());
  await chain.eraseWithSubject(OWNER, true);
  expect(
    await chain.submit(
      { ...TERMS, facts: { text: BOAT, audio: undisturbed.audio } },
      { submission: pack({ prompt, samples: speech }) },
    ),
  ).toBe('gone');
  expect((await stored(chain)).keys).toEqual(['state']);
});

test('another tenant can neither read nor erase it, and an unknown id stores nothing', async () => {
  const chain = env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(undisturbed.id));
  expect([await chain.read({ tenant: 'other' }), await chain.erase({ tenant: 'other' })]).toEqual([null, false]);
  expect((await chain.read(OWNER)).id).toBe(undisturbed.id);

  const unknown = env.ASSESSMENTS.newUniqueId();
  expect((await call(`/v1/assessments/${unknown}`)).status).toBe(404);
  expect(await stored(env.ASSESSMENTS.get(unknown))).toEqual({ keys: [], alarm: null });
});

test('five minutes of audio are stored in rows under 2 MB', async () => {
  const samples = silence(300).map((_, i) => i);
  await runInDurableObject(env.ASSESSMENTS.get(env.ASSESSMENTS.newUniqueId()), (_, { storage }) => {
    const store = new Store(storage);
    store.save({ format: 4 }, { submission: pack({ prompt, samples }) });
    const sizes = [...storage.kv.list({ prefix: 'submission/' })].map(([, row]) => row.buffer.byteLength);
    expect([sizes.length, Math.max(...sizes) < 2e6]).toEqual([6, true]);
    const read = store.submission();
    expect([read.prompt, read.samples.length, read.samples.every((value, i) => value === samples[i])]).toEqual([
      prompt,
      samples.length,
      true,
    ]);
  });
});

test("a stream's result that grows out of the shared row, and shrinks back, leaves nothing of the one before", async () => {
  await runInDurableObject(env.ASSESSMENTS.get(env.ASSESSMENTS.newUniqueId()), async (_, { storage }) => {
    const store = new Store(storage);
    store.save({ format: 4, stream: {} });
    for (const [length, rows] of [
      [10, 0],
      [2e6, 3],
      [2e5, 1],
      [20, 0],
    ]) {
      await store.checkpoint({ next: 'classify', artifact: new Int16Array(length) });
      expect([new Store(storage).result().artifact.length, [...storage.kv.list()].length]).toEqual([length, rows + 1]);
    }
  });
});

async function opened(rows, createdAt) {
  const id = env.ASSESSMENTS.newUniqueId();
  await runInDurableObject(env.ASSESSMENTS.get(id), (_, { storage }) => {
    for (const [key, value] of Object.entries(rows)) storage.kv.put(key, value);
  });
  vi.setSystemTime(createdAt);
  return id.toString();
}

test.each([
  [1, 'judgement.msgpack', 'judgement'],
  [2, 'result.msgpack', 'result/0'],
  [3, 'result.msgpack', 'result/0'],
  [4, 'judgement.deflate', 'judgement'],
])('an assessment stored in format %i opens whole, and again', async (format, name, keptAs) => {
  const { state, assessment } = await json(`test/fixtures/format-${format}/rows.json`);
  const bytes = await file(`test/fixtures/format-${format}/${name}`);
  const rows =
    format < 4
      ? { state, [`${name.split('.')[0]}/0`]: bytes }
      : { state: { ...state, artifacts: { judgement: bytes } } };
  const id = await opened(rows, state.createdAt);
  const reading = { wordsCorrect: 10, errors: 2, selfCorrections: 0, wordsCorrectPerMinute: 147, seconds: 4.08 };
  // One of its twelve words was guessed.
  const added = { accent: 'any', strictness: 'lenient', scores: { ...assessment.scores, judged: 92 }, reading };
  for (const _ of [1, 2]) {
    expect(await (await call(`/v1/assessments/${id}`)).json()).toEqual({ ...assessment, ...added, id });
    await evictDurableObject(env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(id)));
  }
  expect((await storedIn(id)).keys).toEqual([keptAs, 'state']);
  await call(`/v1/assessments/${id}`, { method: 'DELETE' });
  expect((await storedIn(id)).keys.filter((key) => key !== 'state')).toEqual([]);
});

test('one that format 3 left after its first stage goes on from there', async () => {
  const { state } = await json('test/fixtures/format-3/rows.json');
  const attempt = { started: true, runsAlone: 0, stage: 'align', memoryBytes: 2e6, awaited: false };
  const task = { prompt, accent: 'any', strictness: 'lenient' };
  const rows = {
    state: { ...state, facts: { ...state.facts, text: BOAT, subject: 'bo' }, attempt, billableSeconds: 0 },
    'submission/0': pack({ prompt, samples: silence(1) }),
    'result/0': pack({ next: 'classify', artifact: await engine.align(task, await engine.hear(speech)) }),
  };
  const id = await opened(rows, state.createdAt);
  const { assessment } = await env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(id)).advance(OWNER);
  expect([assessment.words, (await storedIn(id)).keys]).toEqual([undisturbed.words, ['judgement', 'state']]);
});

test('one that format 2 left half-way is finished, billed and listed', async () => {
  const { state } = await json('test/fixtures/format-2/rows.json');
  const attempt = { started: true, runsAlone: 0, stage: 'align' };
  const halfWay = { ...state, facts: { ...state.facts, text: BOAT }, attempt, billableSeconds: 0 };
  const id = await opened({ state: halfWay, 'submission/0': pack({ prompt, samples: speech }) }, state.createdAt);
  const chain = env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(id));
  expect((await chain.advance(OWNER)).assessment.words).toEqual(undisturbed.words);
  await expect.poll(() => billed(chain)).toEqual([5]);
  expect((await (await call('/v1/assessments?subject=ann')).json()).assessments).toMatchObject([{ id }]);
});

test('a bill that format 2 had not yet entered is entered', async () => {
  const { state } = await json('test/fixtures/format-2/rows.json');
  const id = await opened(
    { state: { ...state, facts: null, goneUntil: 0, duties: { ledger: { tries: 1, dueAt: 0 } } } },
    state.createdAt,
  );
  const chain = env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(id));
  await runInDurableObject(chain, (object) => object.alarm());
  expect(await billed(chain)).toEqual([5]);
});

test('one that format 1 left half-way is finished', async () => {
  const { state } = await json('test/fixtures/format-1/rows.json');
  const progress = { stage: 'classify', model: 'en-us.1.32a4e715ee66', started: true, runsAlone: 0 };
  const rows = {
    state: { ...state, text: BOAT, progress },
    'submission/0': pack({ prompt, samples: speech }),
    'alignment/0': pack({}),
  };
  const id = await opened(rows, state.createdAt);
  const { assessment } = await env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(id)).advance(OWNER);
  expect(assessment.words).toEqual(undisturbed.words);
  expect((await storedIn(id)).keys).toEqual(['judgement', 'state']);
});
