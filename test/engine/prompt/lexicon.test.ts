import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ACCENTS, withoutStress } from '../../../engine/prompt/accents.ts';
import data from '../../../engine/prompt/accepted-speech.json';
import { allowances } from '../../../engine/prompt/accepted-speech.ts';
import { encodeLexicon, Lexicon } from '../../../engine/prompt/lexicon.ts';
import { syllabify } from '../../../engine/prompt/syllables.ts';
import accents from '../../../shared/accents.json';
import { formatSounds, ipa, isPhone, parseSounds, soundOfCode } from '../../../shared/phones.ts';
import { phonesOf } from '../../support/parts.ts';

const given = (spoken, phones) => ({ spoken, transcriptions: { 'en-US': [phones], 'en-GB': [phones] } });
const sounds = fc.array(fc.nat(116).map(soundOfCode), { minLength: 1 });

test('the table finds exactly the words that went into it, in each accent and in their order', () => {
  const word = fc.string({ unit: fc.constantFrom(..."aB'."), minLength: 1, maxLength: 20 });
  const shared = fc.constantFrom('K AA1', 'K AA1 R', 'K OH1 T');
  const said = fc.uniqueArray(fc.oneof(shared, sounds.map(formatSounds)), { maxLength: 4 });
  const entries = fc.array(fc.tuple(word, fc.record({ 'en-US': said, 'en-GB': said })), { maxLength: 90, size: 'max' });
  fc.assert(
    fc.property(entries, fc.array(word), (listed, others) => {
      const words = new Map(listed);
      const lexicon = new Lexicon(encodeLexicon(words));
      for (const one of [...words.keys(), ...others])
        for (const accent of ACCENTS) expect(lexicon.lookUp(one, accent)).toEqual(words.get(one)?.[accent] ?? []);
    }),
    { numRuns: 30 },
  );
});

test('another file is not taken for a lexicon', () => {
  expect(() => new Lexicon(new TextEncoder().encode('PMLX\x01'))).toThrow('version 2');
});

test.each([
  ['EH1 K S T R AH0', 'ɛk.stɹə'],
  ['S IH1 NG ER0', 'sɪŋ.ɚ'],
  ['AE1 T L AH0 S', 'æt.ləs'],
  ['SH', 'ʃ'],
  ['N IH1 AH0 L IY0', 'nɪə.li'],
])('%s is %s', (phones, expected) => {
  const word = parseSounds(phones);
  expect(
    syllabify(word)
      .map(({ first, end }) => word.slice(first, end).map(ipa).join(''))
      .join('.'),
  ).toBe(expected);
});

test('syllables cover a word once', () => {
  fc.assert(
    fc.property(sounds, (word) => {
      expect(syllabify(word).flatMap(({ first, end }) => word.slice(first, end))).toEqual(word);
    }),
  );
});

test('no rule lets a word lose its first phone, which the graph relies on', () => {
  fc.assert(
    fc.property(sounds, sounds, (word, next) => {
      expect(
        allowances(given('word', formatSounds(word)), word, { next: next.map(({ phone }) => phone) })[0].filter(
          ({ as }) => as === null,
        ),
      ).toEqual([]);
    }),
    { numRuns: 2000 },
  );
});

test.each([
  ['water', 'W AO1 T ER0', '', 'AO>AA T>D ER>AH'],
  ['bus', 'B AH1 S', 'S', 'S>-'],
  ['last', 'L AE1 S T', 'N', 'T>-'],
  ['car', 'K AA1 R', '', 'R>-'],
  ['pure', 'P Y UH1 R', '', 'UH>ER R>- R>AH'],
  ['lunch', 'L AH1 N CH', '', 'CH>SH'],
  ['usual', 'Y UW1 ZH UW0 AH0 L', '', 'UW>UH UW>-'],
  // A learner's real errors are not excused.
  ['cats', 'K AE1 T S', 'AA', ''],
  ['dogs', 'D AA1 G Z', '', 'AA>AO'],
  ['missed', 'M IH1 S T', 'M', ''],
  ['red', 'R EH1 D', '', ''],
  ['sheep', 'SH IY0 P', '', ''],
])('%s (%s) before "%s" may have: %s', (spoken, phones, next, expected) => {
  const word = parseSounds(phones);
  const found = allowances(given(spoken, phones), word, { next: next ? [next] : [] }).flatMap((all, i) =>
    all.map(({ as }) => `${word[i].phone}>${as ?? '-'}`),
  );
  expect([...new Set(found)].join(' ')).toBe(expected);
});

