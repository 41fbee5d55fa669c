// Abbreviations, and words in capitals.

import { type Dictionary, letterName, pronounce } from '../stems.ts';
import { isIn, lastWord } from '../word-classes.ts';
import tables from './abbreviations.json' with { type: 'json' };
import { isInCalendar } from './calendar.ts';
import { roman, spelled } from './numerals.ts';
import { numeralAfter } from './roman-numerals.ts';
import { type Rule, rule, table } from './rule.ts';

const abbreviations = table(tables.abbreviations);
const guarded = table(tables.guarded);
const beforeNumbers = table(tables.beforeNumbers);
const partsOfSpeech = table(tables.partsOfSpeech);
const compass = table(tables.compass);
const regions = table(tables.regions);

function soundsLikeItsLetters(word: string, lexicon: Dictionary): boolean {
  const names = [...word].map((letter) => letterName(letter, lexicon)[0]).join(' ');
  return lexicon.lookUp(word)[0]?.replace(/\d/g, '') === names.replace(/\d/g, '');
}

/** A state's code that is also a word counts only in an address: "Portland, OR", "IN 46204". */
function placesNamed(letters: string, before: string, after: string): string[] {
  const isAddress = /\b[A-Z][a-z]+, $/.test(before) || /^,? \d{4,5}\b/.test(after);
  const isWord = /^\d/.test(after) || isIn('functionWords', letters) || /^(HI|OH|OK|ID|MA|PA|LA|ACT)$/.test(letters);
  return [
    ...(compass.get(letters) ?? []),
    ...((isAddress || !isWord) && regions.has(letters) ? regions.get(letters)! : []),
  ];
}

function capitals(
  [written = '', letters = '', plural]: string[],
  before: string,
  after: string,
  lexicon: Dictionary,
): string[] {
  const word = written.toLowerCase();
  const shouting = !/[a-z]{2}/.test(before.split(/[.!?:] /).at(-1) + after.split(/[.!?:\n]/)[0]!);
  const known = pronounce(word, lexicon, letters.length < 6).length > 0;
  const names = spelled(letters) + (plural ? "'s" : '');
  const owned = (readings: string[]): string[] => readings.map((reading) => (plural ? `${reading}'s` : reading));
  const numeral = plural === 's' ? [] : owned(roman(letters));
  const titled = owned(numeralAfter(letters, before));
  if (numeral.length && titled.length) return [...titled, ...(/[LCDM]/.test(letters) ? [names] : [])];
  if (numeral.length && /^(I{2,3}|X[IVX]+|[IV]X|IV|VI+)$/.test(letters))
    return [...numeral, ...(letters.length < 4 && !letters.includes('II') ? [names] : [])];
  const places = owned(placesNamed(letters, before, after));
  if (places.length) return [names, ...places, ...(known && (shouting || isIn('functionWords', word)) ? [word] : [])];
  if (isIn('initialisms', letters) || (letters === 'AD' && /\d $/.test(before))) return [names];
  if (soundsLikeItsLetters(letters.toLowerCase(), lexicon)) return [names];
  if (/^(AD \d|[CS]O\d)/.test(letters + after)) return [names];
  if (known && letters.length < 4 && /^\d/.test(after)) return [names, word];
  if (/^(US|UN|WHO|IT)$/.test(letters) && /^(the|an)$/i.test(lastWord(before))) return [names];
  // "WHO" and "US" are words in a shouted sentence, and may be either among small letters.
  if (known) return letters.length > 4 || (shouting && !/^U[SN]$/.test(letters)) ? [word] : [word, names];
  const repeated = /^(.)\1\1?$/.test(written) ? [`${written.length === 2 ? 'double' : 'triple'} ${written[0]}`] : [];
  if (!/[AEIOUY]/.test(letters) || letters.length < 3) return [...numeral, names, ...repeated];
  if (letters.length > 6) return [...numeral, word];
  return [...numeral, ...(letters.length < 4 ? [names, word] : [word, names]), ...repeated];
}

