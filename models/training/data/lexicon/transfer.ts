// Gives an accent the words that its own dictionary lacks, from how the first accent says them.

import { type AccentTag, adapt } from '../../../../engine/prompt/accents.ts';
import { beforeSuffix, stemSpellings } from '../../../../engine/prompt/stems.ts';
import { agrees, isVowel, stressPlace } from './compare.ts';
import sources from './sources.json' with { type: 'json' };
import type { Words } from './sources.ts';

const SUFFIXES = "'s s' ' 'd 'll 've 're s es ed ing ings in' er ers est ly ness less ful ment ments able ish y".split(
  ' ',
);
const SHORTEST_HALF = 4;

export interface Transfer {
  accent: AccentTag;
  /** The first accent's words. */
  model: Words;
  /** The accent's own. */
  own: Words;
}

/** The spelling around each vowel: the consonants before it, and the rest of the word. None if they cannot be paired. */
function spellingsAtVowels(word: string, count: number): string[] | undefined {
  for (const spelling of [word, word.replace(/(?<=[^aeiou])e(?=[sd]?'?s?$)/, '_')]) {
    const starts = [...spelling.matchAll(/(?:qu|[^aeiouy])*[aeiouy]+/g)].map(({ index }) => index);
    if (starts.length === count) return starts.map((start) => word.slice(start));
  }
  return undefined;
}

/** By the accent's rules alone. */
export function respell(word: string, transcription: string, accent: AccentTag): string {
  const vowelsIn = (phones: string): number => phones.split(' ').filter(isVowel).length;
  const spellings = spellingsAtVowels(word, vowelsIn(transcription));
  const anywhere = [...word].map((_, start) => word.slice(start));
  const rules: { from: string; to: string; spelling: string }[] = sources.accents[accent].respell;
  const respelled = rules.reduce(
    (phones, { from, to, spelling }) =>
      phones.replace(new RegExp(from, 'g'), (found, ...groups) => {
        const vowel = vowelsIn(phones.slice(0, groups.at(-2)));
        const places = spellings ? [spellings[vowel] ?? ''] : anywhere;
        return places.some((place) => new RegExp(spelling).test(place)) ? to.replace('$1', String(groups[0])) : found;
      }),
    transcription,
  );
  return adapt(respelled, accent);
}

/** Of the accent's ways to say a word, those of the sense that `transcription` has in the first accent. */
function sameSense(word: string, transcription: string, { accent, own }: Transfer): string[] {
  const all = own.get(word) ?? [];
  const respelled = respell(word, transcription, accent);
  const alike = all.filter((one) => agrees(one, respelled));
  const stressedAlike = alike.filter((one) => stressPlace(one) === stressPlace(respelled));
  return stressedAlike.length ? stressedAlike : alike.length ? alike : all;
}

/** Where the first accent says the word as its stem and then something more, so does this one. */
function fromStem(word: string, transcription: string, transfer: Transfer): string[] {
  const { accent, model, own } = transfer;
  const symbols = transcription.split(' ');
  const cuts = [
    ...SUFFIXES.filter((suffix) => word.endsWith(suffix)).flatMap((rest) =>
      stemSpellings(word.slice(0, -rest.length), rest).map((stem) => ({ stem, rest })),
    ),
    ...[...word]
      .map((_, cut) => ({ stem: word.slice(0, cut), rest: word.slice(cut) }))
      .filter(({ stem, rest }) => Math.min(stem.length, rest.length) >= SHORTEST_HALF && own.has(rest)),
  ];
  for (const { stem, rest } of cuts) {
    for (const head of own.has(stem) ? (model.get(stem) ?? []) : []) {
      const size = head.split(' ').length;
      const length = [size, size - 1, size + 1].find((n) => agrees(symbols.slice(0, n).join(' '), head));
      if (!length || stressPlace(head) !== stressPlace(transcription)) continue;
      const after = symbols.slice(length).join(' ');
      const isWord = !SUFFIXES.includes(rest);
      const tail = !after ? '' : isWord ? compoundTail(rest, after, transfer) : weakEnding(rest, after, accent);
      return sameSense(stem, head, transfer).map((one) =>
        adapt(`${after ? beforeSuffix(one, stem, rest) : one} ${tail}`.trim(), accent),
      );
    }
  }
  return [];
}

/** CMUdict writes the vowel of -ed and -es in two ways, and the lexicon in one. */
function weakEnding(suffix: string, phones: string, accent: AccentTag): string {
  return respell(suffix, phones.replace(/^AH0(?= [DZ]$)/, 'IH0'), accent);
}

function compoundTail(word: string, phones: string, transfer: Transfer): string {
  const isWhole = /[12]/.test(phones) && transfer.model.get(word)?.some((one) => agrees(one, phones));
  return isWhole ? sameSense(word, phones, transfer)[0]!.replaceAll('1', '2') : respell(word, phones, transfer.accent);
}

/** Each way in which the first accent says a word, and among them those that could be made from a stem. */
export function transferred(word: string, transfer: Transfer): { all: string[]; derived: string[] } {
  const firsts = transfer.model.get(word)!;
  const derived = firsts.map((transcription) => fromStem(word, transcription, transfer));
  const all = derived.flatMap((found, index) =>
    found.length ? found : [respell(word.toLowerCase(), firsts[index]!, transfer.accent)],
  );
  return { all, derived: derived.flat() };
}
