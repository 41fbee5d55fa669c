// Worksheets, exam papers and timetables, American and British.

import { expect, test } from 'vitest';
import { accepts, read, required } from '../../support/parts.ts';

test.each([
  ['Name ______ Date ______\nFeed the hens.', 'feed the hens'],
  ['Feed the hens.\nScore: ____ / 10', 'feed the hens'],
  ['Feed the hens.\nTotal: 6 marks\n[Turn over', 'feed the hens'],
  ['Feed the hens.\nCopyright 2019 Hill Press\nAll rights reserved.', 'feed the hens'],
  ['Hens fly. T / F\nPigs swim.\tTrue  False\nDo cows sing? Yes/No', 'hens fly pigs swim do cows sing'],
  ['It is a ______ hen. BEAUTY', 'it is a hen'],
  ['How many?\nA 12\nB 15\nC 18', 'how many twelve fifteen eighteen'],
  ['How much?\nA £5   B £10   C £15', 'how much five pounds ten pounds fifteen pounds'],
  ['How many?\nA 12 B 15 C 18', 'how many twelve fifteen eighteen'],
  ['A\nHens lay eggs.\nB\nCows give milk.', 'hens lay eggs cows give milk'],
  ['1\nHens lay eggs.\n2\nCows give milk.', 'hens lay eggs cows give milk'],
  ['Hens lay.[note 3][4] Cows moo.[who?][a]', 'hens lay cows moo'],
  ['Police officer 1: Stop!\nMan in shop: Why?', 'stop why'],
  ['Enter FARMER and WIFE\nFeed the hens.\nExeunt', 'feed the hens'],
])('the layout of %j is optional', async (text, words) => {
  expect(await required(text)).toBe(words);
});

test.each([
  ['Turn over.\nSit up.', 'turn over sit up'],
  ['Name three hens.', 'name three hens'],
  ['Answer Yes / No', 'answer yes no'],
  ['I ____ it on TV', 'i it on t v'],
  ['Enter the barn.', 'enter the barn'],
  ['A\nApple\nB\nBall', 'a apple b ball'],
  ['A 12 year old ran.\nA 9 year old fell.', 'a twelve year old ran a nine year old fell'],
])('but all of %j must be read', async (text, words) => {
  expect(await required(text)).toBe(words);
});

test.each(['She . . . . . . home', 'She ——— home', 'She … (go) home'])('%j has a blank', async (text) => {
  const [, part] = await read(text);
  expect(part).toMatchObject({ optional: true, readings: [[{ guessed: true }]] });
});

test.each([
  ['a $100 bill', 'a hundred dollar bill', 'a one hundred dollar bill'],
  ['the first 1,000 days', 'the first thousand days'],
  ['her 100th race', 'her hundredth race'],
  ['the top 150', 'the top hundred and fifty'],
  ['12 500 hens', 'twelve thousand five hundred hens', 'twelve five hundred hens'],
  ['£12 500', 'twelve thousand five hundred pounds'],
  ['$149.99', 'one forty nine ninety nine'],
  ['3.5%', 'three and a half percent'],
  ['0–0 and 2-2', 'nil nil and two all'],
  ['0800 123 456', 'oh eight hundred one two three four five six'],
  ['2 + 3 - 1 = 4', 'two add three subtract one equals four'],
  ['A-N-N-A', 'a double n a', 'a n n a'],
  ['hen (n) feed (v.)', 'hen noun feed verb', 'hen feed'],
  ['Mon, Wed and Sat', 'monday wednesday and saturday'],
  ['Jan\tFeb\tMar', 'january february march'],
  ['closed on Sun', 'closed on sunday'],
  ['9 a.m. – 5 p.m.', 'nine a m to five p m'],
  ['9:00 AM - noon', 'nine a m until noon'],
  ['5 May – 7 June', 'the fifth of may to the seventh of june'],
  ['May 5 – June 7', 'may fifth through june seventh'],
  ['300 BC – 200 BC', 'three hundred b c to two hundred b c'],
  ['1914–18', 'nineteen fourteen to eighteen', 'nineteen fourteen to nineteen eighteen'],
  ['1225–1275 words', 'one thousand two hundred twenty five to one thousand two hundred seventy five words'],
  ['1987 - 1234', 'one thousand nine hundred eighty seven minus one thousand two hundred thirty four'],
  ['the $5 online voucher', 'the five dollar online voucher'],
  ['Add 1234 and 1567', 'add one thousand two hundred thirty four and one thousand five hundred sixty seven'],
  ['3 PM EST, Tue', 'three p m e s t tuesday'],
  ['the $90 bed', 'the ninety dollar bed'],
])('%j', async (text, ...readings) => {
  const parts = await read(text);
  expect(readings.filter((reading) => !accepts(parts, reading))).toEqual([]);
});

test.each([
  ['I have 100 hens', 'i have hundred hens'],
  ['Seats cost $5 online', 'seats cost five dollar online'],
  ['She walks 5 km daily', 'she walks five kilometer daily'],
  ['I have $5 saved', 'i have five dollar saved'],
  ['The $5 went on food', 'the five dollar went on food'],
  ['from 1990 to 1995', 'from one thousand nine hundred ninety to nineteen ninety five'],
  ['1812–1870', 'eighteen twelve to one thousand eight hundred seventy'],
  ['in 1066', 'in one thousand sixty six'],
  ['The Sun is hot', 'the sunday is hot'],
])('%j is not %j', async (text, reading) => {
  expect(accepts(await read(text), reading)).toBe(false);
});

test('the "long a" is never "uh"', async () => {
  const [, , letter] = await read('the long a in cake');
  expect(letter.readings[0][0].pronunciations).toEqual(['EY1']);
});
