import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findWindows, WINDOW_FRAMES } from '../../engine/audio/windows.ts';

const NOISE = 1e-6;
const steady = (frames, level) => new Array(2 * frames).fill(level);
/** Syllables of 0.2 s, with a dip after each. */
const phrase = (syllables, level) =>
  Array.from({ length: syllables }, () => [...steady(10, level), ...steady(2, level / 50)]).flat();
const sentence = ({ syllables, level }) => [...steady(30, NOISE), ...phrase(syllables, level), ...steady(30, NOISE)];
const sentences = fc.record({
  syllables: fc.integer({ min: 1, max: 90 }),
  level: fc.double({ min: 0.003, max: 0.05, noNaN: true }),
});
const windowsOf = (levels, offset = 0) =>
  findWindows(Float32Array.from(levels)).map(({ start, end, level }) => [start + offset, end + offset, level]);

test('sentences have the same windows and levels alone and joined', () => {
  fc.assert(
    fc.property(fc.array(sentences, { minLength: 2, maxLength: 4 }), (all) => {
      const levels = all.map(sentence);
      const alone = levels.flatMap((own, index) => windowsOf(own, levels.slice(0, index).flat().length / 2));
      expect(windowsOf(levels.flat())).toEqual(alone);
    }),
    { numRuns: 30 },
  );
});

test('silence or room noise before a sentence only moves its windows', () => {
  fc.assert(
    fc.property(sentences, fc.nat(400), fc.constantFrom(0, NOISE), (one, frames, level) => {
      expect(windowsOf([...steady(frames, level), ...sentence(one)])).toEqual(windowsOf(sentence(one), frames));
    }),
    { numRuns: 30 },
  );
});

test('each frame of speech is kept from one window, which the model can read at once', () => {
  fc.assert(
    fc.property(sentences, ({ syllables, level }) => {
      const windows = findWindows(Float32Array.from(phrase(syllables, level)));
      expect(windows.map(({ keepStart }) => keepStart)).toEqual([
        0,
        ...windows.slice(0, -1).map(({ keepEnd }) => keepEnd),
      ]);
      expect(windows.at(-1).keepEnd).toBe(12 * syllables);
      for (const { start, end } of windows) expect(end - start).toBeLessThanOrEqual(WINDOW_FRAMES);
    }),
    { numRuns: 30 },
  );
});

test('what comes ten seconds later changes no window', () => {
  const levels = phrase(150, 0.01);
  const early = (all) => windowsOf(all).filter(([, end]) => end < levels.length / 2 - 500);
  expect(early(levels).length).toBeGreaterThan(2);
  expect(early([...levels, ...phrase(20, 0.5)])).toEqual(early(levels));
});

test('steady noise has no window, and a breath is not raised to the level of speech', () => {
  expect(windowsOf(steady(500, 0))).toEqual([]);
  expect(windowsOf([...steady(10, 0), ...steady(500, NOISE)])).toEqual([]);
  const breath = [...steady(60, NOISE), ...steady(15, 1e-4), ...steady(60, NOISE)];
  const [speech, after] = windowsOf([...sentence({ syllables: 5, level: 0.03 }), ...breath]);
  expect(after[2]).toBeCloseTo(speech[2] / 30, 6);
});
