import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nodeHost } from '../../../engine/hosts/node.ts';
import { createEngine } from '../../../engine/index.ts';
import { roomNoise, withPauses } from '../../../models/evaluation/audio-edits.ts';
import { batchingJudge } from '../../../models/evaluation/batches.ts';
import { acrossSpeakers } from '../../../models/evaluation/material.ts';
import { meanOfGroups, measure } from '../../../models/evaluation/metrics.ts';
import { Random } from '../../../models/evaluation/random.ts';
import { CONFUSIONS, Vocabulary } from '../../../models/evaluation/vocabulary.ts';
import { replaced, variedCases } from '../../../models/evaluation/word-trials.ts';

const vocabulary = await Vocabulary.load(createEngine(nodeHost()));
const place = (text, at) => ({ words: text.split(' '), at });

test('minimal pairs are everyday words, one stressed vowel or one consonant away', () => {
  expect(new Set(CONFUSIONS).size).toBe(30);
  expect(vocabulary.minimalPairs('SINK')).toContainEqual({ confusion: 'TH>S', asked: 'think' });
  expect(vocabulary.minimalPairs('man,')).toContainEqual({ confusion: 'EH>AE', asked: 'men' });
  expect(vocabulary.minimalPairs('Zalmora')).toEqual([]);
});

test.each([
  ['a latter day', 'ladder', false],
  ['the price tag', 'prize', false],
  ['the price is', 'prize', true],
  ['we sink now', 'think', true],
])('in "%s", %s is surely another word: %s', async (text, asked, differ) => {
  expect(await vocabulary.differ(place(text, 1), asked)).toBe(differ);
});

test('a planted error is left out where the accent accepts it', async () => {
  expect(await vocabulary.accepts(place('cheese sandwich', 0), 'Z>S')).toBe(true);
  expect(await vocabulary.accepts(place('cheese again', 0), 'Z>S')).toBe(false);
});

test('a prefix is one in spelling and in sound', () => {
  expect(['natural', 'possible', 'table'].map((word) => vocabulary.withPrefix(word))).toEqual([
    'unnatural',
    'impossible',
    undefined,
  ]);
});

test('a replaced word keeps its punctuation, and the capitals of a transcript', () => {
  expect(replaced(place('I "sink," so', 1), 'think').join(' ')).toBe('I "think," so');
  expect(replaced(place('I SINK SO', 1), 'think').join(' ')).toBe('I THINK SO');
});

test('cases are spread over words, and samples over speakers', async () => {
  const cases = ['a', 'a', 'a', 'b', 'c'].map((word) => place(word, 0));
  const chosen = await variedCases(cases, 3, async ({ words }) => words[0] !== 'c');
  expect(chosen.map(({ words }) => words[0])).toEqual(['a', 'b', 'a']);
  fc.assert(
    fc.property(fc.array(fc.constantFrom('p', 'q', 'r', 's')), (speakers) => {
      const ordered = acrossSpeakers(speakers.map((speaker) => ({ speaker }))).map(({ speaker }) => speaker);
      expect(ordered.toSorted()).toEqual(speakers.toSorted());
      expect(new Set(ordered.slice(0, new Set(speakers).size))).toEqual(new Set(speakers));
    }),
  );
});

test('every confusion has the same weight, however many trials it has', () => {
  const pairs = [...Array(9).fill({ ours: 1, truth: 0 }), { ours: 0, truth: 2 }];
  expect(measure(meanOfGroups(3), pairs)).toBe(0.5);
});

test('each source goes to the backend once, with each different request once', async () => {
  const sources = Array.from({ length: 4 }, (_, index) => async () => Int16Array.of(index));
  const asked = fc.array(fc.tuple(fc.nat(3), fc.constantFrom('a', 'b', 'c')));
  await fc.assert(
    fc.asyncProperty(asked, fc.integer({ min: 1, max: 3 }), async (requests, size) => {
      const batches = [];
      const judge = batchingJudge({
        size,
        judge: async (batch) => {
          batches.push(batch);
          return batch.requests.map(({ text }) => `${batch.audio[0]},${text}`);
        },
      });
      const answers = await Promise.all(requests.map(([source, text]) => judge(sources[source], { text })));
      expect(answers).toEqual(requests.map(String));
      expect(batches).toHaveLength(new Set(requests.map(([source]) => source)).size);
      expect(batches.flatMap((batch) => batch.requests)).toHaveLength(new Set(answers).size);
    }),
  );
});

test('a file that cannot be read stops the evaluation with its name', async () => {
  const judge = batchingJudge({ size: 1, judge: async () => [] });
  await expect(judge('nowhere.wav', { text: 'a' })).rejects.toThrow('nowhere.wav');
});

test("room noise has the level of the recording's quiet, and pauses lose no speech", () => {
  const random = new Random(1);
  const samples = Int16Array.from({ length: 32_000 }, (_, i) => random.between(-1, 1) * (i < 8000 ? 100 : 10_000));
  const noise = roomNoise(samples, 2, random);
  const level = (values) => Math.sqrt(values.reduce((total, value) => total + value ** 2, 0) / values.length);
  expect(level(noise) / level(samples.subarray(0, 8000))).toBeCloseTo(1, 0.7);
  const paused = withPauses(samples, [0.75, 1.5], () => noise);
  expect(paused).toHaveLength(96_000);
  expect(paused.subarray(45_000, 55_000)).toEqual(samples.subarray(13_000, 23_000));
});
