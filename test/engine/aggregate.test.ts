import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RATINGS } from '../../engine/artifacts.ts';
import { aggregate } from '../../engine/verdict/aggregate.ts';
import { CLASSES, PHONE_ID, parseSounds, SILENCE } from '../../shared/phones.ts';
import { isFlagged } from '../../shared/verdicts.ts';

const SETTINGS = {
  thresholds: {
    errorProbability: 0.3,
    plainlyWrong: 0.9,
    extraPhoneGain: { lenient: 15, standard: 10, strict: 5 },
    stressError: 0.7,
  },
  fluency: { pausing: 0.4, slowness: 0.5, repairs: 0.4 },
};
const STRICTNESSES = ['lenient', 'standard', 'strict'];

/**
 * The word "winter" once for each of `changes`, five frames a phone, and said well but for those. `said` has a phone's
 * index, and then the probabilities of other sounds. `wait` is the frames before the word. One that is `skipped` is not said.
 */
function read(changes, strictness = 'standard') {
  let end = 0;
  const words = changes.map(({ phones = {}, extraPhones = [], wait = 0, boundary, skipped }) => {
    const written = { text: 'winter', span: [0, 6], spoken: 'winter', guessed: false };
    if (skipped) return { kind: 'omitted', ...written, phones: parseSounds('W IH1 N T ER0') };
    const startFrame = end + wait;
    end = startFrame + 25;
    const aligned = parseSounds('W IH1 N T ER0').map((sound, i) => ({
      ...sound,
      startFrame: startFrame + 5 * i,
      endFrame: startFrame + 5 * i + 5,
      ...phones[i],
    }));
    return { kind: 'read', ...written, startFrame, endFrame: end, phones: aligned, extraPhones, boundary };
  });
  const rows = changes.flatMap((change, word) =>
    change.skipped ? [] : words[word].phones.map(({ phone }, i) => ({ change, phone, i })),
  );
  const rated = RATINGS.map((name) => [
    name,
    Float32Array.from(rows, ({ change, i }) => change.ratings?.[name]?.[i] ?? (/error/i.test(name) ? 0.02 : 0.9)),
  ]);
  const said = new Float32Array(rows.length * CLASSES);
  rows.forEach(({ change, phone, i }, row) => {
    said[row * CLASSES + PHONE_ID[phone]] = 1;
    for (const [other, probability] of Object.entries(change.said?.[i] ?? {})) {
      said[row * CLASSES + (PHONE_ID[other] ?? SILENCE)] = probability;
      said[row * CLASSES + PHONE_ID[phone]] -= probability;
    }
  });
  return aggregate({ words, ratings: Object.fromEntries(rated), said, strictness, accent: 'any' }, SETTINGS);
}

const judge = (change = {}, strictness = undefined) => read([change], strictness).words[0];
const flaggedAt = (change) => STRICTNESSES.filter((strictness) => isFlagged(judge(change, strictness)));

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
  ['substitution', { IY: 0.999 }, { verdict: 'mispronounced', heard: { phone: 'IY', ipa: 'i' } }],
  ['distortion', { IY: 0.499, EH: 0.3, EY: 0.2 }, { verdict: 'mispronounced' }],
  ['distortion', { S: 0.999 }, { verdict: 'mispronounced' }],
  ['deletion', { '-': 0.999 }, { verdict: 'omitted', start: null }],
])('one %s fails the word: %o', (errorType, said, expected) => {
  const word = judge({ said: { 1: said } });
  expect(word.verdict).toBe('mispronounced');
  expect(word.phones[1]).toMatchObject({ errorType, errorProbability: 0.999, ...expected });
  expect(word.phones[1].heard).toEqual(expected.heard);
  expect(Math.max(word.score, word.phones[1].score)).toBeLessThan(60);
  expect(word.phones.filter((phone) => phone.verdict === 'correct')).toHaveLength(4);
});

test('each strictness flags what the one before it does, and more', () => {
  expect(flaggedAt({ ratings: { errorProbability: { 1: 0.31 } } })).toEqual(STRICTNESSES);
  expect(flaggedAt({ said: { 1: { IY: 1 } } })).toEqual(['standard', 'strict']);
  expect(flaggedAt({ said: { 1: { IY: 0.51 } } })).toEqual(['strict']);
  expect(flaggedAt({ ratings: { errorProbability: { 1: 0.29 } } })).toEqual(['standard', 'strict']);
  expect(flaggedAt({ ratings: { errorProbability: { 1: 0.17 } } })).toEqual(['strict']);
  expect(flaggedAt({ said: { 1: { IY: 0.49 } }, ratings: { errorProbability: { 1: 0.1 } } })).toEqual([]);
});

test('several phones in doubt make another word, though none is plainly wrong', () => {
  const doubts = (...all) => ({ said: all.map((wrong) => ({ IY: wrong })) });
  expect(flaggedAt(doubts(0.8, 0.8, 0.4, 0.4))).toEqual(['strict']);
  expect(flaggedAt(doubts(0.85, 0.85, 0.45, 0.45))).toEqual(['standard', 'strict']);
  const flagged = judge(doubts(0.85, 0.85, 0.45, 0.45)).phones.map(({ verdict }) => verdict !== 'correct');
  expect(flagged).toEqual([true, true, false, false, false]);
});