test('the rules name only phones and classes that exist', () => {
  const lists = [
    ...[
      ...data.rules,
      ...Object.values(accents.accents).flatMap(({ rules, linking }) => [...rules, ...linking]),
    ].flatMap((rule) => [rule.phone, rule.as, rule.after, rule.before, rule.beyond]),
    ...Object.values(data.classes),
    ...Object.values(data.weakForms).flat(),
  ];
  const symbols = lists
    .join(' ')
    .replace(/[#\d-]/g, '')
    .split(' ')
    .filter(Boolean);
  expect(symbols.filter((symbol) => !isPhone(symbol) && !(symbol in data.classes) && symbol !== 'OH')).toEqual([]);
});

test.each([
  // A word, its accent, a right form, and a wrong one.
  ['Hermione', 'any', 'HH ER M AY AH N IY', 'HH ER M IY OW N IY'],
  ['Greenwich', 'any', 'G R EH N IH CH', 'G R IY N W IH CH'],
  ['Durham', 'any', 'D ER AH M', 'D UH R HH AE M'],
  ['Illinois', 'any', 'IH L IH N OY', 'IH L AH N OY Z'],
  ['Norwich', 'en-GB', 'N AA R IH CH', 'N AO W IH CH'],
  ['Norwich', 'en-US', 'N AO R W IH CH'],
  ['Warwick', 'en-GB', 'W AA R IH K', 'W AO W IH K'],
  ['Warwick', 'en-US', 'W AO R IH K'],
  ['Birmingham', 'en-GB', 'B ER M IH NG AH M', 'B ER M IH NG HH AE M'],
  ['Colin', 'en-GB', 'K AA L IH N'],
  ['crème', 'any', 'K R EH M'],
  ['soufflé', 'any', 'S UW F L EY', 'S UW F AH L'],
  ['jalapeño', 'any', 'HH AA L AH P EY N Y OW'],
  ['algae', 'en-GB', 'AE L G IY'],
  ['stomata', 'any', 'S T OW M AA T AH'],
  ['turmeric', 'en-GB', 'T Y UW M AH R IH K'],
  ['hypotenuse', 'en-GB', 'HH AY P AA T AH N Y UW Z'],
  ['pascals', 'any', 'P AE S K AH L Z'],
  ['anemone', 'any', 'AH N EH M AH N IY', 'AE N IH M OW N'],
  ['adequate', 'any', 'AE D IH K W AH T', 'AE D AH K W EY T'],
  ['genuine', 'any', 'JH EH N Y UW AH N', 'JH EH N Y UW W AY N'],
  ['wilderness', 'any', 'W IH L D ER N AH S', 'W AY L D ER N AH S'],
  ['refuse', 'en-GB', 'R EH F Y UW S', 'R EH F Y UW Z'],
  ['refused', 'any', 'R IH F Y UW Z D', 'R EH F Y UW S T'],
  ['leading', 'any', 'L IY D IH NG', 'L EH D IH NG'],
  ['massage', 'en-GB', 'M AE S AA ZH'],
  ['prayers', 'en-GB', 'P R EH AH Z'],
  ['almond', 'en-GB', 'AA M AH N D'],
  ['niche', 'en-US', 'N IY SH'],
  ['erm', 'any', 'ER M'],
  ['aah', 'any', 'AA'],
])('the corrections give %s, in %s, as %s', async (text, accent, right, wrong = '') => {
  const forms = (await phonesOf(text, 0, { accent })).map(withoutStress);
  expect(forms).toContain(right);
  expect(forms).not.toContain(wrong);
});
