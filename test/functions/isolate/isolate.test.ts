import fc from 'fast-check';
import { expect, test } from 'vitest';
import { windows } from '../../../engine/inference.ts';
import { Loaded } from '../../../engine/loaded.ts';
import { Budget, workBudget, workBytes } from '../../../functions/isolate/budget.ts';
import { sleep } from '../../../shared/sleep.ts';

test('windows keep every step once, within their size and with their context', () => {
  fc.assert(
    fc.property(fc.nat(2000), fc.integer({ min: 1, max: 300 }), fc.nat(40), (length, core, context) => {
      let kept = 0;
      for (const { start, end, keepStart, keepEnd } of windows(length, core + 2 * context, context)) {
        expect([keepStart, start, end]).toEqual([
          kept,
          Math.max(keepStart - context, 0),
          Math.min(keepEnd + context, length),
        ]);
        expect(end - start).toBeLessThanOrEqual(core + 2 * context);
        kept = keepEnd;
      }
      expect(kept).toBe(length);
    }),
  );
});

test('a lease holds its room until it is released or expires', () => {
  const budget = new Budget(10);
  const first = budget.take(6, 100, 0);
  expect(budget.take(5, 100, 50)).toBeNull();
  const second = budget.take(4, 500, 50);
  expect(budget.grow(first, 7, 100, 60)).toBe(false);
  expect(budget.take(6, 100, 100)).not.toBeNull();
  budget.release(second);
  expect(budget.take(4, 100, 100)).not.toBeNull();
});

test('work that must run alone holds new work back until its turn', () => {
  const budget = new Budget(10);
  const running = budget.take(1, 5000, 0);
  expect([budget.take(99, 100, 1), budget.take(1, 100, 2)]).toEqual([null, null]);
  budget.release(running);
  expect(budget.take(99, 100, 3)).toMatchObject({ bytes: 10 });
});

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

test('a passage gives way to a sentence, and not to another passage', () => {
  const budget = new Budget(Infinity);
  budget.take(workBytes(300, ''), 100, 0);
  const hasShorter = () => budget.hasLeaseUnder(workBytes(300, '') / 3, 1);
  expect(hasShorter()).toBe(false);
  budget.take(workBytes(5, 'I think so'), 100, 0);
  expect(hasShorter()).toBe(true);
  expect(workBytes(300, 'x'.repeat(20_000)) + workBytes(15, 'x'.repeat(300))).toBeLessThan(workBudget.capacity);
});
