import { expect, test } from 'vitest';
import advice from '../../engine/practice/advice.json' with { type: 'json' };
import { practiceFeedback } from '../../engine/practice/feedback.ts';
import { confusionsOf, LANGUAGES } from '../../shared/confusions.ts';
import { isPhone, PHONES } from '../../shared/phones.ts';
import { silence } from '../support/sound.ts';
import { BOAT, file, post } from '../support/worker.ts';

const audio = await file('docs/samples/rittle.wav');
const assess = async (fields) => (await post({ audio, text: BOAT, ...fields })).json();
const plain = await assess({});

test.each(Object.keys(LANGUAGES))('feedback for %s changes no score and no verdict', async (firstLanguage) => {
  const { words, scores, practice } = await assess({ practice: { firstLanguage } });
  expect([words, scores, plain.practice]).toEqual([plain.words, plain.scores, undefined]);
  expect(practice.feedback.length).toBeGreaterThan(0);
  for (const { word, phone, target } of practice.feedback) expect(words[word].phones[phone].phone).toBe(target.phone);
  const pairs = confusionsOf(firstLanguage);
  expect([pairs.flat().every(isPhone), new Map(pairs).size]).toEqual([true, pairs.length]);
});

test('it hears the planted substitute, and the targets elsewhere, past a word that was added', async () => {
  const { words, practice } = await assess({ text: BOAT.replace('think ', ''), practice: { firstLanguage: 'KO-kr' } });
  const substitutes = practice.feedback.filter(({ heard, target }) => heard.phone !== target.phone);
  expect(substitutes).toMatchObject([{ phone: 0, heard: { phone: 'R' }, advice: advice.L }]);
  expect([words[1].verdict, words[substitutes[0].word].text]).toEqual(['inserted', 'little']);
  expect(substitutes[0].confidence).toBeGreaterThan(0.8);
});

test('an unscorable recording gets none', async () => {
  expect(await assess({ audio: silence(1), practice: { firstLanguage: 'ko' } })).not.toHaveProperty('practice');
});

test.each([
  [{ verdict: 'correct' }, 0.9, 'L', false],
  [{ verdict: 'correct' }, 0.2, 'R', true],
  [{ verdict: 'mispronounced' }, 0.9, 'L', true],
  [{ verdict: 'mispronounced', heard: { phone: 'R' } }, 0.2, 'R', false],
  [{ verdict: 'mispronounced', heard: { phone: 'N' } }, 0.9, undefined, false],
  [{ verdict: 'omitted' }, 0.9, undefined, false],
])('beside %j, at %f it hears %s, and says that it is finer: %s', (judgement, probability, heard, finer) => {
  const words = [{ phones: [{ phone: 'L', ipa: 'l', ...judgement }] }];
  const [one] = practiceFeedback(
    { firstLanguage: 'ko', places: [[0, 0]], targetProbability: [probability] },
    words,
    words,
  ).feedback;
  expect([one.heard?.phone, 'finerJudgement' in one]).toEqual([heard, finer]);
});

test('every phone has its advice', () => {
  expect(Object.keys(advice)).toEqual(PHONES);
});
