// Applies the rules of accepted-speech.json and accents.json: what else is right for each phone of a word.

import accentData from '../../shared/accents.json' with { type: 'json' };
import { formatSounds, PHONES, type Phone, type Sound } from '../../shared/phones.ts';
import type { PromptWord } from '../artifacts.ts';
import { ACCENTS, type AccentTag, toPhones, transcriptionsOf, withoutStress } from './accents.ts';
import data from './accepted-speech.json' with { type: 'json' };

export interface Allowance {
  rule: string;
  /** Null: the phone may go unsaid. */
  as: Phone | null;
  /** It holds only when the next word follows without a pause. */
  linked: boolean;
}

/** The phones that the word before can end with, and that the next can begin with. */
export interface Neighbours {
  previous?: readonly Phone[];
  next: readonly Phone[];
}

type Conditions = Partial<Record<'after' | 'before' | 'beyond' | 'words' | 'unless', string>> & { vowel?: number };

const EDGE = '#';
const classes = new Map(Object.entries(data.classes));
const weakForms = new Map(Object.entries(data.weakForms));

function symbols(list: string | undefined): Set<string> | undefined {
  const expand = (symbol: string): string[] => {
    const edge = symbol.startsWith(EDGE) ? EDGE : '';
    const members = classes.get(symbol.slice(edge.length))?.split(' ');
    return members?.map((member) => edge + member) ?? [symbol];
  };
  return list === undefined ? undefined : new Set(list.split(' ').flatMap(expand));
}

function compile<T extends Conditions>(rule: T) {
  const unless = rule.unless === undefined ? undefined : new RegExp(rule.unless);
  const words = symbols(rule.words);
  return {
    rule,
    vowel: rule.vowel,
    after: symbols(rule.after),
    before: symbols(rule.before),
    beyond: symbols(rule.beyond),
    holdsIn: (spoken: string): boolean => words?.has(spoken) !== false && !unless?.test(spoken),
  };
}

const compiled = new Map(
  ACCENTS.map((accent) => {
    const own = accentData.accents[accent];
    const rules = [...data.rules, ...own.rules].map(compile);
    const linking: (Conditions & { phone: string })[] = own.linking;
    const rulesOf = (phone: string): typeof rules => rules.filter(({ rule }) => withoutStress(rule.phone) === phone);
    const phones = [...PHONES, ...Object.keys(own.sounds)];
    return [accent, { rules: new Map(phones.map((phone) => [phone, rulesOf(phone)])), linking: linking.map(compile) }];
  }),
);

function matches(list: Set<string> | undefined, symbol = EDGE): boolean {
  return !list || list.has(symbol) || list.has(withoutStress(symbol));
}

function touches(list: Set<string> | undefined, phones: readonly Phone[]): boolean {
  return phones.some((phone) => list?.has(EDGE + phone));
}

function vowelCount(transcription: string): number {
  return transcription.match(/\b[AEIOU]/g)?.length ?? 0;
}

function allowancesIn(
  accent: AccentTag,
  spoken: string,
  transcription: string,
  { previous = [], next }: Neighbours,
): Allowance[][] {
  const { rules } = compiled.get(accent)!;
  // Rules about weak vowels are about longer words: some lexicons write stress 0 on every monosyllable.
  const vowels = vowelCount(transcription);
  const written = (vowels > 1 ? transcription : withoutStress(transcription)).split(' ');
  const phones = written.map(toPhones);
  return written.map((symbol, index) =>
    (rules.get(withoutStress(symbol)) ?? []).flatMap(({ rule, vowel, after, before, beyond, holdsIn }): Allowance[] => {
      const as = rule.as === '-' ? null : (rule.as as Phone);
      if (/\d/.test(rule.phone) && rule.phone !== symbol) return [];
      if (vowel && vowel !== vowelCount(written.slice(0, index + 1).join(' '))) return [];
      const follows = matches(after, phones[index - 1]) || (index === 0 && touches(after, previous));
      if (!follows || !matches(beyond, phones[index + 2]) || !holdsIn(spoken)) return [];
      // A word with a vowel always keeps one, so it can never vanish.
      if (as === null && vowels === 0) return [];
      if (matches(before, phones[index + 1])) return [{ rule: rule.name, as, linked: false }];
      const linked = index === phones.length - 1 && touches(before, next);
      return linked ? [{ rule: rule.name, as, linked }] : [];
    }),
  );
}

/**
 * For each sound of one of a word's pronunciations. Only the accents that have this pronunciation add their rules:
 * British "court" sounds like American "caught", and is still not "cot".
 */
export function allowances(
  { spoken, transcriptions }: Pick<PromptWord, 'spoken' | 'transcriptions'>,
  sounds: readonly Sound[],
  neighbours: Neighbours,
): Allowance[][] {
  const byAccent = transcriptionsOf(transcriptions, formatSounds(sounds)).map(([accent, transcription]) =>
    allowancesIn(accent, spoken, transcription, neighbours),
  );
  return sounds.map((_, index) => {
    const all = byAccent.flatMap((found) => found[index]!).sort((a, b) => Number(a.linked) - Number(b.linked));
    return all.filter(({ as }, at) => all.findIndex((other) => other.as === as) === at);
  });
}

/** A word's transcriptions with the sound that may link them to a next word, which begins with one of `nextPhones`. */
export function linkedForms(word: PromptWord, accent: AccentTag, nextPhones: readonly string[]): string[] {
  return compiled
    .get(accent)!
    .linking.filter(({ before, holdsIn }) => holdsIn(word.spoken) && nextPhones.some((next) => matches(before, next)))
    .flatMap(({ rule, after }) =>
      (word.transcriptions[accent] ?? [])
        .filter((transcription) => matches(after, transcription.split(' ').at(-1)))
        .map((transcription) => `${transcription} ${rule.phone}`),
    );
}

export function weakFormsOf(word: string): string[] {
  return weakForms.get(word) ?? [];
}

/** Whether a word has a weak form that cannot end a sentence. */
export function isStrongAtEnd(word: string): boolean {
  return weakForms.has(word) && !data.weakAtEnd.includes(word);
}
