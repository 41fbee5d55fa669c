// "Is this the prompt?", and the search on real audio, through the shipped models.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { matchMargin } from '../../../engine/search/match.ts';
import { MATCH_FEATURES } from '../../../engine/search/settings.ts';
import { assess, BOAT, engine, faults, GOAT, samplesOf } from '../../support/engine.ts';
import { cut, join, silence, upsample, wav } from '../../support/sound.ts';

const boat = await samplesOf('docs/samples/right.wav');
const goat = await samplesOf('test/fixtures/goat.flac');
const clean = await assess(boat, BOAT);
const alone = (text) => {
  const { start, end } = clean.words.find((word) => word.text === text);
  return join(silence(0.3), cut(boat, start, end), silence(0.3));
};

test('fitting the prompt better, or leaving less speech unexplained, never brings a refusal nearer', async () => {
  const { match } = (await engine.manifest()).search;
  const value = fc.double({ min: -3, max: 5, noNaN: true });
  const features = fc.record(Object.fromEntries(MATCH_FEATURES.map((name) => [name, value])));
  const better = fc.constantFrom(
    'gain',
    'totalGain',
    'forcedGain',
    'overReversed',
    'fit',
    'phonesHeard',
    'completeness',
    'speechRead',
  );
  fc.assert(
    fc.property(features, better, (before, name) => {
      expect(matchMargin({ ...before, [name]: before[name] + 0.5 }, match)).toBeGreaterThanOrEqual(
        matchMargin(before, match),
      );
    }),
  );
});

describe('is unscorable', () => {
  test.each([1, 2, 8, 30])('backwards speech, %i times over', async (times) => {
    for (const [samples, text] of [
      [boat, BOAT],
      [goat, GOAT],
    ]) {
      const looped = join(...Array(times).fill(samples.toReversed()));
      expect((await assess(looped, text)).status).toBe('unscorable');
      expect((await assess(looped, `${text} `.repeat(times))).status).toBe('unscorable');
    }
  });

  test.each([
    [48_000, 16_000],
    [44_100, 16_000],
    [16_000, 44_100],
    [16_000, 48_000],
  ])('a WAV of %i Hz whose header says %i', async (real, rate) => {
    expect((await assess(wav(upsample(boat, real), { rate }), BOAT)).status).toBe('unscorable');
  });
});

describe('a word said alone is scored', () => {
  test.each([
    ['boat', 'boat', []],
    ['boat', 'beat', ['beat:mispronounced']],
    ['sail', 'seal', ['seal:mispronounced']],
    ['dark', 'shark', ['shark:mispronounced']],
    ['water', 'kitchen', ['kitchen:mispronounced']],
  ])('"%s" for "%s"', async (spoken, text, expected) => {
    expect(faults(await assess(alone(spoken), text))).toEqual(expected);
  });
});

test.each(['will', 'sail', 'across', 'dark'])(
  '"%s" said eight times is scored, as a text or a choice',
  async (text) => {
    const takes = join(...Array(8).fill(alone(text)));
    expect(await assess(takes, text)).toMatchObject({ status: 'scored', scores: { completeness: 100 } });
    expect((await assess(takes, undefined, { choices: ['kitchen', text] })).choice.index).toBe(1);
  },
);

test.each([
  ['dark', 'darker'],
  ['sail', 'assail'],
])('a vowel that was never said is omitted: "%s" for "%s"', async (spoken, text) => {
  expect(faults(await assess(boat, BOAT.replace(spoken, text)))).toEqual([`${text}:mispronounced`]);
});

test('a syllable that was never said is omitted, and its neighbours are right', async () => {
  const { words } = await assess(boat, BOAT.replace('sail', 'resale'));
  const wrong = words.filter(({ verdict }) => verdict !== 'correct');
  expect(wrong.map(({ text, phones }) => [text, phones.map(({ verdict }) => verdict)])).toEqual([
    ['resale', ['omitted', 'omitted', 'correct', 'correct', 'correct']],
  ]);
});

test.each([
  ['before', () => join(goat, silence(0.5), boat)],
  ['after', () => join(boat, silence(0.5), goat)],
  ['on both sides of', () => join(goat, goat, silence(0.5), boat, silence(0.5), goat)],
])("a teacher's talk %s the reading changes neither verdicts nor words a minute", async (_, sound) => {
  const { words, delivery } = await assess(sound(), BOAT);
  const verdicts = (all) => all.filter(({ span }) => span).map(({ verdict }) => verdict);
  expect(verdicts(words)).toEqual(verdicts(clean.words));
  expect(delivery.wordsPerMinute / clean.delivery.wordsPerMinute).toBeCloseTo(1, 1);
  expect(delivery.pauses).toHaveLength(clean.delivery.pauses.length);
});
