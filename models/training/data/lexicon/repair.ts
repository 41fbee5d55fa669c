// Checks CMUdict against the accents' own dictionaries, and each word against its stem.

import { ACCENTS, type AccentTag, adapt, withoutStress } from '../../../../engine/prompt/accents.ts';
import { beforeSuffix, INFLECTIONS, SUFFIXES, stemSpellings } from '../../../../engine/prompt/stems.ts';
import { agrees, type Difference, differences, isVowel, stressPlace } from './compare.ts';
import type { Words } from './sources.ts';

/** Endings that leave the stem's sound alone. */
const PLAIN_ENDINGS = [...INFLECTIONS, ...SUFFIXES].filter(([suffix]) =>
  /^('s?|e?s|ed|ing|ly|ness|less)$/.test(suffix),
);
/** Sounds that learners mix up. A variant that differs by one of these would excuse them. */
const CONFUSED = new Set(
  'TH S,TH T,TH F,DH D,DH Z,V B,V W,V F,L R,L N,IH IY,AE EH,AH AA,AE AH,UH UW,EY EH,IH EH,UH IH,Z S,SH S,CH SH,JH CH,F P,P B,D T,G K,N NG,M N'
    .split(',')
    .flatMap((pair) => [pair, pair.split(' ').reverse().join(' ')]),
);

export interface Evidence {
  accent: AccentTag;
  cmudict: Words;
  /** The accent's own dictionary, then the others. */
  dictionaries: [Words, ...Words[]];
  isDistrusted(word: string): boolean;
}

export interface Repair {
  transcriptions: string[];
  /** Those that only the name has, where a name is spelled like a common word: Nice, Reading. */
  ofName: string[];
  removed: string[];
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** Each stem that would make this word with a plain ending, the likeliest first. */
export function stemsOf(word: string): { stem: string; suffix: string; inflect(phones: string): string }[] {
  return PLAIN_ENDINGS.filter(([suffix]) => word.endsWith(suffix)).flatMap(([suffix, ending]) =>
    stemSpellings(word.slice(0, -suffix.length), suffix).map((stem) => ({
      stem,
      suffix,
      inflect: (phones: string) => ending(beforeSuffix(phones, stem, suffix)),
    })),
  );
}

function isLearnersError({ from, to }: Difference): boolean {
  const isStressed = !isVowel(from) || (from.endsWith('1') && to.endsWith('1'));
  return isStressed && CONFUSED.has(withoutStress(`${from} ${to}`));
}

/** Whether `variant` is `right` with a learner's error in it, or with its ending dropped. */
function excuses(variant: string, right: string): boolean {
  const found = differences(variant, right);
  const isCut = withoutStress(right).startsWith(`${withoutStress(variant)} `) && !/^[AEIOU]/.test(found[0]?.to ?? 'A');
  return isCut || (found.length === 1 && isLearnersError(found[0]!) && !isFree(found[0]!, variant, right));
}

/** Natives say "translate" with S or Z, and "massage" with ZH or JH. A word's last S or Z is never free. */
function isFree({ from, to }: Difference, variant: string, right: string): boolean {
  const pair = [from, to].sort().join(' ').trim();
  if (pair === 'S Z') return variant.at(-1) === right.at(-1);
  return /^(JH ZH|CH SH|SH ZH|S SH|DH TH|G K|HH|W|Y|L)$/.test(pair);
}

/** Dictionaries often choose different vowels, both right. They seldom differ in a consonant unless one is wrong. */
export function contradicts(variant: string, right: string): boolean {
  return differences(variant, right).some(
    (one) => [one.from, one.to].some((symbol) => symbol && !isVowel(symbol)) && !isFree(one, variant, right),
  );
}

/** "twenny" is made by a rule of accents.json, where it is right. */
function isFlapped(variant: string, all: readonly string[]): boolean {
  return all.some(
    (one) =>
      /N T [AEIOU].0/.test(one) && !agrees(one, variant) && agrees(one.replace(/N T (?=[AEIOU].0)/, 'N '), variant),
  );
}

/** CMUdict lists "cod" as C.O.D. too. The normaliser knows from the capitals when that is meant. */
function isLetters(word: string, variant: string, cmudict: Words): boolean {
  return word.length > 1 && agrees(variant, [...word].map((letter) => cmudict.get(`${letter}.`)?.[0]).join(' '));
}

const isIn = (variant: string, all: readonly string[]): boolean => all.some((one) => agrees(variant, one));

/** What the other sources say of a word. */
interface Witnesses {
  own: string[];
  slips: string[];
  names: string[];
  abroad: string[];
  /** From each stem that it may have. */
  byStem: { transcriptions: string[]; hasOneSense: boolean }[];
  derived: string[];
  /** Whether another accent's dictionary has this too, but for its Rs. */
  isAbroad(variant: string): boolean;
}

function witnessesOf(word: string, repaired: Words, { accent, dictionaries }: Evidence): Witnesses {
  const [dictionary, ...others] = dictionaries;
  const abroad = others.flatMap((words) => words.get(word) ?? []);
  const byStem = stemsOf(word)
    .filter(({ stem, suffix }) => repaired.has(stem) && (suffix.startsWith("'") || dictionary.has(stem)))
    .map(({ stem, inflect }) => ({
      transcriptions: repaired.get(stem)!.map((phones) => adapt(inflect(phones), accent)),
      hasOneSense: stem.length > 2 && (dictionary.get(stem)?.length ?? 1) === 1,
    }));
  const derived = byStem.flatMap(({ transcriptions }) => transcriptions);
  const isAbroad = (variant: string): boolean =>
    abroad.length > 0 && ACCENTS.some((one) => isIn(adapt(variant, one), abroad));
  // The dictionary has taken some of its inflected forms from CMUdict, errors and all.
  const isSlip = (one: string): boolean =>
    /(s|ed|ing)$/.test(word) &&
    derived.some((other) => {
      const [only, second] = differences(one, other);
      return only && !second && (only.from === '' || !isAbroad(one));
    }) &&
    derived.every((other) => contradicts(one, other));
  const listed = dictionary.get(word) ?? [];
  const slips = listed.filter(isSlip);
  const own = listed.filter((one) => !slips.includes(one));
  return { own, slips, abroad, names: dictionary.get(capitalised(word)) ?? [], byStem, derived, isAbroad };
}

function wrongVariants(word: string, listed: string[], witnesses: Witnesses, cmudict: Words): string[] {
  const { own, slips, names, derived, isAbroad } = witnesses;
  const references = [...own, ...derived];
  const confirmed = listed.filter((variant) => isIn(variant, references));
  const whole = [...confirmed, ...listed.filter((one) => one.endsWith('T S'))];
  const isSure = derived.length > 0 || own.some(isAbroad);
  return listed.filter((variant) => {
    if (confirmed.includes(variant) || isIn(variant, names)) return false;
    if (isAbroad(variant) && !slips.some((slip) => agrees(slip, variant))) return false;
    if (confirmed.length) return whole.some((one) => excuses(variant, one)) || isLetters(word, variant, cmudict);
    if (word.includes("'")) return derived.length > 0;
    // The shortest words are several words at once, and Morales is not the plural of morale.
    const mayBeName =
      own.length === 0 && /[aeiou]s$/.test(word) && /[AEIOU].[02] [SZ]$/.test(variant) && !/(ate|ite|ute)s$/.test(word);
    if (word.length < 4 || mayBeName || !isSure) return false;
    return derived.some((one) => excuses(variant, one)) || references.every((one) => contradicts(variant, one));
  });
}

/** `repaired` holds the shorter words already. */
export function repair(word: string, repaired: Words, evidence: Evidence): Repair {
  const all = evidence.cmudict.get(word) ?? [];
  const listed = all.filter((variant) => !isFlapped(variant, all));
  const witnesses = witnessesOf(word, repaired, evidence);
  const { own, names, abroad, byStem, derived, isAbroad } = witnesses;
  const removed = evidence.isDistrusted(word)
    ? listed.filter((variant) => !isIn(variant, [...own, ...derived]))
    : wrongVariants(word, listed, witnesses, evidence.cmudict);
  const kept = listed.filter((variant) => !removed.includes(variant));

  const isNew = (one: string): boolean =>
    !kept.some((variant) => agrees(variant, one) && stressPlace(variant) === stressPlace(one));
  const isSure = (one: string): boolean => isAbroad(one) || isIn(one, derived);
  const isLikely = (one: string): boolean =>
    !kept.some((variant) => excuses(one, variant)) &&
    [...kept, ...abroad].some((other) => ACCENTS.some((accent) => !contradicts(adapt(one, accent), other)));
  const fromOwn = own.filter((one) => isNew(one) && (kept.length === 0 || isSure(one) || isLikely(one)));
  // A word may be said in every way that its stem may, once one of them is seen to fit.
  const fitting = byStem.filter(({ transcriptions }) => [...kept, ...own].some((one) => isIn(one, transcriptions)));
  const stems = fitting.length
    ? fitting.filter(({ hasOneSense }) => hasOneSense)
    : own.length
      ? []
      : byStem.slice(0, 1);
  const fromStem = stems.flatMap(({ transcriptions }) => transcriptions).filter((one) => isNew(one) && !isIn(one, own));

  if (own.length + derived.length === 0)
    return { transcriptions: [...kept, ...names.filter(isNew)], ofName: [], removed };
  // Where every other source says a word in another way, theirs is the usual one.
  const overruled = names.length === 0 && own.every((one) => isNew(one) && isSure(one));
  const transcriptions = [...(overruled ? [...fromOwn, ...kept] : [...kept, ...fromOwn]), ...fromStem];
  return { transcriptions, ofName: names.filter((one) => isNew(one) && !isIn(one, transcriptions)), removed };
}
