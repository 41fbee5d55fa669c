// A page as a teacher pastes it.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MappedText } from '../../../engine/prompt/text/mapped-text.ts';
import { assess, BOAT, faults, GOAT, samplesOf } from '../../support/engine.ts';
import { accepts, read, required } from '../../support/parts.ts';

describe('layout may go unread, and may be read', () => {
  test.each([
    ['7. feed the hens', 'seven', 'number seven'],
    ['7) feed the hens', 'seven'],
    ['(12) feed the hens', 'twelve'],
    ['7.feed the hens', 'seven'],
    ['7\tfeed the hens', 'seven'],
    ['7 Feed the hens', 'seven'],
    ['4.2 Feed the hens', 'four point two'],
    ['4b. Feed the hens', 'four b'],
    ['③ feed the hens', 'three'],
    ['❸ feed the hens', 'three'],
    ['3️⃣ feed the hens', 'three'],
    ['c) feed the hens', 'c'],
    ['B. Feed the hens', 'b'],
    ['(iv) feed the hens', 'four'],
    ['Q5. Feed the hens', 'question five', 'q five'],
    ['Question 5: feed the hens', 'question five'],
    ['Exercise 2\nFeed the hens', 'exercise two'],
    ['Unit 3 Lesson 2\nFeed the hens', 'unit three lesson two'],
    ['2B Feed the hens', 'two b'],
    ['7/ Feed the hens', 'seven'],
    ['7-Feed the hens', 'seven'],
    ['☐ 7. Feed the hens', 'seven'],
    ['( ) 7. Feed the hens', 'seven'],
    ['🔊 2.14 Feed the hens', 'two point one four', 'two point fourteen'],
    ['6.30 Feed the hens', 'six thirty', 'half past six'],
    ['Ana: feed the hens', 'ana'],
    ['Ana：feed the hens', 'ana'],
    ['**Mrs. Hill:** feed the hens', 'missus hill'],
    ['Old woman: feed the hens', 'old woman'],
    ['2. Student B (kindly): Feed the hens', 'two student b kindly', 'student b'],
    ['FARMER. Feed the hens', 'farmer'],
    ['Ana – Feed the hens', 'ana'],
    ['(She picks up a pail.) Feed the hens', 'she picks up a pail'],
    ['[off stage] feed the hens', 'off stage'],
    ['*yawns* feed the hens', 'yawns'],
    ['![a farm](farm.png) feed the hens', 'a farm'],
  ])('%j', async (text, ...extras) => {
    expect(await required(text)).toBe('feed the hens');
    const parts = await read(text);
    expect(extras.filter((extra) => !accepts(parts, `${extra} feed the hens`))).toEqual([]);
  });

  test.each([
    'feed the hens.[4]',
    'feed[a] the[^2] hens[3, 5]',
    'feed the hens⁴',
    'feed the hens<sup>4</sup>',
    'feed the hens.4',
    'feedᵃ the hens<sup>b</sup>',
    '1、feed。2、the hens',
    'feed (with a grin) the hens (pronounced HENZ)',
    'feed the hens† (2 marks)',
    'feed (coughs) the hens (see page 9)',
    'feed the hens (Hill, 1998)',
    'Ana: Feed (holding out a pail) the hens',
    'Ana: Feed! Ben: The hens.',
    'A Feed\nB The hens',
    'a) feed b) the c) hens',
    '1. feed 2. the 3. hens',
    'feed the (6) ______ (fat) hens',
    'feed __3__ the .......... hens',
    'feed v. the hens n.',
    'feed (phr v, UK) the hens (n, C) (x2)',
    '____ feed the hens (must)',
    '1 feed\n2 the\n3 hens',
    '7 a Feed\nb The hens',
    'A feed B the C hens',
    '0:04 feed the hens',
    '12:04\nfeed\n12:09\nthe hens',
    '1\r\n00:00:01,000 --> 00:00:03,000\r\nfeed\r\n\r\n2\r\n00:00:03,000 --> 00:00:05,000\r\nthe hens',
    'feed :D the hens <3 xD ;P',
    '0:00\nfeed\n0:04\nthe hens',
    '§\tFeed the hens',
    'feed the hens\nPage 3 of 12\n© Hill Press 2019',
  ])('%j', async (text) => {
    expect(await required(text)).toBe('feed the hens');
  });
});

test.each([
  '>> feed the hens',
  '## feed the hens\n====',
  '+ feed\n- [x] the\n* hens',
  '***feed*** _the_ `hens`',
  '**f**eed the h*e*ns',
  'feed [the hens](https://farm.example/a_(b) "Hens")',
  'feed [the hens][farm]\n\n[farm]: https://farm.example',
  '| feed | the |\n|---|:-:|\n| hens | |',
  'feed&nbsp;the&#32;&amp;ldquo;hens&rdquo;',
  '<table><tr><td>feed</td><td>the</td></tr></table><!-- draft --><img src="a.png">hens',
  'feed /fiːd/ the [ðə] hens /henz/',
  'feed the hens /ˈfiːd ðə henz/',
  'feed fiːd the hens/henz/',
])('nothing but the words is read in %j', async (text) => {
  expect((await read(text)).map(({ readings }) => readings[0][0].spoken)).toEqual(['feed', 'the', 'hens']);
});

