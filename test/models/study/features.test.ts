import { expect, test } from 'vitest';
import { describe } from '../../../clients/cli/fit/describe.ts';
import { nativeReading } from '../../../clients/cli/fit/reading.ts';
import { LANDMARK_VALUES } from '../../../models/study/landmarks.ts';
import { CLASSES } from '../../../shared/phones.ts';
import { BOAT, engine } from '../../support/engine.ts';

const reading = nativeReading({ id: '1', speaker: 's', path: 'docs/samples/rittle.wav', text: BOAT });
const { words, columns } = await describe(reading, engine, 'study');
const phones = words.flatMap(({ found }) => found);
const at = phones.indexOf('L');

test('every column has numbers for every phone that was found', () => {
  const widths = { posteriors: CLASSES, landmarks: LANDMARK_VALUES };
  for (const [name, values] of Object.entries(columns))
    expect([name, values.length, values.every(Number.isFinite)]).toEqual([
      name,
      phones.length * (widths[name] ?? 1),
      true,
    ]);
});

test('the L that was said as R has little confidence, is not recognised, and is flagged', () => {
  expect(columns.csRaw[at]).toBeLessThan(0.2);
  expect([columns.recognised[at], columns.flagged[at]]).toEqual([0, 1]);
  expect([columns.recognised[at + 1], columns.flagged[at + 1]]).toEqual([1, 0]);
});

test('"little" has a stressed first syllable and a reduced second one', () => {
  const ofLittle = (name) => [...columns[name].subarray(at, at + 5)].join('');
  expect(['stressed', 'onset', 'full', 'last'].map(ofLittle)).toEqual(['11000', '11110', '11000', '00001']);
});
