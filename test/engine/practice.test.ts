import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { nodeHost } from '../../engine/hosts/node.ts';
import { createEngine } from '../../engine/index.ts';
import advice from '../../engine/practice/advice.json' with { type: 'json' };
import { practiceFeedback } from '../../engine/practice/feedback.ts';
import { assessmentSchema } from '../../shared/assessment.ts';
import { LANGUAGES } from '../../shared/confusions.ts';
import { wav } from '../../shared/node/wav.ts';
import { isPhone, NOTHING, PHONES } from '../../shared/phones.ts';

const BOAT = 'I think the little boat will sail across the water before dark.';
const engine = createEngine(nodeHost());
const audio = await readFile('docs/samples/rittle.wav');
const { samples } = await engine.decode(audio);
const acoustics = await engine.hear(samples);
const judge = async (practice, text = BOAT) =>
  engine.judge(
    { prompt: await engine.readPrompt({ text }), samples, accent: 'any', strictness: 'standard', practice },
    acoustics,
  );
const plain = await judge();

test.each(Object.keys(LANGUAGES))('feedback for %s changes no score and no verdict', async (firstLanguage) => {
  const { words, scores, practice } = await judge(firstLanguage);
  expect([words, scores, plain.practice]).toEqual([plain.words, plain.scores, undefined]);
  expect(assessmentSchema.shape.practice.parse(practice).feedback.length).toBeGreaterThan(0);
  for (const { word, phone, target } of practice.feedback) expect(words[word].phones[phone].phone).toBe(target.phone);
  for (const [target, substitute] of LANGUAGES[firstLanguage].pairs.map((pair) => pair.split(' ')))
    expect([isPhone(target), isPhone(substitute) || substitute === NOTHING]).toEqual([true, true]);
});

test('it hears the planted substitute, and the targets elsewhere, past a word that was added', async () => {
  const { words, practice } = await judge('ko', BOAT.replace('think ', ''));
  const substitutes = practice.feedback.filter(({ heard, target }) => heard?.phone !== target.phone);
  expect(substitutes).toMatchObject([{ phone: 0, heard: { phone: 'R' }, advice: advice.L }]);
  expect([words[1].verdict, words[substitutes[0].word].text]).toEqual(['inserted', 'little']);
  expect(substitutes[0].confidence).toBeGreaterThan(0.8);
});

test('it hears that a sound was dropped', async () => {
  const { words, practice } = await judge('vi', BOAT.replace('boat', 'boats'));
  const dropped = practice.feedback.filter(({ heard }) => heard?.phone === NOTHING);
  expect(dropped.map(({ word, target }) => [words[word].text, target.phone])).toEqual([['boats', 'S']]);
});

test("a substitute has the accent's own IPA", async () => {
  const { practice } = await engine.assess({ audio, text: BOAT, accent: 'en-GB', practice: { firstLanguage: 'es' } });
  expect(practice.feedback.find(({ target }) => target.phone === 'OW')).toMatchObject({
    target: { ipa: 'əʊ' },
    substitute: { ipa: 'ɔː' },
  });
});

test('an unscorable recording gets none', async () => {
  const request = { audio: wav(new Int16Array(16_000)), text: BOAT, practice: { firstLanguage: 'ko' } };
  expect(await engine.assess(request)).not.toHaveProperty('practice');
});

/** Mandarin speakers say W for L, or less often nothing. */
function feedbackOnL(judgement, probabilities, acceptedAs) {
  const words = [{ phones: [{ phone: 'L', ipa: 'l', ...judgement }] }];
  const said = Float32Array.from([...PHONES, NOTHING], (phone) => probabilities[phone] ?? 0);
  const aligned = [{ kind: 'read', phones: [{ phone: 'L', acceptedAs }] }];
  return practiceFeedback('zh', { words: aligned, said, accent: 'any' }, words).feedback;
}

test.each([
  [{ verdict: 'correct' }, { L: 0.9, '-': 0.1 }, 'W', 'L', false],
  [{ verdict: 'correct' }, { L: 0.3, W: 0.1, R: 0.3, N: 0.3 }, 'W', 'L', false],
  [{ verdict: 'correct' }, { L: 0.3, W: 0.4, R: 0.3 }, 'W', undefined, false],
  [{ verdict: 'correct' }, { L: 0.2, W: 0.8 }, 'W', 'W', true],
  [{ verdict: 'correct' }, { L: 0.2, W: 0.1, '-': 0.7 }, '-', '-', true],
  [{ verdict: 'mispronounced' }, { L: 0.9, W: 0.1 }, 'W', 'L', true],
  [{ verdict: 'mispronounced' }, { L: 0.1, W: 0.2, N: 0.4, R: 0.3 }, 'W', undefined, false],
  [{ verdict: 'mispronounced', heard: { phone: 'W' } }, { L: 0.2, W: 0.8 }, 'W', 'W', false],
  [{ verdict: 'mispronounced', heard: { phone: 'N' } }, { L: 0.5, N: 0.5 }, 'W', undefined, false],
  [{ verdict: 'omitted' }, { L: 0.1, '-': 0.9 }, '-', '-', false],
])('beside %j and %j, it sets L against %s and hears %s; finer: %s', (judgement, said, substitute, heard, finer) => {
  const [one] = feedbackOnL(judgement, said);
  expect([one.substitute.phone, one.heard?.phone, 'finerJudgement' in one]).toEqual([substitute, heard, finer]);
});

test('its confidence is between the two sounds alone', () => {
  expect(feedbackOnL({ verdict: 'correct' }, { L: 0.6, W: 0.2, N: 0.2 })[0].confidence).toBe(0.75);
});

test('a sound that the accent accepts gets no feedback', () => {
  expect(feedbackOnL({ verdict: 'correct' }, { W: 1 }, 'a rule')).toEqual([]);
});

test('every phone has its advice', () => {
  expect(Object.keys(advice)).toEqual(PHONES);
});
