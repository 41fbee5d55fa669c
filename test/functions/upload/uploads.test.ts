// Uploads that are slow, and the hand-over from an upload to its object.

import { runDurableObjectAlarm, runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { pack } from '../../../engine/packing.ts';
import { engine } from '../../../functions/engine.ts';
import { bodyBudget, handOverSlots, workBudget } from '../../../functions/isolate/memory.ts';
import { silentFlac } from '../../../scripts/measure/flac.ts';
import { MIB } from '../../../shared/limits.ts';
import { sleep } from '../../../shared/sleep.ts';
import { expectProblem, heldBack, later, newTenant, occupy, shortReading, storedIn } from '../../support/worker.ts';

const reading = await shortReading();
const greedy = await newTenant();
const school = await newTenant();
/** It is refused as no audio, but only once it has all been taken in. */
const junk = (mebibytes) => ({ ...reading, audio: new Uint8Array(mebibytes * MIB) });
const open = (fields, bytes, { credential } = greedy) =>
  heldBack(fields, bytes, { Authorization: `Bearer ${credential}` });
/** Long enough for an upload's timers to run. */
const TICK_MS = 1100;

afterEach(() => vi.useRealTimers());

describe('an upload', () => {
  test('that brings a byte every 20 s is refused, and its memory is freed', async () => {
    const upload = await open(junk(2), MIB);
    later(20);
    await upload.send(1);
    later(20);
    await expectProblem(await upload.response, 408, 'upload_timeout', '30 s');
    expect(bodyBudget.hasLeaseUnder(Infinity)).toBe(false);
  });

  test('from a slow phone keeps its lease, and is scored', async () => {
    const upload = await open(reading, 100);
    for (let step = 0; step < 4; step++) {
      later(25);
      await upload.send(10_000);
    }
    await sleep(TICK_MS);
    expect(bodyBudget.hasLeaseUnder(Infinity)).toBe(true);
    expect((await (await upload.finish()).json()).status).toBe('scored');
  });

  test('has 15 minutes in all', async () => {
    const upload = await open(junk(1), 100);
    for (let step = 0; step < 35; step++) {
      later(25);
      await upload.send(10_000);
    }
    later(26);
    await expectProblem(await upload.response, 408, 'upload_timeout', '15 minutes');
  });

  test("that fills its caller's share leaves another token and another tenant theirs", async () => {
    const token = await greedy.token({ subject: 'ann' });
    const upload = await open(junk(29.9), 29.8 * MIB);
    const second = await open(junk(1.5), 1.4 * MIB);
    expect([(await token.post(reading)).status, (await school.post(reading)).status]).toEqual([200, 200]);
    for (const one of [upload, second]) await expectProblem(await one.finish(), 422, 'audio_unreadable');
  });

  test("that is slow and holds the most is stopped for another tenant's", async () => {
    const upload = await open(junk(29), 28 * MIB);
    await expectProblem(await school.post(junk(10)), 422, 'audio_unreadable');
    await expectProblem(await upload.response, 503, 'busy', 'send it again');
  });
});

test("a prompt of made-up words lets another tenant's sentence pass", async () => {
  const letters = (number) => [...String(number)].map((digit) => 'bdfgklmnpr'[digit]).join('a');
  const text = Array.from({ length: 1000 }, (_, index) => `zo${letters(1000 + index)}`).join(' ');
  const order = [];
  const check = greedy.send('POST', '/v1/prompts/check', { text }).then(({ status }) => order.push(`check ${status}`));
  await sleep(100);
  order.push(`sentence ${(await school.post(reading)).status}`);
  await check;
  expect(order).toEqual(['sentence 200', 'check 200']);
});

test("a decoder's memory is leased, and one that outgrows its lease starts again when there is more", async () => {
  const audio = silentFlac({ rate: 48_000, channels: 8, seconds: 20 });
  const decoded = await engine.decode(audio);
  const release = occupy(workBudget, 10 * MIB);
  const pauses = [];
  const decode = engine.decode.bind(engine);
  const watched = vi
    .spyOn(engine, 'decode')
    .mockImplementation((file, options) =>
      decode(file, { ...options, pause: (bytes) => pauses.push(bytes) && options.pause(bytes + 10 * MIB) }),
    );
  const answer = school.assess({ ...reading, audio });
  await expect.poll(() => pauses.length, { timeout: 30_000 }).toBe(1);
  await sleep(300);
  expect(pauses).toEqual([expect.toSatisfy((bytes) => bytes > MIB)]);
  release();
  expect((await answer).audio.durationSeconds).toBeCloseTo(decoded.samples.length / 16_000, 2);
  watched.mockRestore();
});

describe('a hand-over', async () => {
  const OWNER = { tenant: 'default' };
  const audio = { durationSeconds: 1.6, format: 'wav/pcm_s16le', sha256: '' };
  const facts = { text: reading.text, audio, fingerprint: 'same' };
  const terms = { ...OWNER, facts, retainSeconds: 600, retainAudioSeconds: 0, memoryBytes: MIB };
  const packed = pack({ prompt: await engine.readPrompt(reading), samples: reading.audio });

  /** A submission whose stream has stopped half-way. */
  async function halfSent() {
    const chain = env.ASSESSMENTS.get(env.ASSESSMENTS.newUniqueId());
    const { readable, writable } = new IdentityTransformStream();
    const writer = writable.getWriter();
    const answer = chain.submit(terms, { submission: { size: packed.length, stream: readable } });
    await writer.write(packed.slice(0, 1000));
    await sleep(200);
    const finish = async (end) => {
      await writer.write(packed.slice(1000, end));
      await writer.close();
      return answer;
    };
    return { chain, finish };
  }

  test('that is slow blocks neither the object nor its alarm, and a retry waits for it', async () => {
    const { chain, finish } = await halfSent();
    expect(await chain.read(OWNER)).toBeNull();
    expect(await runDurableObjectAlarm(chain)).toBe(true);
    expect((await storedIn(chain.id.toString())).alarm).not.toBeNull();
    const retry = chain.submit(terms, { submission: packed });
    expect((await finish()).createdAt).toBe((await retry).createdAt);
    await expect.poll(async () => (await chain.read(OWNER)).status, { timeout: 60_000 }).toBe('scored');
  });

  test("waits for a lease in the object's own isolate", async () => {
    const release = occupy(handOverSlots);
    const { chain, finish } = await halfSent();
    const answer = finish();
    await sleep(300);
    expect(await chain.read(OWNER)).toBeNull();
    release();
    expect((await answer).status).toBe('processing');
  });

  test('that is erased on its way stores nothing', async () => {
    const { chain, finish } = await halfSent();
    await chain.eraseWithSubject(OWNER, true);
    expect([await finish(), (await storedIn(chain.id.toString())).keys]).toEqual(['gone', ['state']]);
  });

  test('that ends early stores nothing', async () => {
    const chain = env.ASSESSMENTS.get(env.ASSESSMENTS.newUniqueId());
    await runInDurableObject(chain, async (object) => {
      const submission = { size: packed.length, stream: new Blob([packed.slice(0, 2000)]).stream() };
      await expect(object.submit(terms, { submission })).rejects.toThrow('ended after 2000');
    });
    expect((await storedIn(chain.id.toString())).keys).toEqual([]);
  });
});
