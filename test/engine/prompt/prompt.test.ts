import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_READINGS, normalise } from '../../../engine/prompt/normalise.ts';
import { Problem } from '../../../shared/problem.ts';
import { engine } from '../../support/engine.ts';
import { accepts, phonesOf, read } from '../../support/parts.ts';

const lexicon = await engine.models.lexicon();

describe('every right reading is accepted', () => {
  test.each([
    ['He won’t say ‘yes’ or “no”.', "he won't say yes or no"],
    ['Ｔｈｅｙ\u00a0drink\u200b  milk\r\n\r\nat\tnoon', 'they drink milk at noon'],
    ['\ufeffA ﬁne ﬂag is won\u00adder\u00adful…', 'a fine flag is wonderful'],
    ['An ice-cold, half-empty cup—or three', 'an ice cold half empty cup or three'],
    ['<p class="x">The <b>c</b>at</p><p>sat<br/>\x1b[32mdown\x1b[0m', 'the cat sat down'],
    ['a won-\nderful day', 'a wonderful day'],
    ["She was singin' in the boys' choir", "she was singin' in the boys' choir"],
    ["'Call the girls' he said, 'cause it's late", "call the girls he said 'cause it's late"],
    ['A naïve cliché in a cafe\u0301', 'a naive cliche in a cafe'],
    ['Come at 7:00', 'come at seven', "come at seven o'clock"],
    [
      'at 11:15 a.m. or 6.30pm',
      'at eleven fifteen a m or six thirty p m',
      'at quarter past eleven a m or half past six p m',
    ],
    ['from 9:05-14:00', "from nine oh five to two o'clock", 'from nine oh five until fourteen hundred'],
    ['a 24-hour shop', 'a twenty four hour shop'],
    ['built in 1876', 'built in eighteen seventy six'],
    ['by 2031', 'by twenty thirty one', 'by two thousand thirty one', 'by two thousand and thirty one'],
    ["the 1980s and '90s", 'the nineteen eighties and nineties'],
    [
      '1,475 cars',
      'one thousand four hundred seventy five cars',
      'one thousand four hundred and seventy five cars',
      'fourteen hundred seventy five cars',
    ],
    ['room 105', 'room one oh five', 'room a hundred and five'],
    ['$7.25', 'seven dollars and twenty five cents', 'seven dollars twenty five', 'seven twenty five'],
    ['£1.05, 20€ or $0.99', 'one pound five twenty euros or ninety nine cents'],
    ['$8 billion, or $2.5m', 'eight billion dollars or two point five million dollars'],
    ['$5-10', 'five to ten dollars'],
    ['7.5% on the 22nd', 'seven point five percent on the twenty second'],
    ['1/2 mile', 'one half mile', 'half mile', 'a half mile', 'half a mile'],
    ['2¾ or 1 1/3', 'two and three quarters or one and a third'],
    ['pages 12–15', 'pages twelve to fifteen', 'pages twelve through fifteen'],
    ['we won 3-0', 'we won three nil'],
    ['-4°F', 'minus four degrees fahrenheit', 'negative four degrees'],
    ['9 - 2 = 7 × 1', 'nine minus two equals seven times one'],
    [
      '8 km at 30°C, 1 kg, 60mph, 9 m²',
      'eight kilometers at thirty degrees celsius one kilogram sixty miles per hour nine square meters',
    ],
    ['count in 2s and 5s', 'count in twos and fives'],
    [
      "Henry VIII's wife, Lesson V, WWII, the XIXth",
      "henry the eighth's wife lesson five world war two the nineteenth",
    ],
    ["the U.K.'s student(s)", "the u k's students"],
    ['Monday–Friday, A–Z, Mon-Fri', 'monday to friday a to z monday through friday'],
    [
      '10%-20% at 5km-8km',
      'ten to twenty percent at five to eight kilometers',
      'ten percent to twenty percent at five kilometers to eight kilometers',
    ],
    ['between 5-10, $5 to $10', 'between five and ten five to ten dollars'],
    [
      'June 5–7 or 5–7 Jun 2023/24',
      'june fifth to seventh or the fifth to the seventh of june twenty twenty three twenty four',
    ],
    ['at 7.30, 7:05 or 8:50', 'at seven thirty five after seven or ten minutes to nine'],
    ['Jan 5, No 10, Smith & Co.', 'january fifth number ten smith and company'],
    ['2.5 million km² at 60 m.p.h.', 'two and a half million square kilometers at sixty miles per hour'],
    ['$1.50/kg', 'a dollar fifty per kilogram', 'one dollar and fifty cents a kilo'],
    ['6 ft 2 in', 'six foot two inches'],
    ['x - 2 = 5 ≠ 2^3 < 10⁶', 'x minus two equals five is not equal to two cubed is less than ten to the sixth'],
    ['1 250 000', 'one million two hundred fifty thousand'],
    ['an IT CEO w/o Wi-Fi', 'an i t c e o without wi fi'],
    ['sceptical snowmen in pyjamas', 'sceptical snowmen in pyjamas'],
    ['At 9 Ms Lee left', 'at nine miz lee left'],
    ['6 in a row', 'six in a row'],
    ['July 4, 1776', 'july fourth seventeen seventy six', 'july the fourth seventeen seventy six'],
    ['3 May', 'the third of may', 'three may'],
    ['4/5/2021', 'april fifth twenty twenty one', 'the fourth of may twenty twenty one'],
    ['2021-04-05', 'april fifth twenty twenty one'],
    ['call 555-0199', 'call five five five oh one nine nine'],
    ['Henry VIII, World War I, Chapter XIV', 'henry the eighth world war one chapter fourteen'],
    ['Dr. Kim & Mrs. Hall of Elm St., St. Paul', 'doctor kim and missus hall of elm street saint paul'],
    ['No. 7, e.g. this, etc.', 'number seven for example this et cetera', 'number seven e g this et cetera'],
    ['NATO and the FBI in the U.K.', 'nato and the f b i in the u k'],
    ['two DVDs from the US', "two d v d's from the u s"],
    ['IT IS UP TO US', 'it is up to us'],
    ['an MP3 in 3D', 'an m p three in three d'],
    ['Our neighbour favours grey', 'our neighbour favours grey'],
    ['help@school.org', 'help at school dot org'],
    ['Well done 🎉👩‍🏫', 'well done'],
    ['<i>two</i> =MAX(ten)', 'two equals max ten'],
  ])('%j', async (text, ...readings) => {
    const parts = await read(text);
    expect(readings.filter((reading) => !accepts(parts, reading))).toEqual([]);
    expect(parts.flatMap((part) => part.readings[0]).filter((word) => word.guessed)).toEqual([]);
  });

  test.each([
    ['IT IS UP TO THEM', 'i t is up to them'],
    ['Today I ran', 'today one ran'],
    ['in 1876', 'in eighteen seventy'],
    ['$7', 'seven'],
    ['5 ≠ 6', 'five equals six'],
    ['a 24-hour x-ray', 'a twenty four to hour x ray'],
  ])('but %j is not %j', async (text, reading) => {
    expect(accepts(await read(text), reading)).toBe(false);
  });
});