test('an added phone fails the word only past its threshold', () => {
  const withGain = (gain) => ({ extraPhones: [{ phone: 'AH', before: 5, gain }] });
  expect([4, 5, 10, 15].map((gain) => flaggedAt(withGain(gain)).length)).toEqual([0, 1, 2, 3]);
  expect(judge(withGain(9)).insertedPhones).toEqual([]);
  expect(judge(withGain(10)).insertedPhones).toEqual([{ phone: 'AH', ipa: 'ə', before: 5 }]);
});

test('a rival fails the phones that it lacks, past the same thresholds, and names what it has there', () => {
  const withRival = (phone, gain) => ({ phones: { 1: { rival: { phone, gain } } } });
  expect([4, 5.1, 9.9, 10.1, 12, 15.1].map((gain) => flaggedAt(withRival('AE', gain)).length)).toEqual([
    0, 1, 1, 2, 2, 3,
  ]);
  expect(judge(withRival('AE', 11)).phones[1]).toMatchObject({ errorType: 'substitution', heard: { phone: 'AE' } });
  expect(judge(withRival(null, 11)).phones[1]).toMatchObject({ verdict: 'omitted', errorType: 'deletion' });
  expect(judge({ ...withRival('AE', 11), said: { 1: { IY: 0.999 } } }).phones[1].heard.phone).toBe('IY');
});

test('a phone that a rule lets go unsaid never fails a word', () => {
  const word = judge({
    phones: { 3: { endFrame: 15, acceptedAs: 'nasal flap' } },
    ratings: { errorProbability: { 3: 0.99 } },
    said: { 3: { D: 0.99 } },
  });
  expect(word).toMatchObject({ verdict: 'correct', phones: { 3: { verdict: 'correct', acceptedAs: 'nasal flap' } } });
});

test('wrong stress has its own verdict, and never fails the word', () => {
  const withError = (probability) => judge({ ratings: { stressError: Array(5).fill(probability) } });
  expect(withError(0.6)).toMatchObject({ stressScore: 40, stressVerdict: 'correct' });
  expect(withError(0.8)).toMatchObject({ verdict: 'correct', stressScore: 20, stressVerdict: 'wrong' });
});

test('a pause costs fluency, unless it is at punctuation', () => {
  const fluency = (wait, boundary) => read([{ boundary }, { wait }, {}]).scores.fluency;
  expect(fluency(75)).toBeLessThan(fluency(75, 'clause'));
  expect(fluency(75, 'clause')).toBeLessThan(fluency(75, 'sentence'));
  expect(fluency(75, 'sentence')).toBe(fluency(0, 'sentence'));
  expect(fluency(500, 'sentence')).toBeLessThan(fluency(75));
});

const share = fc.double({ min: 0, max: 1, noNaN: true });
const faults = fc.record({
  marked: share,
  wrong: share,
  alsoWrong: share,
  added: share,
  rival: share,
  lowRating: share,
  wait: share,
});
const changeOf = ({ marked, wrong, alsoWrong, added, rival, lowRating, wait }) => ({
  phones: { 4: { rival: { phone: null, gain: 30 * rival ** 4 } } },
  ratings: { errorProbability: { 0: marked ** 4 }, wordScore: Array(5).fill(1 - lowRating) },
  said: { 1: { IY: wrong }, 2: { M: alsoWrong }, 3: { D: alsoWrong } },
  extraPhones: [{ phone: 'S', before: 5, gain: 20 * added ** 4 }],
  wait: Math.round(100 * wait),
});
const scoresOf = ({ scores, words }) => [
  ...Object.values(scores),
  ...words.flatMap(({ score, phones }) => [score, ...phones.map((phone) => phone.score)]),
];

test('a flagged word scores less than every correct one, and the strictness moves no score', () => {
  fc.assert(
    fc.property(fc.array(faults, { minLength: 2, maxLength: 8 }), (all) => {
      const readings = STRICTNESSES.map((strictness) => read(all.map(changeOf), strictness));
      for (const reading of readings) {
        const scores = (flagged) =>
          reading.words.filter((word) => isFlagged(word) === flagged).map((word) => word.score);
        expect(Math.max(...scores(true))).toBeLessThan(Math.min(...scores(false)));
        expect(scoresOf(reading)).toEqual(scoresOf(readings[0]));
      }
    }),
  );
});

test('more or worse errors never raise a score', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(faults, faults), { minLength: 1, maxLength: 6 }), (pairs) => {
      const worst = pairs.map(([a, b]) => Object.fromEntries(Object.keys(a).map((k) => [k, Math.max(a[k], b[k])])));
      const [before, after] = [pairs.map(([a]) => a), worst].map((all) => scoresOf(read(all.map(changeOf))));
      expect(after.filter((score, index) => score > before[index])).toEqual([]);
    }),
  );
});

test('to skip a word, however badly it would have been said, never raises accuracy', () => {
  fc.assert(
    fc.property(fc.array(faults, { minLength: 2, maxLength: 8 }), fc.nat(), (all, place) => {
      const changes = all.map(changeOf);
      const skipping = changes.with(place % changes.length, { skipped: true });
      expect(read(skipping).scores.accuracy).toBeLessThanOrEqual(read(changes).scores.accuracy);
    }),
  );
});

test('to stop early costs accuracy one word, however many are left', () => {
  const accuracy = (left) => read([{}, {}, {}, ...Array(left).fill({ skipped: true })]).scores.accuracy;
  expect(accuracy(1)).toBeLessThan(accuracy(0));
  expect(accuracy(20)).toBe(accuracy(1));
});