/** "Dr." and "St." are a title before a name, and a road after one. `readings` has the title first. */
function titleOrRoad(readings: string[], before: string, after: string): string[] {
  const hasNameBefore = /\b([A-Z][a-z]*|\d+(st|nd|rd|th)) $/.test(before) && !isIn('functionWords', lastWord(before));
  const hasNameAfter = /^\s?[A-Z]/.test(after);
  if (hasNameBefore === hasNameAfter) return readings;
  return hasNameAfter ? readings.slice(0, 1) : readings.slice(1);
}

function abbreviation(
  [, key = '', dot, plural]: string[],
  before: string,
  after: string,
  lexicon: Dictionary,
): string[] {
  const lower = key.toLowerCase();
  const listed = abbreviations.get(lower)?.map((reading) => (plural ? `${reading}'s` : reading));
  if (listed && /^[A-Z]{2,3}$/.test(key)) return [...listed, spelled(key), ...placesNamed(key, before, after)];
  if (listed) return /^(St|Dr)$/.test(key) ? titleOrRoad(listed, before, after) : listed;
  if (plural) return [];
  if (!/^[A-Z]/.test(key) || !(guarded.has(lower) || regions.has(key))) return [];
  const marked =
    dot ||
    isInCalendar(key, before, after) ||
    /^(\.|,? \d| ?[-–] ?[A-Z])/.test(after) ||
    /\d(st|nd|rd|th)?[ -]$|[a-z] ?[-–] ?$/.test(before);
  const isAddress = /^[A-Z][a-z]/.test(key) && /\b[A-Z][a-z]+, $/.test(before);
  const expanded = marked ? (guarded.get(lower) ?? (isAddress ? regions.get(key) : undefined)) : undefined;
  return expanded ? [...(lexicon.lookUp(lower).length ? [lower] : []), ...expanded] : [];
}

export function abbreviationRules(lexicon: Dictionary): Rule[] {
  return [
    rule(
      String.raw`([a-z]{1,3})\.(?= ?\d)|(?:no(?= )|pg?|ex|ch|fig|yr)(?= ?\d)`,
      ([written = '', key = written]) => beforeNumbers.get(key.toLowerCase()) ?? [],
      'i',
    ),
    rule(String.raw`(?<=^|[\n(|,] ?|\b(?:the|total) )no\.(?= of )`, () => ['number', 'no'], 'i'),
    // A word list: "apple n.", "run (v)".
    rule(
      String.raw`(?<=[a-z)\].,/] {1,40}|[(/])([a-z]{1,4})(?:\.|(?<=\(\w+)(?=\)))(?![a-z])`,
      ([, key = ''], before, after) =>
        (/^ [A-Z]/.test(after) && key === 'v') || /\b(letter|and|or|of|by|is) $/.test(before)
          ? []
          : (partsOfSpeech.get(key) ?? []),
    ),
    rule(
      String.raw`(e\.g|i\.e|ph\.d|o\.k|s\.o|p\.a|[wc]/o|w/(?= )|n/a|s/he|[a-z]+)(?![a-z]|'(?!s\b)|\.[a-z]\.)(\.(?=\s*\S))?((?<=d\.)s\b|'s\b)?`,
      (groups, before, after) => abbreviation(groups, before, after, lexicon),
      'i',
    ),
    rule(
      String.raw`((?:[a-z]\.)+[a-z])(?:\.?('s)\b|(?![a-z])\.?)`,
      ([, dotted = '', plural], before, after) => {
        const letters = dotted.replaceAll('.', '');
        return [spelled(letters), ...placesNamed(letters, before, after)].map((reading) => reading + (plural ?? ''));
      },
      'i',
    ),
    rule("([A-Z]{2,})('?s|'S)?(?![a-z]|[A-Z]|'[A-Za-z])", (groups, before, after) =>
      capitals(groups, before, after, lexicon),
    ),
  ];
}
