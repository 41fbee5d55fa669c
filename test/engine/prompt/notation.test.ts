// Notation: every right reading is accepted, and no learner's error among them.

import { expect, test } from 'vitest';
import { accepts, phonesOf, read } from '../../support/parts.ts';

test.each([
  ['It was $9 in June', 'it was nine dollars in june', 'it was nine dollar in june'],
  ['I paid £30 yesterday', 'i paid thirty pounds yesterday', 'i paid thirty pound yesterday'],
  ['$4 million', 'four million dollars', 'four million dollar'],
  ['€1', 'one euro', 'one euros'],
  ['$0.20 each', 'twenty cents each', 'twenty cent each'],
  ['a $20 note', 'a twenty dollar note', 'a twenty dollars note'],
  ['two $20 notes', 'two twenty dollar notes', 'two twenty dollar note'],
  ['It is 8 km away', 'it is eight kilometers away', 'it is eight kilometer away'],
  ['It is 8 m long.', 'it is eight meters long', 'it is eight meter long'],
  ['the 8 m long rope', 'the eight meter long rope', 'the eight long rope'],
  ['an 8 km walk', 'an eight kilometer walk', 'an eight kilometers walk'],
  ['3 kg of rice', 'three kilos of rice', 'three kilo of rice'],
  ['1 kg', 'one kilo', 'one kilos'],
  ['21°C', 'twenty one degrees celsius', 'twenty one degree celsius'],
  ['9 in.', 'nine inches', 'nine inch'],
  ['0.5 kg', 'half a kilo', 'five kilos'],
  ['George VI', 'george the sixth', 'george six'],
  ['World War II', 'world war two', 'world war the second'],
  ['born in 1964', 'born in nineteen sixty four', 'born in one nine six four'],
  ['with Dr. Hill', 'with doctor hill', 'with drive hill'],
  ['on Oak St. today', 'on oak street today', 'on oak saint today'],
  ['in the US', 'in the u s', 'in the us'],
  ['Tea $0.50\nMilk', 'tea fifty cents milk', 'tea fifty cent milk'],
  ['20 g butter', 'twenty grams of butter', 'twenty gram butter'],
  ['1½ cups rice', 'one and a half cups of rice', 'one and half cups rice'],
  ['365 days', 'three hundred and sixty five days', 'three six five days'],
  ['250 ml', 'two hundred fifty milliliters', 'two five zero milliliters'],
  ['It is 300.', 'it is three hundred', 'it is three zero zero'],
  ['the 1976 drought', 'the nineteen seventy six drought', 'the one nine seven six drought'],
  ['In 1969 Ann left', 'in nineteen sixty nine ann left', 'in one thousand nine hundred sixty nine ann left'],
  ['at 7:00', 'at seven', 'at seven hundred'],
  ['x² – 4x + 1', 'x squared minus four x plus one', 'x squared minus four times plus one'],
  ['x - y', 'x minus y', 'x y'],
  ['say "hi"', 'say hi', 'say h i'],
  ['1,2,3', 'one two three', 'one point two three'],
])('%j is %j, and not %j', async (text, right, wrong) => {
  const parts = await read(text);
  expect([accepts(parts, right), accepts(parts, wrong)]).toEqual([true, false]);
});

test.each([
  ['y = ax² + bx', 'y equals ax squared plus b x'],
  ['V = πr²h', 'v equals pi r squared h'],
  ['P = mv²', 'p equals m v squared'],
  ['10⁻⁴ or 3^n', 'ten to the minus four or three to the power of n'],
  ['angle θ', 'angle theta'],
  ['6 m x 9 m', 'six meters by nine meters', 'six by nine meters'],
  ['5" X 7"', 'five by seven inches'],
  ['20cmx30cm', 'twenty centimeters by thirty centimeters'],
  [
    'www.farm.co.uk/join-us',
    'w w w dot farm dot co dot u k slash join dash us',
    'farm dot co dot u k forward slash join us',
  ],
  ['ann_hill@my-farm.org', 'ann underscore hill at my hyphen farm dot org'],
  ["lend sb sth, pull sb's leg", "lend somebody something pull someone's leg"],
  ['W. Oak Ave. NE', 'west oak avenue north east', 'w oak avenue n e'],
  ['Salem, OR and Albany, N.Y.', 'salem oregon and albany new york', 'salem o r and albany n y'],
  ['Miami, Fla.', 'miami florida'],
  ['flight 004', 'flight double oh four', 'flight zero zero four'],
  ['room 7772', 'room triple seven two'],
  ['2,75 l or €3,20', 'two point seven five liters or three euros twenty'],
  ['2.500,5 km', 'two thousand five hundred point five kilometers'],
  ['2.5 hrs', 'two and a half hours'],
  ['3/4 cup', 'three quarters of a cup'],
  ['$3 dollars for ½x', 'three dollars for half x'],
  ['Rs. 40', 'forty rupees'],
  ['flight 370 leaves', 'flight three seven zero leaves'],
  ['07700 900123', 'oh double seven double oh nine double oh one two three'],
  ['100 200 300', 'one hundred two hundred three hundred'],
  ['1 tbsp oil', 'a tablespoon of oil', 'one tablespoon oil'],
  ['180C or 20 degrees F', 'one hundred eighty degrees or twenty degrees fahrenheit'],
  ['Lunch 12.30–2.00', "lunch half past twelve to two o'clock"],
  ['f(x) = 3(x + 1) + x/2', 'f of x equals three times x plus one plus x over two'],
  ['8/2 or 1:50,000', 'eight divided by two or one to fifty thousand'],
  ['6CO2', 'six c o two'],
  ['ex 3 on p45', 'exercise three on page forty five'],
  ["add -ed, -ing or 'ee'", 'add e d i n g or e e', 'add ed ing or ee'],
  ['walk(ed), colo(u)r', 'walked colour', 'walk color'],
  ["I'm = I am", "i'm i am", "i'm means i am"],
  ['for / since', 'for since', 'for or since'],
  ['2 kg bag, 5 kg rocks', 'two kilo bag five kilo rocks'],
  ['yes/no', 'yes no', 'yes or no'],
  ['D-O-G', 'd o g'],
  ['hens &amp; ducks', 'hens and ducks'],
])('%j', async (text, ...readings) => {
  const parts = await read(text);
  expect(readings.filter((reading) => !accepts(parts, reading))).toEqual([]);
});

test.each([
  ['Hepatitis A spreads', 1],
  ['She got an A.', 3],
  ['A is for ant', 0],
  ['Is A bigger?', 1],
  ['from A to Z', 1],
  ['a, b and c', 0],
  ['a + b', 0],
  ['a e i o u', 0],
  ['A-level maths', 0],
  ['(a) ducks', 0],
  ['A', 0],
])('the letter in %j is never "uh"', async (text, part) => {
  expect(await phonesOf(text, part)).toEqual(['EY1']);
});

test.each([
  ['A hen ran', 0],
  ['My plan\nA hen ran', 2],
  ['We read A Tale of Two Cities', 2],
  ['THIS IS A HEN', 2],
  ['I plan a trip', 2],
  ['a T-shirt', 0],
  ['a, an, the', 0],
  ['It is a ____.', 2],
  ['in a C major key', 1],
])('the article in %j may be', async (text, part) => {
  expect(await phonesOf(text, part)).toContain('AH0');
});
