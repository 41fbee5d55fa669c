// Poems, reading tests, plays, news, emails, recipes and science pages.

import { expect, test } from 'vitest';
import { accepts, phonesOf, read, required } from '../../support/parts.ts';

const VERSE = 'The hens go by\n';
const LINES = [
  'The hens ran out to the old red barn',
  'and then they all sat down to',
  'wait for the farmer to bring them corn.',
];
const STORY = LINES.join(' ').toLowerCase().slice(0, -1);

test.each([
  [`${LINES[0]}\t9\n${LINES[1]}\t16\n${LINES[2]}\t24`],
  [`${LINES[0]} 9\n${LINES[1]} 16\n${LINES[2]} 24`],
  [`0 ${LINES[0]}\n9 ${LINES[1]}\n16 ${LINES[2]}`],
  [`Word count: 24\n${LINES[0]}   1009\n${LINES[1]}   1016\n${LINES[2]}`],
])('running word counts are optional: %j', async (text) => {
  expect(await required(text)).toBe(STORY);
});

test.each([
  [`${VERSE.repeat(4)}The hens go by,   5\n`, 5],
  [`The hens go by 45\n${VERSE.repeat(4)}The hens go by 50`, 6],
  [`I\n${VERSE}II\n${VERSE}`, 2],
])("a poem's numbers are optional: %j", async (text, lines) => {
  expect(await required(text)).toBe('the hens go by '.repeat(lines).trim());
});

test.each([
  'FIRST FARMER Now feed\nANN (gaily) The hens.',
  'ACT I\nFARMER [aside] Feed the hens.\nEnter Ann and Ben.\nExit.',
  'INT. BARN - DAY\nNow feed the hens.\nCUT TO:',
  'LONDON (Reuters) - Feed the hens.',
  'By Ann Hill | 5 min read\nUpdated 3 March 2024 at 14:32 GMT\nAdvertisement\nFeed the hens.\nPhoto: Ben Hill/AFP',
  'Retold by A. N. Hill\nFeed the hens.\n24 | Science Year 5\nwww.hill.co.uk',
  'From: Ann <ann@hill.com>\nTo: Ben\nSubject: Jobs\nFeed the hens! xx\nSent from my phone',
  'Verse 2\nØ feed\nü the hens',
])('only the words of %j must be read', async (text) => {
  expect((await required(text)).replace(/^now /, '')).toBe('feed the hens');
});

test.each([
  ['My little sister is only 4\nMy big brother is now 9\nWe all live in number 14', 'four'],
  [`${VERSE.repeat(4)}Now we count up to 5`, 'five'],
  ['Published in 1950, the book\nsold well.', 'published'],
  ['BBC One is a channel.', 'b b c'],
  ['NASA Scientists found water.', 'nasa'],
  ['By Christmas Eve we were home.\nIt snowed.', 'christmas'],
  ['Enter Room 4.\nSit down.', 'enter'],
  ['Sit down.\nSolve for x', 'x'],
])('in %j, %j must be read', async (text, words) => {
  expect(await required(text)).toContain(words);
});

test.each([
  ['O nce upon a time', 'once upon a time'],
  ['T he sun', 'the sun'],
  ['It′s fine, don"t go', "it's fine don't go"],
  ['¾ cup', 'three quarters of a cup'],
  ['225g/8oz', 'two hundred twenty five grams or eight ounces'],
  ['2 tbs milk, 100gm rice', 'two tablespoons of milk a hundred grams of rice'],
  ['4.5/5', 'four point five out of five'],
  ['miles/hour', 'miles per hour'],
  ['ages 18+', 'ages eighteen and over'],
  ['$34tn, up 4pc', 'thirty four trillion dollars up four percent'],
  ['£3.50p or £30k p.a.', 'three pounds fifty or thirty k per annum'],
  ['₱20 or CHF 5', 'twenty pesos or five francs'],
  ['+44 (0)20 7946 0123', 'plus four four two oh seven nine four six oh one two three'],
  ['at 0900 hours', 'at oh nine hundred hours'],
  ['2:01:01', 'two hours one minute and one second'],
  ['NaOH and CaCO₃', 'n a o h and c a c o three'],
  ['Mg, Fe and Ca²⁺', 'magnesium f e and c a two plus'],
  ['101 kPa, 2 GW, 5 A.', 'a hundred and one kilopascals two gigawatts five amps'],
  ['Det Insp Hill and Cllr Lee', 'detective inspector hill and councillor lee'],
  ['Yr 6, est. 1850', 'year six established eighteen fifty'],
  ['an A* and two A*s', 'an a star and two a stars'],
  ['the three Rs', "the three r's"],
  ["notes.pdf and Amazon.com's price", "notes dot p d f and amazon dot com's price"],
  ['In 1870 Pa had 3 PCs', "in eighteen seventy pa had three p c's"],
  ['Santa Fe', 'santa fe'],
])('%j is %j', async (text, reading) => {
  expect(accepts(await read(text), reading)).toBe(true);
});

test.each([
  ['AI helps', 'ai helps'],
  ['DIY', 'diy'],
  ['AD 476', 'ad four seventy six'],
  ['CO₂', 'co two'],
  ['Mg burns', 'milligrams burns'],
  ['1½ cups', 'one a half cups'],
  ['By 1901, it ended', 'by one thousand nine hundred one it ended'],
  ['the summer of 1969', 'the summer of one thousand nine hundred sixty nine'],
  ['2560 BC', 'two five six oh b c'],
  ['Brr!', 'b r r'],
])('%j is not %j', async (text, reading) => {
  expect(accepts(await read(text), reading)).toBe(false);
});

test.each([
  ["call'd", ['K AO1 L D']],
  ["lov'd", ['L AH1 V D']],
  ['wingèd', ['W IH1 NG IH0 D']],
  ['blessèd', ['B L EH1 S IH0 D']],
])("a poet's %j", async (word, phones) => {
  expect(await phonesOf(word)).toEqual(phones);
});

test('a unit with a capital is judged, and a noise is not', async () => {
  const parts = await read('Psst! 10 N');
  expect(parts.map(({ readings }) => readings[0][0].guessed)).toEqual([true, false, false]);
});
