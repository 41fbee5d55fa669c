// A spelling that a lesson names may be read as its sound, and as its letters.

import { expect, test } from 'vitest';
import { accepts, read } from '../../support/parts.ts';

/** Each way of saying the first part that is written so. */
async function ways(text, written, accent = 'en-US') {
  const { readings } = (await read(text, { accent })).find((part) => part.text === written);
  expect(readings.flat().filter(({ guessed }) => guessed)).toEqual([]);
  return readings.flatMap((words) =>
    words.length > 1 ? [words.map(({ pronunciations }) => pronunciations[0]).join(' ')] : words[0].pronunciations,
  );
}

test.each([
  ['The th sound', 'th', 'TH', 'DH', 'T IY1 EY1 CH'],
  ['The TH sound', 'TH', 'TH', 'T IY1 EY1 CH'],
  ['Th', 'Th', 'TH'],
  ['sh as in ship', 'sh', 'SH', 'EH1 S EY1 CH'],
  ['Ch, ch, chair', 'Ch', 'CH', 'CH AH0'],
  ['ch as in school', 'ch', 'K'],
  ['Find ph and wh.', 'ph', 'F'],
  ['Words that end in -ng', 'ng', 'NG', 'EH1 N JH IY1'],
  ['ck', 'ck', 'K', 'S IY1 K EY1'],
  ['Say oo', 'oo', 'UW1', 'UH1', 'OW1 OW1'],
  ['ai, ee, ie', 'ai', 'EY1'],
  ['ai, ee, ie', 'ie', 'AY1'],
  ['bl, st, str', 'st', 'S T'],
  ['the or sound', 'or', 'AO1 R', 'OW1 AA1 R'],
  ['a-e as in cake', 'a-e', 'EY1'],
  ['b, b, ball', 'b', 'B', 'B AH0', 'B IY1'],
  ['a as in cat', 'a', 'AE1', 'EY1'],
  ['the s sound', 's', 'S', 'EH1 S'],
  ['"W-w-what?"', 'W', 'W AH0'],
  ['c-a-t', 'c-a-t', 'K AE1 T', 'S IY1 EY1 T IY1'],
  ['sh-ee-p', 'sh-ee-p', 'SH IY1 P'],
])('in %j, %j is a sound', async (text, written, ...right) => {
  expect(await ways(text, written)).toEqual(expect.arrayContaining(right));
});

test.each([
  ['th as in thin', 'th', 'DH'],
  ['th, th, this', 'th', 'TH'],
  ['oo as in book', 'oo', 'UW1'],
  ['ch as in chair', 'ch', 'SH'],
  ['ai as in rain', 'ai', 'AY1'],
  ['a as in cat', 'a', 'AH0'],
  ['the long a sound', 'a', 'AE1'],
  ['I heard a sound', 'a', 'AE1'],
  ['light or sound', 'or', 'OW1 AA1 R'],
  ['sh or ch', 'or', 'OW1 AA1 R'],
  ['a, b, c', 'b', 'B'],
  ['b is for ball', 'b', 'B'],
  ['S as in Sam', 'S', 'S'],
  ['AI is here', 'AI', 'EY1'],
  ['see ch. 5', 'ch.', 'CH'],
  ['the pH of soil', 'pH', 'F'],
])('in %j, %j is not %j', async (text, written, wrong) => {
  expect(await ways(text, written)).not.toContain(wrong);
});

test("a spelling's sound follows the accent", async () => {
  expect(await ways('ar as in car', 'ar', 'en-GB')).toContain('AA1');
  expect(await ways('ar as in car', 'ar', 'en-US')).not.toContain('AA1');
});

test('a word that is sounded out has a part for each sound', async () => {
  expect(accepts(await read('sh-ee-p'), 'sh ee p')).toBe(true);
});
