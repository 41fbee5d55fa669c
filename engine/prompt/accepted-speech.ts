// Applies accepted-speech.json: what else is right for each phone of a word.

import { isVowel, type Phone, type Sound } from '../../shared/phones.ts';
import data from './accepted-speech.json' with { type: 'json' };

export interface Allowance {
  rule: string;
  /** Null: the phone may go unsaid. */
  as: Phone | null;
  /** It holds only when the next word follows without a pause. */
  linked: boolean;
}

const classes = new Map(Object.entries(data.classes));
const weakForms = new Map(Object.entries(data.weakForms));

function symbols(list: string | undefined): Set<string> | undefined {
  const expand = (symbol: string): string[] => {
    const edge = symbol.startsWith('#') ? '#' : '';
    return (
      classes
        .get(symbol.slice(edge.length))
        ?.split(' ')
        .map((member) => edge + member) ?? [symbol]
    );
  };
  return list === undefined ? undefined : new Set(list.split(' ').flatMap(expand));
}

const rules = data.rules.map((rule) => ({
  name: rule.name,
  phone: rule.phone,
  as: rule.as === '-' ? null : (rule.as as Phone),
  after: symbols(rule.after),
  before: symbols(rule.before),
  words: symbols(rule.words),
  unless: rule.unless === undefined ? undefined : new RegExp(rule.unless),
}));

const rulesByPhone = Map.groupBy(rules, ({ phone }) => phone.replace(/\d/, ''));

function matches(list: Set<string> | undefined, sound: Sound | undefined): boolean {
  return !list || (sound ? list.has(sound.phone) || list.has(`${sound.phone}${sound.stress}`) : list.has('#'));
}

/** For each sound of the word. `nextPhones` are those that the next word can begin with. */
export function allowances(spoken: string, word: readonly Sound[], nextPhones: readonly Phone[]): Allowance[][] {
  // Rules about weak vowels are about longer words: some lexicons write stress 0 on every monosyllable.
  const vowels = word.filter((sound) => isVowel(sound.phone)).length;
  const sounds = vowels > 1 ? word : word.map(({ phone }) => ({ phone, stress: null }));
  return sounds.map((sound, index) =>
    (rulesByPhone.get(sound.phone) ?? []).flatMap(({ name, phone, as, after, before, words, unless }): Allowance[] => {
      if ((phone !== sound.phone && phone !== `${sound.phone}${sound.stress}`) || !matches(after, sounds[index - 1]))
        return [];
      // A word with a vowel always keeps one, so it can never vanish.
      if (words?.has(spoken) === false || unless?.test(spoken) || (as === null && vowels === 0)) return [];
      if (matches(before, sounds[index + 1])) return [{ rule: name, as, linked: false }];
      const linked = index === sounds.length - 1 && nextPhones.some((next) => before?.has(`#${next}`));
      return linked ? [{ rule: name, as, linked }] : [];
    }),
  );
}

export function weakFormsOf(word: string): string[] {
  return weakForms.get(word) ?? [];
}
