import { expect, test, vi } from 'vitest';
import { Loaded } from '../../../engine/loaded.ts';
import { Admission } from '../../../functions/isolate/admission.ts';
import { bodyBudget, workBudget, workBytes } from '../../../functions/isolate/memory.ts';
import { giveWay, giveWayToQuietTenants, holdBackLongWork, letLongWorkGoOn } from '../../../functions/isolate/turns.ts';
import { sleep } from '../../../shared/sleep.ts';

test('a value is loaded once, and again after a failure', async () => {
  const loaded = new Loaded();
  let loads = 0;
  const load = async () => {
    await sleep(10);
    if (++loads === 1) throw new Error('lost');
    return loads;
  };
  expect(await Promise.all([1, 2, 3].map(() => loaded.get(load).catch(() => 'failed')))).toEqual(['failed', 2, 2]);
});

test.each([
  ['a sentence', 5, 'released'],
  ['no other passage', 300, 'went on'],
])('a passage gives way to %s', async (_, seconds, first) => {
  const other = new Admission(workBudget, { tenant: 'other' });
  other.tryToHold(workBytes(seconds));
  const order = [];
  const released = sleep(100).then(() => [other.release(), order.push('released')]);
  await giveWay(300);
  order.push('went on');
  await released;
  expect(order[0]).toBe(first);
});

test('a passage waits for a request that is arriving, until that lets it go on', async () => {
  vi.setSystemTime(Date.now() + 60_000);
  const request = {};
  holdBackLongWork(request);
  const order = [];
  const wentOn = giveWay(300).then(() => order.push('went on'));
  await sleep(50);
  order.push('let go');
  letLongWorkGoOn(request);
  await wentOn;
  vi.useRealTimers();
  expect(order).toEqual(['let go', 'went on']);
});

test.each([
  [3, 'released'],
  [1, 'went on'],
])("a tenant with %i uploads, beside a quiet tenant's sentence: %s first", async (uploads, first) => {
  const bodies = Array.from({ length: uploads }, () => new Admission(bodyBudget, { tenant: 'busy' }));
  for (const body of bodies) body.tryToHold(1000);
  const sentence = new Admission(workBudget, { tenant: 'quiet' });
  sentence.tryToHold(workBytes(5));
  const order = [];
  const released = sleep(100).then(() => [sentence.release(), order.push('released')]);
  await giveWayToQuietTenants('busy');
  order.push('went on');
  await released;
  for (const body of bodies) body.release();
  expect(order[0]).toBe(first);
});
