// Makes each accent's words. The first accent's are CMUdict's, repaired; the others' are their own, filled in from it.

import { ACCENTS, type AccentTag, adapt, type Transcriptions } from '../../../../engine/prompt/accents.ts';
import { pronounce } from '../../../../engine/prompt/stems.ts';
import { agrees, differences, isVowel, stressPlace } from './compare.ts';
import { CORRECTED_WORDS, corrected, isDistrusted, isLeftOut } from './corrections.ts';
import { isUnsettledName } from './names.ts';
import { capitalised, contradicts, repair, stemsOf } from './repair.ts';
import sources from './sources.json' with { type: 'json' };
import { add, readAccent, readCmudict, type Words } from './sources.ts';
import { respell, type Transfer, transferred } from './transfer.ts';

const FIRST = ACCENTS[0]!;

export interface Merged {
  words: Map<string, Transcriptions>;
  /** CMUdict's entries that the other sources contradict. */
  removed: Words;
}

const shortestFirst = (words: Iterable<string>): string[] => [...new Set(words)].sort((a, b) => a.length - b.length);

/** A word of another accent, if its spelling has no R that the first accent might say. */
function borrowed(word: string, others: readonly Words[]): string[] {
  const found = others.flatMap((words) => words.get(word) ?? []).map((phones) => adapt(phones, FIRST));
  return found.filter((phones) => (phones.match(/\bR\b/g) ?? []).length === (word.match(/r+/gi) ?? []).length);
}

/** Only the verb "animate" takes -ed and -ing, so the adjective's weak vowel is wrong before them. */
function asVerb(word: string, transcriptions: string[]): string[] {
  const full = transcriptions.filter((phones) => /EY\d T/.test(phones));
  return /at(ed|ing)$/.test(word) && full.length ? full : transcriptions;
}

function firstAccent(dictionaries: [Words, ...Words[]], removed: Words): Words {
  const cmudict = readCmudict();
  const words: Words = new Map();
  const isCommon = (word: string): boolean => word.length > 2 && dictionaries.every((one) => one.has(word));
  const isListed = (name: string): boolean => dictionaries.some((one) => one.has(name) || one.has(capitalised(name)));
  // Short words that CMUdict lacks are mostly abbreviations, which the normaliser spells out.
  const isWanted = (word: string): boolean => word.length > 2 && /[aeiouy]/.test(word);
  const listed = dictionaries.flatMap((one) => [...one.keys()].map((word) => word.toLowerCase())).filter(isWanted);
  for (const word of shortestFirst([...cmudict.keys(), ...listed, ...CORRECTED_WORDS])) {
    const isName = !isCommon(word) && !stemsOf(word).some(({ stem }) => isCommon(stem));
    if (isLeftOut(word) || (isName && !CORRECTED_WORDS.includes(word) && isUnsettledName(word, isListed))) continue;
    const repaired = repair(word, words, { accent: FIRST, cmudict, dictionaries, isDistrusted });
    const found = repaired.transcriptions.length ? repaired.transcriptions : borrowed(word, dictionaries.slice(1));
    const final = asVerb(
      word,
      corrected(word, found, FIRST, () => cmudict.get(word) ?? []),
    );
    add(words, word, final);
    if (word !== capitalised(word)) add(words, capitalised(word), repaired.ofName);
    add(
      removed,
      word,
      repaired.removed.filter((phones) => !final.includes(phones)),
    );
  }
  return words;
}

/** "probably" and "prob'ly" differ in no full vowel. Every accent has such pairs. */
function isLighter(variant: string, full: string): boolean {
  const found = differences(variant, full);
  const isLight = (symbol: string): boolean => symbol === '' || (isVowel(symbol) && !symbol.endsWith('1'));
  return found.length > 0 && found.every(({ from, to }) => isLight(from) && isLight(to));
}

/** "scheduled", in every way that the accent says "schedule". A stem with two senses may have the ending in one alone. */
function inflectedStems(word: string, { accent, model, own }: Transfer): string[] {
  return stemsOf(word).flatMap(({ stem, inflect }) => {
    const firsts = (model.get(stem) ?? []).map(inflect);
    const fits = firsts.length > 0 && firsts.every((one) => model.get(word)!.some((other) => agrees(one, other)));
    const all = fits ? (own.get(stem) ?? []).map((phones) => adapt(inflect(phones), accent)) : [];
    // The stress of the noun "reject" is not that of "rejecting".
    const stressedAlike = all.filter((one) => firsts.some((first) => stressPlace(first) === stressPlace(one)));
    return stressedAlike.length && !word.endsWith('s') ? stressedAlike : all;
  });
}

function otherAccent(word: string, transfer: Transfer): string[] {
  const { accent, model, own } = transfer;
  const firsts = model.get(word) ?? [];
  const respelled = (): string[] => firsts.map((phones) => respell(word.toLowerCase(), phones, accent));
  const made = firsts.length ? transferred(word, transfer) : { derived: [], all: [] };
  const hasCommonWord = word !== word.toLowerCase() || own.has(word);
  const listed = own.get(hasCommonWord ? word : capitalised(word)) ?? [];
  const isInflected = /(s|ed|ing)$/.test(word);
  const ofStems = isInflected && made.derived.length ? inflectedStems(word, transfer) : [];
  // The dictionaries' inflected forms are less sure than their stems.
  const sure = listed.filter(
    (one) =>
      !ofStems.length || ![...ofStems, ...made.derived, ...respelled()].every((other) => contradicts(one, other)),
  );
  const shared = respelled().filter((one) => sure.some((other) => agrees(one, other)));
  const lighter = respelled().filter((one) => shared.some((full) => isLighter(one, full)));
  // Where the two dictionaries differ in a consonant, both forms are mostly heard, or else one is a misprint.
  const disputed = [...firsts, ...respelled()].every((one) => sure.every((other) => contradicts(one, other)));
  const found = sure.length
    ? [...sure, ...(isInflected ? made.derived : []), ...(disputed ? made.all : lighter)]
    : made.derived.length
      ? made.derived
      : made.all;
  const all = corrected(
    word,
    [...found, ...ofStems.filter((one) => !found.some((other) => agrees(one, other)))],
    accent,
    respelled,
  );
  const variants: string[][] = sources.accents[accent].variants;
  for (const [pattern = '', to = ''] of variants)
    all.push(...all.map((phones) => phones.replace(new RegExp(pattern, 'g'), to)));
  return all;
}

export function merge(): Merged {
  const dictionaries = ACCENTS.map(readAccent) as [Words, ...Words[]];
  const removed: Words = new Map();
  const model = firstAccent(dictionaries, removed);
  const words = new Map<string, Transcriptions>([...model].map(([word, found]) => [word, { [FIRST]: found }]));
  const lookUp = (word: string): string[] => model.get(word) ?? [];
  ACCENTS.slice(1).forEach((accent: AccentTag, index) => {
    const own = dictionaries[index + 1]!;
    // The first accent can say "haemoglobin" and "unfavoured" without an entry, so this one may have its own.
    const derivable = [...own.keys()].filter((word) => /^[a-z]+$/.test(word) && pronounce(word, { lookUp }).length);
    for (const word of shortestFirst([...model.keys(), ...derivable])) {
      const found = asVerb(word, [...new Set(otherAccent(word, { accent, model, own }))]);
      if (own.has(word)) own.set(word, found);
      words.set(word, { ...words.get(word), [accent]: found });
    }
  });
  return { words, removed };
}
