// A word's rivals: the words that a reader is likely to say in its place. They are a small word's look-alikes, the word
// with another ending or a part missing, and no word at all. Natives slur just these sounds, so one phone's evidence
// says little about them. A rival that fits the whole word better says much more.

import { areNear, isVowel, type Phone } from '../../shared/phones.ts';
import { ACCENTS, adapt, phonesIn, toPhones, withoutStress } from '../prompt/accents.ts';
import { weakFormsOf } from '../prompt/accepted-speech.ts';
import { past, plural } from '../prompt/stems.ts';
import { isIn } from '../prompt/word-classes.ts';
import type { SpokenPhone } from '../search/visits.ts';
import { PHONE_FRAMES } from '../search/word-graph.ts';
import smallWords from './small-words.json' with { type: 'json' };

export interface Rival {
  phones: Phone[];
  /** The word with its last phone said as the rival's ending. That is a wrong sound, and no added one. */
  replacing?: Phone[];
}

/** Each by its spelling after a stem, and by its sounds. */
const ENDINGS: [spelling: RegExp, sounds: RegExp][] = [
  [/[aeiouy].*[^su]s$|[aeiouy]'s$/, /((?<= (S|Z|SH|ZH|CH|JH)) (IH|AH))? [SZ]$/],
  [/[aeiouy].*[^e]ed$/, /((?<= [TD]) (IH|AH))? [TD]$/],
  [/[aeiouy].*ing$/, / IH NG$/],
  [/[aeiouy].*er$/, / (ER|AH)( R)?$/],
  [/[aeiouy].*[^l]ly$/, / L IY$/],
  [/n't$/, /( (AH|IH))? N T$/],
];

const SOUNDS = new Map(Object.entries(smallWords.sounds));
const GROUPS = smallWords.groups.map((group) => group.split(' '));

/** The small words that this one is often swapped with. */
export function lookAlikes(spoken: string): string[] {
  if (!SOUNDS.has(spoken)) return [];
  return [...new Set(GROUPS.filter((group) => group.includes(spoken)).flat())].filter((word) => word !== spoken);
}

const known = new Map<string, Phone[][]>();

/** Every way to say a small word, in any accent. Other words have none. */
export function formsOf(spoken: string): Phone[][] {
  const strong = SOUNDS.get(spoken);
  if (!strong) return [];
  if (!known.has(spoken)) {
    const forms = [strong, ...weakFormsOf(spoken)].flatMap((form) => ACCENTS.map((accent) => adapt(form, accent)));
    known.set(spoken, [...new Set(forms.map((form) => withoutStress(toPhones(form))))].map(phonesIn));
  }
  return known.get(spoken)!;
}

/** Undefined for a word that has no ending. */
function stemOf(spoken: string, phones: readonly Phone[]): Phone[] | undefined {
  const own = phones.join(' ');
  const [, sounds] = ENDINGS.find(([spelling, sounds]) => spelling.test(spoken) && sounds.test(own)) ?? [];
  const stem = sounds && phonesIn(own.replace(sounds, ''));
  return stem?.some(isVowel) ? stem : undefined;
}

function withEndings(spoken: string, phones: readonly Phone[]): Rival[] {
  return (isIn('functionWords', spoken) ? [plural] : [plural, past]).map((add) => {
    const longer = phonesIn(add(phones.join(' ')));
    const last = longer.at(-1)!;
    return { phones: longer, ...(areNear(phones.at(-1)!, last) && { replacing: phones.with(-1, last) }) };
  });
}

/** The word without what the search squeezed in or left unsaid at either edge, if that is two phones or more, or an unsaid vowel. */
export function withoutSqueezed(phones: readonly SpokenPhone[]): Rival[] {
  const frames = ({ startFrame, endFrame }: SpokenPhone): number => endFrame - startFrame;
  const hasTime = (one: SpokenPhone): boolean => frames(one) > PHONE_FRAMES;
  // Of a word that was squeezed in whole, one phone may have been said.
  const edges = phones.some(hasTime)
    ? [phones.slice(0, phones.findIndex(hasTime)), phones.slice(phones.findLastIndex(hasTime) + 1)]
    : [phones.slice(0, -1), phones.slice(1)];
  return edges
    .filter((edge) => edge.length > 1 || edge.some((one) => isVowel(one.phone) && frames(one) === 0))
    .map((edge) => ({ phones: phones.filter((one) => !edge.includes(one)).map(({ alignedAs }) => alignedAs) }))
    .filter((rival) => rival.phones.some(isVowel));
}

/** `phones` are those that the word was aligned as. */
export function rivalsOf(spoken: string, phones: readonly Phone[]): Rival[] {
  const stem = SOUNDS.has(spoken) ? undefined : stemOf(spoken, phones);
  const forms = [[], ...(stem ? [stem] : lookAlikes(spoken).flatMap(formsOf))];
  const isInflected = stem && /(s|ed|n't)$/.test(spoken);
  return [...forms.map((form) => ({ phones: form })), ...(isInflected ? [] : withEndings(spoken, phones))];
}
