import { expect, test } from 'vitest';
import { RATINGS } from '../../engine/artifacts.ts';
import { aggregate } from '../../engine/verdict/aggregate.ts';
import { parseSounds } from '../../shared/phones.ts';

const THRESHOLDS = { errorProbability: 0.3, extraPhoneGain: 15, stressError: null };

/** The word "winter", five frames a phone, rated well except where `ratings` say otherwise. */
function judge({ ratings = {}, phones = {}, extraPhones = [], thresholds } = {}) {
  const aligned = parseSounds('W IH1 N T ER0').map((sound, i) => ({
    ...sound,
    startFrame: 5 * i,
    endFrame: 5 * i + 5,
    ...phones[i],
  }));
  const word = {
    kind: 'read',
    text: 'winter',
    span: [0, 6],
    spoken: 'winter',
    guessed: false,
    startFrame: 0,
    endFrame: 25,
    phones: aligned,
    extraPhones,
  };
  const usual = (name) => (/error|Error|another|nothing/.test(name) ? 0.02 : 0.9);
  const rated = RATINGS.map((name) => [name, Float32Array.from(aligned, (_, i) => ratings[name]?.[i] ?? usual(name))]);
  return aggregate({ words: [word], ratings: Object.fromEntries(rated) }, { ...THRESHOLDS, ...thresholds }).words[0];
}

test('a word is correct when every phone is', () => {
  expect(judge()).toMatchObject({
    verdict: 'correct',
    score: 90,
    start: 0,
    end: 0.5,
    syllables: [
      { ipa: 'wɪn', end: 0.3 },
      { ipa: 'tɚ', start: 0.3 },
    ],
  });
});

test.each([
  ['substitution', { phones: { 1: { heard: 'IY' } } }, { verdict: 'mispronounced', heard: { phone: 'IY', ipa: 'i' } }],
  ['distortion', {}, { verdict: 'mispronounced' }],
  ['deletion', { ratings: { nothingSaid: { 1: 0.8 } } }, { verdict: 'omitted', start: null }],
])('one %s fails the word, and caps the scores', (errorType, change, expected) => {
  const word = judge({ ...change, ratings: { errorProbability: { 1: 0.9 }, ...change.ratings } });
  expect(word.verdict).toBe('mispronounced');
  expect(word.phones[1]).toMatchObject({ errorType, errorProbability: 0.9, ...expected });
  expect(Math.max(word.score, word.phones[1].score)).toBeLessThan(60);
  expect(word.phones.filter((phone) => phone.verdict === 'correct')).toHaveLength(4);
});

test('an added phone fails the word only past its threshold', () => {
  const withGain = (gain) => judge({ extraPhones: [{ phone: 'AH', before: 5, gain }] });
  expect(withGain(14)).toMatchObject({ verdict: 'correct', insertedPhones: [] });
  expect(withGain(15)).toMatchObject({
    verdict: 'mispronounced',
    insertedPhones: [{ phone: 'AH', ipa: 'ə', before: 5 }],
  });
});

test('a phone that a rule lets go unsaid never fails a word', () => {
  const word = judge({
    phones: { 3: { endFrame: 15, acceptedAs: 'nasal flap' } },
    ratings: { errorProbability: { 3: 0.99 } },
  });
  expect(word).toMatchObject({ verdict: 'correct', phones: { 3: { verdict: 'correct', acceptedAs: 'nasal flap' } } });
});

test('stress has a verdict only where the models have a threshold, and never fails the word', () => {
  const ratings = { stressError: Array(5).fill(0.8) };
  expect(judge({ ratings })).toMatchObject({ verdict: 'correct', stressScore: 20, stressVerdict: null });
  expect(judge({ ratings, thresholds: { stressError: 0.5 } })).toMatchObject({
    verdict: 'correct',
    stressVerdict: 'wrong',
  });
});
