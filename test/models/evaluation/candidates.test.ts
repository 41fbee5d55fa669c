import { expect, test } from 'vitest';
import { candidates } from '../../../models/evaluation/parts/candidates.ts';
import { SUMMARY_SCORES } from '../../../shared/summary.ts';

/** Three speakers of 20 sentences. The experts mark every TH, and so do we. */
function figuresOf(scoreOf) {
  const learners = [5, 7, 9].flatMap((mark) =>
    Array.from({ length: 20 }, (_, at) => {
      const words = [{ text: `word${at}`, phones: ['TH', 'IH1'], 'phones-accuracy': [0, 2] }];
      const scores = { total: mark, accuracy: mark, fluency: mark, prosodic: mark, words };
      return { id: `${mark}-${100 + at}`, speaker: `${mark}`, path: [mark, at], scores };
    }),
  );
  const phones = [
    { phone: 'TH', ipa: 'θ', verdict: 'mispronounced' },
    { phone: 'IH', ipa: 'ɪ', verdict: 'correct' },
  ];
  const judge = async (path) => ({
    model: 'm',
    scores: Object.fromEntries(SUMMARY_SCORES.map((name) => [name, scoreOf(...path)])),
    words: [{ verdict: 'mispronounced', phones }],
  });
  return candidates({ learners: learners.toReversed(), judge }).then(({ figures }) => figures);
}

test("scores that follow the experts' agree with them, and their halves with each other", async () => {
  expect(await figuresOf((mark) => 10 * mark - 4)).toMatchObject({
    candidateR: { value: expect.closeTo(1), count: 3 },
    candidateDifference: { value: 4 },
    halvesWithinOne: { value: 1 },
    weakestSoundsMarked: { value: 1 },
    otherSoundsMarked: { value: 0 },
  });
});

test('a drift during the sitting shows in its ordered halves, and a wide spread needs more sentences', async () => {
  const figures = await figuresOf((mark, at) => 10 * mark + (at < 10 ? 10 : -10));
  expect(figures.orderedHalvesWithin95.value).toBe(0);
  expect(figures.halvesWithin95.value).toBeGreaterThan(0.8);
  // A spread of 10 needs (10 / 2)² of them.
  expect(figures.sentencesForTwo.value).toBeCloseTo(25, -1);
});