describe('pronunciations', () => {
  test.each([
    ['read', ['R EH1 D', 'R IY1 D']],
    ['live', ['L IH1 V', 'L AY1 V']],
    ['the', ['DH AH0', 'DH IY0']],
    ['and so', ['AE1 N D', 'AH0 N']],
    ['colourless', ['K AH1 L ER0 L AH0 S']],
    ['apologised', ['AH0 P AA1 L AH0 JH AY2 Z D']],
    ["walrus's", ['W AO1 L R AH0 S IH0 Z']],
    ['giraffed', ['JH ER0 AE1 F T']],
    ['unzippable', ['AH0 N Z IH1 P AH0 B AH0 L']],
    ["hummin'", ['HH AH1 M IH0 N']],
    ['buffaloes', ['B AH1 F AH0 L OW2 Z']],
    ['Hondas', ['HH AA1 N D AH0 Z']],
    ['cliques', ['K L IY1 K S']],
    ['moonboots', ['M UW1 N B UW2 T S']],
  ])('%s', async (word, expected) => {
    expect(await phonesOf(word)).toEqual(expect.arrayContaining(expected));
    expect((await read(word))[0].readings[0][0].guessed).toBe(false);
  });

  test('résumé has three syllables', async () => {
    expect(await phonesOf('résumé')).toEqual(['R EH1 Z AH0 M EY2']);
  });

  test('a name is guessed, even where it looks like a prefix and a stem', async () => {
    const words = (await read('Rehana met Minjun and Unmira')).map(({ readings }) => readings[0][0]);
    expect(words.map((word) => word.guessed)).toEqual([true, false, true, false, true]);
    expect(words[2].pronunciations[0]).toMatch(/^M IH\d N JH \w+ N$/);
  });

  test("the caller's replace the lexicon's, for one occurrence or all", async () => {
    const given = [
      { word: 'Live', occurrence: 2, accept: ['l ih v'] },
      { word: 'live', accept: ['L AY1 V'] },
    ];
    expect([
      await phonesOf('live, LIVE', 0, { pronunciations: given }),
      await phonesOf('live, LIVE', 1, { pronunciations: given }),
    ]).toEqual([['L AY1 V'], ['L IH1 V']]);
    const [name] = await read('Zalmora', { pronunciations: [{ word: 'zalmora', accept: ['Z AA1 M'] }] });
    expect(name.readings).toMatchObject([[{ spoken: 'zalmora', pronunciations: ['Z AA1 M'], guessed: false }]]);
  });
});

