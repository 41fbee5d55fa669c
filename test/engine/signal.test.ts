import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  BANDS,
  bandCentreHertz,
  frameCount,
  logMel,
  pitchTrack,
  speechLevel,
  stepLevels,
} from '../../engine/audio/features.ts';
import { Kernels } from '../../engine/kernels/kernels.ts';
import { argmax, mean } from '../../engine/numbers.ts';
import { engine, json, samplesOf } from '../support/engine.ts';
import { silence } from '../support/sound.ts';

const kernels = new Kernels(await engine.models.wasm('signal'));
const speech = await samplesOf('docs/samples/right.wav');
const tone = (hertz) => silence(0.5).map((_, i) => 8192 * Math.sin((2 * Math.PI * hertz * i) / 16_000));

test.each([5, 30, 75])('a tone at the centre of band %i is loudest there', (band) => {
  const samples = tone(bandCentreHertz(band));
  const level = speechLevel(stepLevels(kernels, samples));
  expect(level).toBeCloseTo(0.25 ** 2 / 2, 2);
  const features = logMel(kernels, samples, 10, 11, level);
  expect(argmax(Array.from({ length: BANDS }, (_, row) => features[2 * row]))).toBe(band);
});

test("a step's level is the variance of its 25 ms, up to full scale", () => {
  const values = fc.oneof(fc.constantFrom(-32_768, 32_767), fc.integer({ min: -32_768, max: 32_767 }));
  fc.assert(
    fc.property(fc.array(values, { minLength: 1, maxLength: 9 }), (pattern) => {
      const samples = Int16Array.from({ length: 640 }, (_, at) => pattern[at % pattern.length]);
      const window = Array.from(samples.subarray(40, 440), (value) => value / 32_768);
      const variance = mean(window.map((value) => (value - mean(window)) ** 2));
      expect(stepLevels(kernels, samples)[1]).toBeCloseTo(variance, 6);
    }),
    { numRuns: 40 },
  );
});

test('a window has the features that the whole recording has there', () => {
  const [whole, part] = [logMel(kernels, speech, 0, 100, 0.02), logMel(kernels, speech, 33, 70, 0.02)];
  for (let band = 0; band < BANDS; band++) {
    expect(part.subarray(band * 74, (band + 1) * 74)).toEqual(whole.subarray(band * 200 + 66, band * 200 + 140));
  }
});

test.each([80, 220, 500])('the pitch of a tone of %i Hz', (hertz) => {
  expect(pitchTrack(kernels, tone(hertz), 10, 12, 0.03)[0] / hertz).toBeCloseTo(1, 2);
});

test.each([
  ['at full scale', (value) => 3.999 * value, 0.5],
  ['that is faint, and far from zero', (value) => 20_000 + value / 100, 3e-6],
])('the pitch of a tone %s', (_, change, level) => {
  expect(pitchTrack(kernels, tone(220).map(change), 10, 12, level)[0] / 220).toBeCloseTo(1, 2);
});

test("the pitch track is Praat's", async () => {
  const praat = await json('test/fixtures/praat-pitch.json');
  const ours = pitchTrack(kernels, speech, 0, frameCount(speech), speechLevel(stepLevels(kernels, speech)));
  const voiced = praat.flatMap((hertz, frame) =>
    hertz && ours[frame] ? [Math.abs(12 * Math.log2(ours[frame] / hertz))] : [],
  );
  expect(praat.filter((hertz, frame) => Boolean(hertz) === Boolean(ours[frame])).length / praat.length).toBeGreaterThan(
    0.9,
  );
  expect(voiced.filter((semitones) => semitones < 1).length / voiced.length).toBeGreaterThan(0.95);
});
