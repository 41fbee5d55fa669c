// The accents of shared/accents.json. A transcription is a pronunciation as an accent writes it: British "hot" is
// "HH OH1 T", which the models hear as "HH AA1 T".

import data from '../../shared/accents.json' with { type: 'json' };
import type { Accent } from '../../shared/assessment.ts';
import { type Phone, parseSounds, type Sound, type Stress } from '../../shared/phones.ts';

export type AccentTag = keyof typeof data.accents;
export type Transcriptions = Partial<Record<AccentTag, string[]>>;

export const ACCENTS = Object.keys(data.accents) as AccentTag[];

const OWN_SOUNDS = new Map(ACCENTS.flatMap((accent) => Object.entries(data.accents[accent].sounds)));
const OWN_SOUND = new RegExp(String.raw`\b(${[...OWN_SOUNDS.keys()].join('|')})(?![A-Z])`, 'g');
const ADAPTATIONS = new Map(
  ACCENTS.map((accent) => [
    accent,
    data.accents[accent].adapt.map(([pattern = '', to = '']) => ({ pattern: new RegExp(pattern, 'g'), to })),
  ]),
);

/** Under `any`, what is right in one accent is right. */
export function accentsOf(choice: Accent): AccentTag[] {
  return choice === 'any' ? ACCENTS : [choice];
}

/** A transcription in the models' 39 phones. */
export function toPhones(transcription: string): string {
  return transcription.replace(OWN_SOUND, (symbol) => OWN_SOUNDS.get(symbol)!);
}

export function withoutStress(pronunciation: string): string {
  return pronunciation.replace(/\d/g, '');
}

export function phonesIn(pronunciation: string): Phone[] {
  return withoutStress(pronunciation).split(' ') as Phone[];
}

/** How an accent says a pronunciation that was not written for it. */
export function adapt(pronunciation: string, accent: AccentTag): string {
  return ADAPTATIONS.get(accent)!.reduce((phones, { pattern, to }) => phones.replace(pattern, to), pronunciation);
}

/** Each accent in which a word may be said with these phones, and how it writes them. */
export function transcriptionsOf(transcriptions: Transcriptions, pronunciation: string): [AccentTag, string][] {
  const phones = withoutStress(pronunciation);
  return ACCENTS.flatMap((accent): [AccentTag, string][] => {
    const found = transcriptions[accent]?.find((one) => withoutStress(toPhones(one)) === phones);
    return found ? [[accent, found]] : [];
  });
}

function ownIpa(symbol: string, accent: Accent): { ipa?: string } {
  const table: Record<string, string> = accent === 'any' ? {} : data.accents[accent].ipa;
  const ipa = table[symbol] ?? table[withoutStress(symbol)];
  return ipa ? { ipa } : {};
}

/** A phone that stands in no word, such as one heard in another's place, with the accent's IPA. */
export function soundIn(accent: Accent, phone: Phone, stress: Stress | null = null): Sound {
  return { phone, stress, ...ownIpa(phone + (stress ?? ''), accent) };
}

/** One of a word's pronunciations. Where a single accent was asked for, the sounds carry its IPA. */
export function soundsOf({ transcriptions }: { transcriptions: Transcriptions }, pronunciation: string): Sound[] {
  const sounds = parseSounds(pronunciation);
  const [accent, other] = Object.keys(transcriptions) as AccentTag[];
  if (!accent || other) return sounds;
  const symbols = (transcriptionsOf(transcriptions, pronunciation)[0]?.[1] ?? pronunciation).split(' ');
  return sounds.map((sound, index) => ({ ...sound, ...ownIpa(symbols[index]!, accent) }));
}
