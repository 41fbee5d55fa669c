import { expect, test } from 'vitest';
import { formantsAt, plpTrack } from '../../../engine/audio/features.ts';
import { Kernels, PLP_VALUES } from '../../../engine/kernels/kernels.ts';
import { quantile } from '../../../engine/numbers.ts';
import { Landmarks } from '../../../models/study/landmarks.ts';
import { engine, json, samplesOf } from '../../support/engine.ts';
import { silence } from '../../support/sound.ts';

const kernels = new Kernels(await engine.models.wasm('signal'));
const speech = await samplesOf('docs/samples/right.wav');
const theirs = await json('test/fixtures/landmarks.json');

test("PLP is diffsptk's, and so is the energy, but for the first and last bin", () => {
  const ours = plpTrack(kernels, speech);
  for (const [step, values] of Object.entries(theirs.plp)) {
    for (const [i, value] of values.entries())
      expect(Math.abs(ours[step * PLP_VALUES + i] - value)).toBeLessThan(i < 12 ? 0.001 : 0.06);
  }
});

test.each([1, 2])("F%i is within 5%% of Praat's in 95%% of voiced steps", (number) => {
  const gaps = Object.entries(theirs.formants).map(([step, hertz]) =>
    Math.abs(formantsAt(kernels, speech, Number(step))[number - 1] / hertz[number - 1] - 1),
  );
  expect(gaps.length).toBeGreaterThan(50);
  expect(quantile(gaps, 0.95)).toBeLessThan(0.05);
});

test('a vowel has 123 values and a consonant 369, whatever the level', () => {
  const frames = Array.from({ length: 150 }, (_, i) => 20 + i);
  const of = (samples, phone) => new Landmarks(kernels, samples, frames).of({ phone, startFrame: 66, endFrame: 72 });
  expect(['OW', 'L'].map((phone) => of(speech, phone).filter(Boolean).length)).toEqual([123, 369]);
  const quiet = of(
    speech.map((sample) => Math.round(sample / 2)),
    'L',
  );
  expect(Math.max(...of(speech, 'L').map((value, i) => Math.abs(value - quiet[i])))).toBeLessThan(0.02);
});

test('silence, and a phone at either end, give numbers', () => {
  const landmarks = new Landmarks(kernels, silence(0.2), [0]);
  for (const startFrame of [0, 8])
    expect(landmarks.of({ phone: 'S', startFrame, endFrame: startFrame + 2 }).every(Number.isFinite)).toBe(true);
});
