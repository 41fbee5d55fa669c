import fc from 'fast-check';
import { expect, test } from 'vitest';
import data from '../../../engine/prompt/accepted-speech.json';
import { allowances } from '../../../engine/prompt/accepted-speech.ts';
import { encodeLexicon, Lexicon } from '../../../engine/prompt/lexicon.ts';
import { syllabify } from '../../../engine/prompt/syllables.ts';
import { formatSounds, ipa, isPhone, parseSounds, soundOfCode } from '../../../shared/phones.ts';

const sounds = fc.array(fc.nat(116).map(soundOfCode), { minLength: 1 });

test('the table finds exactly the words that went into it', () => {
  const word = fc.string({ unit: fc.constantFrom(..."ab'."), minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(
      fc.array(fc.tuple(word, fc.array(sounds.map(formatSounds), { minLength: 1 }))),
      fc.array(word),
      (entries, others) => {
        const words = new Map(entries);
        const lexicon = new Lexicon(encodeLexicon(words));
        for (const one of [...words.keys(), ...others]) expect(lexicon.lookUp(one)).toEqual(words.get(one) ?? []);
      },
    ),
  );
});

test('another file is not taken for a lexicon', () => {
  expect(() => new Lexicon(new TextEncoder().encode('PMLX\x02'))).toThrow('version 1');
});

test.each([
  ['EH1 K S T R AH0', 'ɛk.stɹə'],
  ['S IH1 NG ER0', 'sɪŋ.ɚ'],
  ['AE1 T L AH0 S', 'æt.ləs'],
  ['SH', 'ʃ'],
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
        allowances(
          'word',
          word,
          next.map(({ phone }) => phone),
        )[0].filter(({ as }) => as === null),
      ).toEqual([]);
    }),
    { numRuns: 2000 },
  );
});

test.each([
  ['water', 'W AO1 T ER0', '', 'AO>AA T>D ER>AH'],
  ['bus', 'B AH1 S', 'S', 'S>-'],
  ['last', 'L AE1 S T', 'N', 'AE>AA T>-'],
  ['car', 'K AA1 R', '', 'R>-'],
  // A learner's real errors are not excused.
  ['cats', 'K AE1 T S', 'AA', ''],
  ['dogs', 'D AA1 G Z', '', 'AA>AO'],
  ['missed', 'M IH1 S T', 'M', ''],
  ['red', 'R EH1 D', '', ''],
  ['sheep', 'SH IY0 P', '', ''],
])('%s (%s) before "%s" may have: %s', (spoken, phones, next, expected) => {
  const word = parseSounds(phones);
  const found = allowances(spoken, word, next ? [next] : []).flatMap((all, i) =>
    all.map(({ as }) => `${word[i].phone}>${as ?? '-'}`),
  );
  expect([...new Set(found)].join(' ')).toBe(expected);
});

test('the rules name only phones and classes that exist', () => {
  const lists = [
    ...data.rules.flatMap((rule) => [rule.phone, rule.as, rule.after, rule.before]),
    ...Object.values(data.classes),
    ...Object.values(data.weakForms).flat(),
  ];
  const symbols = lists
    .join(' ')
    .replace(/[#\d-]/g, '')
    .split(' ')
    .filter(Boolean);
  expect(symbols.filter((symbol) => !isPhone(symbol) && !(symbol in data.classes))).toEqual([]);
});
