import fc from 'fast-check';
import { expect, test } from 'vitest';
import { engine } from '../../../functions/engine.ts';
import { Budget } from '../../../functions/isolate/budget.ts';
import { workBudget, workBytes } from '../../../functions/isolate/memory.ts';
import { BOAT } from '../../support/worker.ts';

const lease = (tenant, tokenId, expiresAt = Infinity) => ({ owner: { tenant, tokenId }, size: 0, expiresAt });

function taken(budget, size, ...owner) {
  const one = lease(...owner);
  return budget.resize(one, size, 0) ? one : null;
}

test('a lease holds its share until it is released or expires, and comes back if it is renewed', () => {
  const budget = new Budget({ capacity: 10 });
  const first = taken(budget, 6, 'a', undefined, 100);
  expect(budget.resize(lease('b'), 5, 50)).toBe(false);
  const second = taken(budget, 4, 'b');
  expect(budget.resize(first, 7, 60)).toBe(false);
  budget.release(second);
  expect(budget.resize(second, 10, 100)).toBe(true);
  budget.release(second);
  budget.renew(first, 200);
  expect(budget.resize(second, 5, 150)).toBe(false);
});

test('work that must run alone holds new work back until its turn', () => {
  const budget = new Budget({ capacity: 10, keptForOtherTenants: 2 });
  const running = taken(budget, 1, 'a');
  expect([budget.takeWhole(lease('b'), 1), budget.resize(lease('c'), 1, 2)]).toEqual([false, false]);
  budget.release(running);
  expect([budget.takeWhole(lease('b'), 3), budget.resize(lease('c'), 1, 4)]).toEqual([true, false]);
});

test('whatever one caller takes, another finds its share; and whatever one tenant takes, another tenant does', () => {
  const steps = fc.array(fc.tuple(fc.nat(5), fc.nat(30)));
  fc.assert(
    fc.property(steps, fc.boolean(), (resizes, manyTokens) => {
      const budget = new Budget({ capacity: 20, keptForOtherTenants: 3, keptForOtherCallers: 2 });
      const leases = [0, 1, 2, 3, 4, 5].map((index) => lease('greedy', manyTokens ? `token ${index % 3}` : 'token'));
      for (const [index, size] of resizes)
        if (size) budget.resize(leases[index], size, 0);
        else budget.release(leases[index]);
      if (!manyTokens) expect(taken(budget, 2, 'greedy', 'another token')).not.toBeNull();
      expect(taken(budget, 3, 'another tenant')).not.toBeNull();
    }),
  );
});

test('tenants take turns at large leases, and a claim that is not renewed lapses', () => {
  const budget = new Budget({ capacity: 20, keptForOtherTenants: 3, claimMs: 100 });
  const [first, second, other] = [lease('greedy'), lease('greedy'), lease('school')];
  const ask = (one, now, size = 15) => budget.resize(one, size, now);
  expect([ask(first, 0), ask(second, 1), ask(other, 2)]).toEqual([true, false, false]);
  budget.release(first);
  expect([ask(other, 3), ask(second, 4), ask(first, 5)]).toEqual([false, true, false]);
  budget.release(second);
  expect([ask(first, 6), ask(lease('third'), 7, 2), ask(other, 8)]).toEqual([false, true, true]);
  budget.release(other);
  expect([ask(other, 9), ask(other, 106)]).toEqual([false, true]);
});

test.each([
  ['holds more than the waiting one would', 12, 'slow', 9, 'evicted'],
  ['has stalled', 12, 'stalled', 15, 'evicted'],
  ['holds less than the waiting one would', 12, 'slow', 15, 'slow'],
  ['has a small share', 4, 'stalled', 18, 'stalled'],
  ['has all arrived', 12, undefined, 9, undefined],
])('an upload that %s', (_, size, upload, wanted, outcome) => {
  const budget = new Budget({ capacity: 20 });
  const held = Object.assign(taken(budget, size, 'a'), { upload });
  budget.evictFor(lease('b'), wanted, 0);
  expect(held.upload).toBe(outcome);
});

test("a lease covers the prompt's graph, and the largest leaves its own caller a sentence", async () => {
  const bytes = async (text) => workBytes(5, await engine.readPrompt({ text }));
  const years = Array.from({ length: 79 }, (_, index) => 1921 + index).join(' ');
  expect(await bytes(years)).toBeGreaterThan(2 * (await bytes('seaside '.repeat(years.length / 8))));
  const budget = new Budget(workBudget.limits);
  expect([taken(budget, Infinity, 'a'), taken(budget, await bytes(BOAT), 'a')]).not.toContain(null);
});