test.each([
  ['Ana said: feed them', 'ana said feed them'],
  ['We have two jobs: feed them', 'we have two jobs feed them'],
  ['The hens (all of them brown) ran', 'the hens all of them brown ran'],
  ['Feed them *slowly*', 'feed them slowly'],
  ['2 eggs\n3 cups', 'two eggs three cups'],
  ['1 onion\n2 large eggs\n3 tbsp', 'one onion two large eggs three tablespoons'],
  ['x <3', 'x less than three'],
  ['1 to 5\n2 to 6', 'one to five two to six'],
  ['1 x 2\n2 x 2', 'one times two two times two'],
  ["1 o'clock\n2 o'clock", "one o'clock two o'clock"],
  ['1 cat, 2 fish, 3 sheep', 'one cat two fish three sheep'],
  ['Buy - Bought - Bought', 'buy bought bought'],
  ['Monday\tArt\tMusic', 'monday art music'],
  ['Harry Hill ran.\nHarry Hill fell.', 'harry hill ran harry hill fell'],
  ['Suddenly I ran.\nSuddenly I fell.', 'suddenly i ran suddenly i fell'],
  ['40 Romans came', 'forty romans came'],
  ['I am 9. She is 10.', 'i am nine she is ten'],
  ['A is for ant.\nB is for bee.', 'a is for ant b is for bee'],
  ['NO. I AM NOT', 'no i am not'],
  ['Part 2 is hard', 'part two is hard'],
  ['he/she/it / we / they', 'he she it we they'],
  ['(two hens)', 'two hens'],
  ['12.', 'twelve'],
])('text that looks like layout must be read: %j', async (text, words) => {
  expect(await required(text)).toBe(words);
});

test.each(['1 hens\n2 ducks\n3 pigs', '1 hen 2 duck 3 pig', '1 feed hens\n2 get eggs\n3 milk cows\n4 cut logs'])(
  'the numbers of %j are a list',
  async (text) => {
    expect(await required(text)).toBe(text.match(/[a-z]+/g).join(' '));
  },
);

test.each([' ', '\n'])('speakers need no colon, with %j after their names', async (gap) => {
  const dialogue = 'Ana_Hi, Ben.\nMr Hill_Hello.\nAna_Where is it?'.replaceAll('_', gap);
  expect(await required(dialogue)).toBe('hi ben hello where is it');
});

test.each([
  ['the infor- mation', 'the information'],
  ['the ﬁ rst diff erent offi ce', 'the first different office'],
  ['the staff room is off ice', 'the staff room is off ice'],
  ["I 'm sure it' s fine, don ' t go", "i'm sure it's fine don't go"],
  ['the 21 st and 4 th', 'the twenty first and fourth'],
  ["a ba'nana", 'a banana'],
  ['hedgehog /ˈhedʒhɒɡ/ n. an animal', 'hedgehog an animal'],
])('what pasting broke is mended: %j', async (text, words) => {
  expect(await required(text)).toBe(words);
});

test.each(['to·ma·to', 'to•ma•to', 'to-ma-to', 'to-MA-to', 'to.ma.to', 'to|ma|to', 'to · ma · to', 'to·ˈma·to'])(
  '%j is one word',
  async (text) => {
    expect(await read(text)).toMatchObject([{ text, readings: { 0: [{ spoken: 'tomato', guessed: false }] } }]);
  },
);

test.each(['f_rm_r', 'h _ n', 'farm___', '_____'])('whatever is said for %j is not judged', async (blank) => {
  const [, part] = await read(`The ${blank} sleeps`);
  expect(part).toMatchObject({ text: blank, optional: true, readings: [[{ guessed: true }]] });
});

test.each(['FEFF', '200B', '200C', '200D', '2060', '00AD', '200E', '034F', 'FE0F', '3164', '180E', '2800', 'E0020'])(
  'U+%s never glues words',
  async (code) => {
    const invisible = String.fromCodePoint(Number.parseInt(code, 16));
    expect(await required(GOAT.replaceAll(' ', invisible))).toBe(await required(GOAT));
  },
);

test.each(['\uFEFF', '\u200B', '\u00AD', '\u2060'])('nor does %j break one', async (invisible) => {
  expect(await required(`a beau${invisible}tiful hen`)).toBe('a beautiful hen');
});

test('a word keeps its span in the text as it was typed', async () => {
  const parts = await read('> 1\\. **Don&rsquo;t** [feed](a.html) /fiːd/ the caf&eacute;');
  expect(parts.map(({ text }) => text)).toEqual(['1', 'Don&rsquo;t', 'feed', 'the', 'caf&eacute;']);
});

test('after any edits, a character that was left alone maps to itself', () => {
  const text = fc.string({ unit: fc.constantFrom(...'abcxy') });
  fc.assert(
    fc.property(text, fc.string({ unit: fc.constant('-'), maxLength: 3 }), (typed, filler) => {
      const edited = MappedText.of(typed)
        .replace(/x+/g, filler)
        .eraseGroups(/(y)a(y)?/dg);
      for (const { index, 0: letter } of edited.text.matchAll(/[a-z]/g))
        expect(typed.slice(...edited.spanOf(index, index + 1))).toBe(letter);
    }),
  );
});

describe('a reading of the words alone loses nothing', async () => {
  const boat = await samplesOf('docs/samples/right.wav');
  const clean = await assess(boat, BOAT);
  test.each([`3. ${BOAT}[2]`, `Xu (looking at the sea): ${BOAT}`, BOAT.replace('little', '____ little')])(
    '%j',
    async (text) => {
      const assessment = await assess(boat, text);
      expect(faults(assessment)).toEqual([]);
      expect(assessment.words.map(({ text }) => text)).toEqual(clean.words.map(({ text }) => text));
      expect(assessment.scores.completeness).toBe(100);
    },
  );
});
