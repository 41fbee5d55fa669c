import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GOALS } from '../../../models/evaluation/goals.ts';
import { fillPage } from '../../../models/evaluation/page.ts';
import { CONFUSIONS } from '../../../models/evaluation/vocabulary.ts';

const findings = {
  figures: {
    aloneCaught: { value: 0.8, interval: [0.75, 0.9], count: 1200 },
    phoneR: { value: 0.7, interval: null, count: 9, experts: { value: 0.673 } },
    accuracyLost: { value: 21.26, interval: null, count: 9 },
  },
  confusions: [{ confusion: 'TH>S', sets: { planted: { caught: 3, count: 4 } } }],
  fairness: [{ groups: [{ name: 'under 10', speakers: 30, gap: { value: -0.05, interval: null, count: 600 } }] }],
};

test('it fills each named row by the headings, marks a missed goal, and leaves the rest', () => {
  const page = `Text.

| | value | 95% interval | of | one expert | goal |
| --- | --- | --- | --- | --- | --- |
| caught <!-- aloneCaught % --> | stale |
| r <!-- phoneR --> |
| lost <!-- accuracyLost --> |
| children <!-- under 10 --> |
| by hand | 1 | 2 | 3 | 4 | 5 |

| | alone | planted |
| --- | --- | --- |
| S for TH <!-- TH S --> |
`;
  const filled = fillPage(page, findings);
  expect(filled.split('\n').slice(4, 13)).toEqual([
    '| caught <!-- aloneCaught % --> | 80.0% | 75.0% to 90.0% | 1,200 |  | 85% or more: **missed** |',
    '| r <!-- phoneR --> | .700 |  | 9 | .673 | .690 or more |',
    '| lost <!-- accuracyLost --> | 21.3 |  | 9 |  | 15 or more |',
    '| children <!-- under 10 --> | −.050 |  | 30 |  |  |',
    ...page.split('\n').slice(8, 12),
    '| S for TH <!-- TH S --> |  | 3 of 4 |',
  ]);
  expect(fillPage(filled, findings)).toBe(filled);
});

test('a figure that was not measured is refused, so that no stale one stays', () => {
  expect(() => fillPage('| | value |\n| r <!-- wordR --> | .6 |\n', findings)).toThrow('"wordR"');
});

test('the accuracy page has a row for every goal and every confusion', () => {
  const named = [...readFileSync('docs/accuracy.md', 'utf8').matchAll(/<!-- (.+?)( %)? -->/g)].map(([, name]) => name);
  const wanted = [...Object.keys(GOALS), ...CONFUSIONS.map((confusion) => confusion.replace('>', ' '))];
  expect(wanted.filter((name) => !named.includes(name))).toEqual([]);
});
