import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { summarise } from '../../engine/summary/summary.ts';
import { tallyOf } from '../../engine/summary/tally.ts';
import { Random } from '../../models/evaluation/random.ts';
import { SUMMARY_SCORES } from '../../shared/summary.ts';

let clock = 0;

/** With a null score it is unscorable. */
function tally(textKey, score, words = []) {
  const scores = score === null ? null : Object.fromEntries(SUMMARY_SCORES.map((name) => [name, score]));
  return tallyOf(
    { status: scores ? 'scored' : 'unscorable', model: 'm', scores, words },
    { textKey, createdAt: clock++ },
  );
}

const sitting = (scores) => scores.map((score, index) => tally(`${index}`, score));
const overall = (...inputs) => summarise(...inputs).scores.overall;

describe('the standard error', () => {
  test.each([
    [3, 6.5],
    [10, 4],
    [10, 10],
    [10, 20],
    [40, 12],
  ])('covers the true score in about 95 of 100 sittings of %i sentences that spread by %d', (count, spread) => {
    const random = new Random(1);
    const normal = () => Math.sqrt(-2 * Math.log(1 - random.between(0, 1))) * Math.cos(random.between(0, 2 * Math.PI));
    const covered = Array.from({ length: 1000 }, () => {
      const truth = random.between(45, 55);
      const { value, standardError } = overall(sitting(Array.from({ length: count }, () => truth + spread * normal())));
      return Math.abs(value - truth) <= 1.96 * standardError;
    });
    expect(covered.filter(Boolean).length).toBeGreaterThan(900);
    expect(covered.filter(Boolean).length).toBeLessThan(990);
  });

  test('is not small because a few scores agree, nor because one text was read many times', () => {
    expect(overall(sitting([80, 80])).standardError).toBeGreaterThan(4);
    const repeats = Array.from({ length: 50 }, () => tally('same', 80));
    expect(overall(repeats)).toEqual(overall(repeats.slice(0, 1)));
  });
});

test('of the attempts at a text, a scored one is chosen if there is any', () => {
  const tallies = [null, 50, 90, 70, null].map((score) => tally('a', score)).concat(tally('b', null), tally('b', null));
  const chosen = ['all', 'first', 'last', 'best'].map((attempts) => summarise(tallies, attempts));
  expect(chosen.map(({ scores, assessments, unscorable }) => [scores.overall.value, assessments, unscorable])).toEqual([
    [70, 7, 4],
    [50, 2, 1],
    [70, 2, 1],
    [90, 2, 1],
  ]);
});

const word = (verdict, ...phones) => ({ verdict, phones });
const right = (phone, ipa = phone) => ({ phone, ipa, verdict: 'correct' });
const wrong = (phone, heard, ipa = phone) => ({
  phone,
  ipa,
  verdict: 'mispronounced',
  heard: heard && { phone: heard, ipa: heard },
});
const times = (count, phone) => Array(count).fill(phone);

test('the weakest sound is one that was often wrong, and not one that was wrong at its only try', () => {
  const phones = [
    wrong('ZH'),
    ...[wrong('TH', 'F'), wrong('TH'), ...times(4, wrong('TH', 'S')), ...times(3, right('TH'))],
    ...[{ ...right('T'), verdict: 'omitted' }, ...times(99, right('T'))],
    ...[wrong('AH', 'AA', 'ʌ'), ...times(30, right('AH', 'ə'))],
    right('OY'),
  ];
  const untried = ['omitted', 'unjudged', 'unreached'].map((verdict) =>
    word(verdict, { ...right('K'), verdict: 'omitted' }),
  );
  const summary = summarise([tally('a', 50, [word('mispronounced', ...phones), ...untried])]);
  expect(summary.phones.map(({ ipa, errors, tries }) => `${ipa} ${errors}/${tries}`)).toEqual([
    'TH 6/9',
    'ZH 1/1',
    'ʌ 1/31',
    'T 1/100',
    'OY 0/1',
  ]);
  expect(summary.phones[0].heard).toEqual([
    { phone: 'S', ipa: 'S', count: 4 },
    { phone: 'F', ipa: 'F', count: 1 },
  ]);
});

test('no sound is lost or counted twice, and the order of the assessments does not matter', () => {
  const phone = fc.constantFrom(
    right('TH'),
    wrong('TH', 'S'),
    wrong('TH', 'F'),
    wrong('L'),
    right('AH', 'ə'),
    right('AH'),
  );
  const reading = fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.option(fc.nat(100)), fc.array(phone));
  fc.assert(
    fc.property(fc.array(reading), fc.constantFrom('all', 'first', 'last', 'best'), (readings, attempts) => {
      const tallies = readings.map(([text, score, phones]) => tally(text, score, [word('correct', ...phones)]));
      expect(summarise(tallies.toReversed(), attempts)).toEqual(summarise(tallies, attempts));
      const tried = readings.flatMap(([, score, phones]) => (score === null ? [] : phones));
      expect(summarise(tallies).phones.reduce((total, { tries }) => total + tries, 0)).toBe(tried.length);
    }),
  );
});