test("the caller's phones are kept one for one, whatever word follows", async () => {
  const pronunciations = [
    { word: 'more', accept: ['M AO1'] },
    { word: 'can', accept: ['K AE1 N', 'K AH0 N'] },
  ];
  expect(await phonesOf('more apples if I can', 0, { pronunciations })).toEqual(['M AO1']);
  expect(await phonesOf('more apples if I can', 4, { pronunciations })).toEqual(['K AE1 N', 'K AH0 N']);
});

test('other work has the thread between guesses, and a word is guessed once', async () => {
  let pauses = 0;
  const pause = async () => void pauses++;
  await engine.checkPrompt({ text: 'The blorvik met a zantule and another blorvik.' }, { pause });
  expect(pauses).toBe(2);
});

test('a long prompt lets other work in, though it has nothing to guess', async () => {
  let pauses = 0;
  await engine.readPrompt({ text: 'hen '.repeat(500) }, { pause: async () => void pauses++ });
  expect(pauses).toBe(10);
});

test('so does a short one whose numbers have many readings', async () => {
  let pauses = 0;
  await engine.readPrompt({ text: '1984, '.repeat(40) }, { pause: async () => void pauses++ });
  expect(pauses).toBeGreaterThan(9);
});

test('an entry counts words as they are written, and may name a hyphenated one', async () => {
  const given = [
    { word: 'and', occurrence: 1, accept: ['N'] },
    { word: 'well-known', accept: ['W EH1 L N OW1 N'] },
  ];
  const [year, and, known] = await read('2015 and well‐known', { pronunciations: given });
  expect(year).toEqual((await read('2015'))[0]);
  expect([and, known]).toMatchObject([
    { readings: [[{ pronunciations: ['N'] }]] },
    { span: [9, 19], readings: [[{ spoken: 'well-known' }]] },
  ]);
});

test.each([
  ['I like 绿茶 and борщ', 'prompt_unreadable', '"绿茶", "борщ"'],
  ['It isnâ€™t', 'prompt_unreadable', 'not UTF-8'],
  ['฿20', 'prompt_unreadable', '"฿20"'],
  ['  …?! 👍 ', 'prompt_empty', 'no words'],
  ['9'.repeat(31), 'prompt_too_long', '30 digits'],
  [`0.${'9'.repeat(15_000)}`, 'prompt_too_long', '30 digits'],
  ['a'.repeat(46), 'prompt_too_long', '45 letters'],
  ['1987 '.repeat(400), 'prompt_too_long', '1000 words'],
  ['1987 '.repeat(300), 'prompt_too_long', 'phones'],
])('refusal %#', async (text, code, cause) => {
  await expect(read(text)).rejects.toMatchObject({ code, message: expect.stringContaining(cause) });
});

test('any text is refused by name, or gives bounded readings with spans in order and in bounds', () => {
  const pieces = [
    ...`$ £ % : / - – . , ' ’ " ° ½ ² ℅ ﬁ é \u00ad \u200b 👍 0 1 12 007 2015 1,000 st s am km May Dr U.S. VIII IT the constructor x @ .com _ ( ) [ ] * A Tom: 1. &amp; · ˈ æ ^ \ufeff`.split(
      ' ',
    ),
    ' ',
    '\n',
  ];
  const texts = fc.oneof(
    fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30, size: 'max' }),
    fc.string({ unit: 'binary' }),
    fc.string(),
  );
  fc.assert(
    fc.property(texts, (text) => {
      let tokens = [];
      try {
        tokens = normalise(text, lexicon);
      } catch (error) {
        expect(error).toBeInstanceOf(Problem);
      }
      let end = 0;
      for (const { span, readings } of tokens) {
        expect(end <= span[0] && span[0] < span[1] && span[1] <= text.length).toBe(true);
        expect(readings.length).toBeLessThanOrEqual(MAX_READINGS);
        expect(readings.length).toBeGreaterThan(0);
        for (const reading of readings)
          expect(reading).toMatch(/^(?!.{999})(([a-z'_]+|[A-Z]('s)?|\/[a-z-]+\/[a-z]*)( (?!$)|$))+$/);
        end = span[1];
      }
    }),
    { numRuns: 2000 },
  );
});
