import { runDurableObjectAlarm, runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { parse } from 'csv-parse/browser/esm/sync';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { subjectOf } from '../../../functions/chain/objects.ts';
import { workBudget } from '../../../functions/isolate/memory.ts';
import { Rows } from '../../../functions/subject/rows.ts';
import { subjectSummarySchema } from '../../../shared/summary.ts';
import { silence } from '../../support/sound.ts';
import { as, expectProblem, file, json, later, newTenant, occupy, shortReading } from '../../support/worker.ts';

const reading = await shortReading();
const school = await newTenant();
const pathOf = (subject, query) => `/v1/subjects/${encodeURIComponent(subject)}/summary?${new URLSearchParams(query)}`;
const summaryOf = async (subject, query, caller = school) =>
  subjectSummarySchema.strict().parse(await caller.json('GET', pathOf(subject, query)));
const inIndex = async (subject, use, tenant = school) =>
  runInDurableObject(await subjectOf(env, tenant, subject), (_, { storage }) => use(storage.kv));
const talliesOf = (subject) => inIndex(subject, (kv) => [...kv.list()].filter(([, row]) => row.tally).length);

afterEach(() => vi.useRealTimers());

describe("a subject's assessments", async () => {
  const subject = 'Zoë/7?';
  const token = await school.token({ subject, reference: '=exam' });
  const right = await token.assess(reading);
  const wrong = await token.assess({ ...reading, text: 'I think the little boot' });
  const metadata = { seat: 'a,"b"' };
  const silent = await school.assess({ audio: silence(0.3), text: 'Good\nday', subject, metadata });

  test('are summed up as soon as they have been answered', async () => {
    const { scores, phones, ...counts } = await summaryOf(subject.normalize('NFD'));
    expect(counts).toEqual({
      assessments: 3,
      unscorable: 1,
      failed: 0,
      processing: 0,
      texts: 2,
      models: [right.model],
    });
    expect(scores.overall.value).toBe(Math.round((right.scores.overall + wrong.scores.overall) / 2));
    expect(phones[0]).toMatchObject({ phone: 'UW', ipa: 'u', tries: 1, errors: 1 });
    expect(phones.find(({ phone }) => phone === 'TH')).toMatchObject({ tries: 2, errors: 0, heard: [] });
  });

  test.each([
    [{ reference: '=exam' }, [wrong, right]],
    [{ tokenId: right.tokenId }, [wrong, right]],
    [{ from: wrong.createdAt }, [silent, wrong]],
    [{ to: wrong.createdAt }, [wrong, right]],
    [{ from: right.createdAt.slice(0, 10), to: silent.createdAt.slice(0, 10) }, [silent, wrong, right]],
    [{ from: '0999-01-01', to: '9999-12-31' }, [silent, wrong, right]],
    [{ to: '1999-01-01T08:00:00+08:00' }, []],
    [{ from: '2300-01-01' }, []],
  ])('are narrowed alike in a summary and a list: %#', async (filter, expected) => {
    const path = `/v1/assessments?${new URLSearchParams({ subject, ...filter })}`;
    const listed = async () => (await school.json('GET', path)).assessments.map(({ id }) => id);
    await expect.poll(listed).toEqual(expected.map(({ id }) => id));
    expect((await summaryOf(subject, filter)).assessments).toBe(expected.length);
  });

  test('make a table that a spreadsheet opens safely, whole or by pages', async () => {
    const response = await school.send('GET', `/v1/assessments?${new URLSearchParams({ subject, format: 'csv' })}`);
    expect(response.headers.get('Content-Type')).toBe('text/csv; charset=utf-8');
    const bytes = await response.bytes();
    expect([...bytes.slice(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
    expect(parse(new TextDecoder().decode(bytes), { columns: true })).toMatchObject([
      { subject, text: 'Good\nday', reason: 'no_speech', overall: '', metadata: JSON.stringify(metadata) },
      { id: wrong.id, reference: "'=exam", overall: String(wrong.scores.overall) },
      { id: right.id, tokenId: right.tokenId, wordsCorrect: '5' },
    ]);
    const first = await token.send('GET', '/v1/assessments?limit=2', undefined, { Accept: 'text/csv' });
    const next = /<(.+)>/.exec(first.headers.get('Link'))[1];
    const last = await token.send('GET', next, undefined, { Accept: 'text/csv' });
    expect(parse(await last.text(), { columns: true, bom: true })).toMatchObject([{ id: right.id }]);
    expect(last.headers.get('Link')).toBeNull();
  });

  test("are shown to that subject's tokens, and to no other subject or tenant", async () => {
    expect(await summaryOf(subject, {}, token)).toEqual(await summaryOf(subject));
    await expectProblem(await (await school.token({ subject: 'bo' })).send('GET', pathOf(subject)), 403, 'forbidden');
    expect(await summaryOf(subject, {}, await newTenant())).toMatchObject({ assessments: 0, scores: null, phones: [] });
  });

  test('leave a summary, and its storage, the moment that they are erased', async () => {
    await school.send('DELETE', `/v1/assessments/${wrong.id}`);
    expect(await talliesOf(subject)).toBe(2);
    expect((await summaryOf(subject)).scores.overall.value).toBe(right.scores.overall);
    await school.send('DELETE', `/v1/subjects/${encodeURIComponent(subject)}`);
    expect([await talliesOf(subject), (await summaryOf(subject)).assessments]).toEqual([0, 0]);
  });
});

test.each([
  [{ from: '2027-02-02', to: '2027-02-01' }, 'after'],
  [{ from: 'yesterday' }, 'date'],
  [{ attempts: 'worst' }, 'attempts'],
])('a wrong filter is refused: %j', async (query, cause) => {
  await expectProblem(await school.send('GET', pathOf('ann', query)), 400, 'invalid_request', cause);
});

test('a table that would be cut short is refused', async () => {
  const tenant = await newTenant();
  await env.DB.prepare(
    `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
     INSERT INTO records SELECT ?, printf('%d-%064x', 1798000000000 + i, i), NULL, NULL FROM n`,
  )
    .bind(tenant.id)
    .run();
  await expectProblem(
    await tenant.send('GET', '/v1/assessments?format=csv'),
    400,
    'invalid_request',
    'More than 20000',
  );
});

test('one that has expired is in no summary, and its tally goes with it', async () => {
  const { id } = await school.assess({ ...reading, subject: 'cy', retainSeconds: 600 });
  await school.assess(
    { audio: silence(0.3), text: 'go', subject: 'cy', retainSeconds: 0 },
    { 'Idempotency-Key': 'held' },
  );
  await expect.poll(() => talliesOf('cy')).toBe(1);
  expect((await summaryOf('cy')).assessments).toBe(1);
  later(600);
  expect((await summaryOf('cy')).assessments).toBe(0);
  await runDurableObjectAlarm(env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(id)));
  await expect.poll(() => talliesOf('cy')).toBe(0);
});

test('one that is still being scored is counted apart', async () => {
  // Memory to decode, and not enough to score.
  const release = occupy(workBudget, 1_190_000);
  await school.assess({ ...reading, subject: 'di' }, { Prefer: 'respond-async' });
  expect(await summaryOf('di')).toMatchObject({ assessments: 0, processing: 1, scores: null });
  release();
  await expect.poll(() => summaryOf('di')).toMatchObject({ assessments: 1, processing: 0 });
});

test('what an earlier release stored is summed up whole, and can be erased from the summary', async () => {
  const { state, assessment } = await json('test/fixtures/format-2/rows.json');
  const result = await file('test/fixtures/format-2/result.msgpack');
  const owner = { id: 'default', ...as('test-key') };
  const [id, expired] = [1, 2].map(() => env.ASSESSMENTS.newUniqueId());
  await runInDurableObject(env.ASSESSMENTS.get(id), (_, { storage }) => {
    storage.kv.put('state', state);
    storage.kv.put('result/0', result);
  });
  const addedAt = Date.parse(state.createdAt);
  const row = { format: 1, addedAt, keptUntil: Date.parse(state.expiresAt) };
  await inIndex('ann', (kv) => [id, expired].map((one) => kv.put(`assessment/${one}`, row)), owner);
  vi.setSystemTime(addedAt + 86_400_000);

  const { assessments, scores, phones } = await summaryOf('ann', { reference: 'exam-1' }, owner);
  expect([assessments, scores.overall.value]).toEqual([1, assessment.scores.overall]);
  // "Yes" was skipped, so its first sound was not tried.
  expect(phones.map(({ phone }) => phone)).toEqual(expect.arrayContaining(['TH', 'L']));
  expect(phones.map(({ phone }) => phone)).not.toContain('Y');
  expect(await inIndex('ann', (kv) => [...kv.list()].map(([key]) => key), owner)).toEqual([`assessment/${id}`]);
  await owner.send('DELETE', `/v1/assessments/${id}`);
  expect((await summaryOf('ann', {}, owner)).assessments).toBe(0);
});

test("ten thousand are summed up without a call to any assessment's object", async () => {
  const { id } = await school.assess({ ...reading, subject: 'ed' });
  const one = await summaryOf('ed');
  await inIndex('ed', (kv) => {
    const row = kv.get(`assessment/${id}`);
    // No object has such an id, so a call would fail the summary.
    for (let index = 1; index < 10_000; index++)
      kv.put(`assessment/${index}`, { ...row, tally: { ...row.tally, textKey: `${index}` } });
  });
  const all = await summaryOf('ed');
  expect(all).toMatchObject({ assessments: 10_000, texts: 10_000 });
  expect(all.scores.overall).toEqual({ value: one.scores.overall.value, standardError: 0.3 });
  expect(all.phones.find(({ phone }) => phone === 'TH').tries).toBe(10_000);
});

test("a subject's stored tally opens whole", async () => {
  const rows = await json('test/fixtures/subject-1.json');
  await inIndex('fay', (kv) => Object.entries(rows).map(([key, row]) => kv.put(key, row)));
  vi.setSystemTime(rows['assessment/a'].addedAt + 1000);
  expect(await summaryOf('fay', { reference: 'exam-1', tokenId: '0123456789abcdef01234567' })).toMatchObject({
    scores: { overall: { value: 86 }, fluency: { value: 91 } },
    phones: [
      { phone: 'T', tries: 1, errors: 1, heard: [] },
      { phone: 'TH', ipa: 'θ', tries: 3, errors: 1, heard: [{ phone: 'S', ipa: 's', count: 1 }] },
    ],
  });
});

test('an erasure that the subject missed is sent again, and a late tally does not bring it back', async () => {
  const { id } = await school.assess({ audio: silence(0.3), text: 'go', subject: 'gil' }, { 'Idempotency-Key': 'gil' });
  await expect.poll(() => talliesOf('gil')).toBe(1);
  const { tally } = await inIndex('gil', (kv) => kv.get(`assessment/${id}`));
  const chain = env.ASSESSMENTS.get(env.ASSESSMENTS.idFromString(id));
  const stateOf = () => runInDurableObject(chain, (_, { storage }) => storage.kv.get('state'));
  const down = vi.spyOn(Rows.prototype, 'delete').mockImplementation(() => {
    throw new Error('The storage is down.');
  });
  expect((await school.send('DELETE', `/v1/assessments/${id}`)).status).toBe(204);
  await expect.poll(async () => (await stateOf()).outbox.ledger.tries).toBe(1);
  down.mockRestore();
  later(10);
  await runDurableObjectAlarm(chain);
  await expect.poll(async () => (await stateOf()).subjectIndex).toBeUndefined();
  await (await subjectOf(env, school, 'gil')).file(id, tally);
  expect((await summaryOf('gil')).assessments).toBe(0);
});
