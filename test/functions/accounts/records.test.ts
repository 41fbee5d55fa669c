import { runDurableObjectAlarm } from 'cloudflare:test';
import { env, exports } from 'cloudflare:workers';
import { afterEach, expect, test, vi } from 'vitest';
import { workBudget } from '../../../functions/isolate/memory.ts';
import { assessmentSchema, pageSchema } from '../../../shared/assessment.ts';
import { hex } from '../../../shared/digest.ts';
import { join, silence, wav } from '../../support/sound.ts';
import {
  billsOf,
  expectProblem,
  heldBack,
  later,
  newTenant,
  occupy,
  shortReading,
  storedIn,
} from '../../support/worker.ts';

const reading = await shortReading();
const ASYNC = { Prefer: 'respond-async' };

afterEach(() => vi.useRealTimers());

test('labels come back as they were sent, and a list pages through them newest first', async () => {
  const tenant = await newTenant();
  const labels = { subject: "Zoë O'Neil/7 & co", reference: '=exam 1', metadata: { seat: [3, null], note: '<b>' } };
  const made = [];
  for (const more of [labels, { subject: 'bo' }, labels, { ...labels, reference: 'other' }, labels])
    made.unshift(await tenant.assess({ ...reading, ...more }));
  expect(assessmentSchema.parse(made[0])).toEqual({ ...made[0], ...labels });
  const list = async (filter) => {
    const pages = [];
    for (let cursor = ''; cursor !== null; cursor = pages.at(-1).cursor)
      pages.push(
        pageSchema.parse(
          await tenant.json('GET', `/v1/assessments?${new URLSearchParams({ ...filter, cursor, limit: 2 })}`),
        ),
      );
    return pages.flatMap((page) => page.assessments.map(({ id }) => made.findIndex((one) => one.id === id)));
  };
  expect(await list({})).toEqual([0, 1, 2, 3, 4]);
  expect(await list({ subject: labels.subject.normalize('NFD') })).toEqual([0, 1, 2, 4]);
  expect(await list({ subject: labels.subject, reference: labels.reference })).toEqual([0, 2, 4]);
  await expectProblem(await tenant.send('GET', '/v1/assessments?subjet=bo'), 400, 'invalid_request', 'subjet');
  await expectProblem(await tenant.send('GET', '/v1/assessments?subject='), 400, 'invalid_request', 'subject');
  await expectProblem(await tenant.send('GET', '/v1/assessments?cursor=1'), 400, 'invalid_request', 'cursor');
});

test('a list has each once, whether its bill or its record lists it, until it is erased or expires', async () => {
  const tenant = await newTenant({ retainSeconds: 50 * 86_400 });
  const day = { retainSeconds: 86_400 };
  const kinds = {
    plain: day,
    labelled: { ...day, reference: 'exam' },
    unbilled: { ...day, audio: silence(0.5) },
    erased: day,
    outlastsItsBill: {},
  };
  const names = {};
  for (const [name, more] of Object.entries(kinds)) names[(await tenant.assess({ ...reading, ...more })).id] = name;
  const ids = Object.keys(names);
  await tenant.send('DELETE', `/v1/assessments/${ids[3]}`);
  async function listed(cursor?) {
    const page = await exports.Accounts.listRecords(tenant.id, { start: 0, end: Infinity, limit: 2, cursor });
    return [...page.ids.map((id) => names[id]), ...(page.cursor ? await listed(page.cursor) : [])];
  }
  await expect.poll(() => listed()).toEqual(['outlastsItsBill', 'unbilled', 'labelled', 'plain']);
  later(86_401);
  for (const id of ids) await runDurableObjectAlarm(env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(id)));
  expect(await listed()).toEqual(['outlastsItsBill']);
  await env.DB.prepare('DELETE FROM bills WHERE tenant = ?').bind(tenant.id).run();
  expect(await listed()).toEqual(['outlastsItsBill']);
});

test('erasing a subject takes those in flight too, and leaves the bill with nothing personal', async () => {
  const [tenant, subject] = [await newTenant(), 'Zoë/7?'];
  const ended = await tenant.assess({ ...reading, subject, retainAudioSeconds: 60 });
  const others = await tenant.assess({ ...reading, subject: 'bo' });
  // Memory to decode, and not enough to score.
  const release = occupy(workBudget, 1_190_000);
  const waiting = await tenant.assess({ ...reading, subject }, ASYNC);
  expect((await tenant.json('GET', `/v1/assessments/${waiting.id}`)).status).toBe('processing');
  const uploading = await heldBack({ ...reading, subject }, 1000, { Authorization: `Bearer ${tenant.credential}` });
  expect((await tenant.send('DELETE', `/v1/subjects/${encodeURIComponent(subject)}`)).status).toBe(204);
  release();
  await expectProblem(await uploading.finish(), 410, 'gone', 'during the upload');
  for (const { id } of [ended, waiting]) {
    expect((await tenant.send('GET', `/v1/assessments/${id}`)).status).toBe(404);
    await expect.poll(() => storedIn(id)).toEqual({ keys: [], alarm: null });
  }
  expect((await tenant.json('GET', '/v1/assessments')).assessments.map(({ id }) => id)).toEqual([others.id]);
  expect(await billsOf(tenant.id)).toEqual([
    [ended.id, 2],
    [others.id, 2],
  ]);
});

test('audio is kept only on request, byte for byte, and no longer than was asked', async () => {
  const tenant = await newTenant();
  const audioOf = ({ id }) => tenant.send('GET', `/v1/assessments/${id}/audio`);
  await expectProblem(await audioOf(await tenant.assess(reading)), 404, 'not_found', 'retainAudioSeconds');
  const kept = await tenant.assess({
    ...reading,
    audio: wav(join(reading.audio, silence(130))),
    retainAudioSeconds: 600,
  });
  expect(hex(await crypto.subtle.digest('SHA-256', await (await audioOf(kept)).arrayBuffer()))).toBe(kept.audio.sha256);
  expect((await storedIn(kept.id)).keys).toEqual(['audio/0', 'audio/1', 'audio/2', 'judgement', 'state']);
  vi.setSystemTime(Date.now() + 600_000);
  expect((await audioOf(kept)).status).toBe(404);
  await runDurableObjectAlarm(env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(kept.id)));
  expect((await storedIn(kept.id)).keys).toEqual(['judgement', 'state']);
});

test("a tenant's retention is the default, and with none the result is given once", async () => {
  const { createdAt, expiresAt } = await (await newTenant({ retainSeconds: 3600 })).assess(reading);
  expect(Date.parse(expiresAt) - Date.parse(createdAt)).toBe(3_600_000);

  const tenant = await newTenant({ retainSeconds: 0 });
  const { id, status } = await tenant.assess(reading);
  expect([status, (await tenant.send('GET', `/v1/assessments/${id}`)).status]).toEqual(['scored', 404]);
  await expect.poll(() => storedIn(id)).toEqual({ keys: [], alarm: null });
  expect((await tenant.json('GET', '/v1/usage')).assessments).toBe(1);
  await expectProblem(await tenant.post(reading, ASYNC), 400, 'invalid_request', 'never be delivered');
});
