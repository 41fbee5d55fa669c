import { expect, test } from 'vitest';
import { accepts, read } from '../../support/parts.ts';

test.each([
  ['Henry V', 'henry the fifth', 'henry v'],
  ["Henry V's army", "henry the fifth's army", "henry v's army"],
  ['Henry V. He won.', 'henry the fifth he won', 'henry v he won'],
  ['Charles I', 'charles the first', 'charles i'],
  ['Charles I of Spain', 'charles the first of spain', 'charles i of spain'],
  ['Charles I was executed', 'charles the first was executed', 'charles i was executed'],
  ['Queen Mary I ruled', 'queen mary the first ruled', 'queen mary i ruled'],
  ['Elizabeth II', 'elizabeth the second', 'elizabeth i i'],
  ['King Olav V', 'king olav the fifth', 'king olav five'],
  ['Pope Pius X', 'pope pius the tenth', 'pope pius x'],
  ['World War I began', 'world war one began', 'world war i began'],
  ['Act V, Scene I', 'act five scene one', 'act v scene one'],
  ['Rocky II', 'rocky two', 'rocky i i'],
  ['Malcolm X', 'malcolm x', 'malcolm the tenth'],
  ['Plan V', 'plan v', 'plan five'],
  ['vitamin C', 'vitamin c', 'vitamin one hundred'],
])('%j is %j, and not %j', async (text, right, wrong) => {
  const parts = await read(text);
  expect([accepts(parts, right), accepts(parts, wrong)]).toEqual([true, false]);
});

test.each([
  'When I met Henry I was ten',
  'Tell James I said hello',
  'Mary I called you',
  'With John I walked home',
  'John I think is late',
  'I told the Queen Mother I was ill',
  'Mary I was late',
  'Tell John I\nwill come',
  'King Henry\nI was there',
  'James V. Smith',
  'The Book I read',
  'After the War I left',
  'Appendix I',
  'Class X',
])('the letter in %j keeps its name', async (text) => {
  expect(accepts(await read(text), text.toLowerCase().replace(/\W+/g, ' '))).toBe(true);
});
