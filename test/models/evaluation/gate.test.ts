import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gate } from '../../../models/evaluation/gate.ts';
import { GOALS } from '../../../models/evaluation/goals.ts';

const onTarget = Object.fromEntries(Object.entries(GOALS).map(([name, { target }]) => [name, target]));
const passes = (candidate, shipped) => gate({ ...onTarget, ...candidate }, { ...onTarget, ...shipped }).passed;

test.each([
  ['meets its goal, though it is worse', { aloneCaught: 0.86 }, { aloneCaught: 0.99 }, true],
  ['misses its goal, but is better', { aloneCaught: 0.8 }, { aloneCaught: 0.7 }, true],
  ['is worse by chance', { aloneCaught: 0.8 }, { aloneCaught: 0.82 }, true],
  ['is plainly worse', { aloneCaught: 0.7 }, { aloneCaught: 0.82 }, false],
  ['flags plainly more right words', { aloneRightFlagged: 0.06 }, { aloneRightFlagged: 0.03 }, false],
  ['is better, and still a fault', { fluencyPaused: 90 }, { fluencyPaused: 96 }, false],
  ['was not measured', { plantedCaught: undefined }, { plantedCaught: undefined }, false],
  ['is no longer measured', { wrongStressCaught: null }, {}, false],
  ['is too noisy to gate', { aloneWorstPair: 0 }, {}, true],
])('a candidate whose figure %s', (_, candidate, shipped, expected) => {
  expect(passes(candidate, shipped)).toBe(expected);
});

test('the table names the figure that fails, and why', () => {
  const { rows } = gate({ ...onTarget, phoneR: 0.6 }, onTarget);
  expect(rows.filter((row) => row.at(-1).startsWith('FAILS'))).toEqual([
    ['lenient: phone r', '0.690', '0.600', '0.69 or more', 'FAILS: worse than shipped by over 0.015'],
  ]);
});

test('a better figure never fails a candidate that passed', () => {
  const change = fc.double({ min: 0, max: 0.3, noNaN: true });
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(GOALS)), change, change, change, (name, ours, theirs, gain) => {
      const { target, better } = GOALS[name];
      const below = (share) => ({ [name]: target * (1 + (better === 'higher' ? -share : share)) });
      expect(passes(below(ours - gain), below(theirs)) >= passes(below(ours), below(theirs))).toBe(true);
    }),
  );
});
