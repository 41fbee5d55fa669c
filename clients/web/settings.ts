// The accent, the strictness and the first language. A token may fix the first two.

import languages from '../../shared/confusions.json' with { type: 'json' };
import type { Fields } from '../../shared/requests.ts';
import type { Strictness, TokenStatus } from '../library/index.ts';
import { byId, element, fill } from './dom.ts';
import { save, saved } from './saved.ts';

const FIXED = 'Your link has set this.';
const MARKED: Record<Strictness, string> = {
  lenient: 'Marks only what an examiner would.',
  standard: 'Also marks a sound that was clearly another.',
  strict: 'Also marks a sound that was probably another.',
};

const fields = {
  accent: byId<HTMLSelectElement>('accent'),
  strictness: byId<HTMLSelectElement>('strictness'),
  language: byId<HTMLSelectElement>('language'),
};
const names = Object.keys(fields) as (keyof typeof fields)[];

function describe(): void {
  const { accent, strictness } = fields;
  fill('accent-hint', accent.disabled ? FIXED : 'Whose English counts as right.');
  fill('strictness-hint', strictness.disabled ? FIXED : MARKED[strictness.value as Strictness]);
  fill(
    'settings-now',
    `${accent.selectedOptions[0]!.text}, ${strictness.selectedOptions[0]!.text.toLowerCase()} marking`,
  );
}

export function showSettings(status: TokenStatus): void {
  for (const name of names) {
    const field = fields[name];
    const fixed = name === 'language' ? undefined : status[name];
    const wanted = fixed ?? saved(name);
    for (const option of field.options) option.selected = wanted ? option.value === wanted : option.defaultSelected;
    field.disabled = Boolean(fixed);
  }
  describe();
}

export function settings(): Pick<Fields, 'accent' | 'strictness' | 'practice'> {
  const { accent, strictness, language } = fields;
  const practice = language.value ? { firstLanguage: language.value } : undefined;
  return { accent: accent.value, strictness: strictness.value, practice } as Fields;
}

const options = Object.entries(languages).sort(([, a], [, b]) => a.name.localeCompare(b.name));
fields.language.append(...options.map(([value, { name }]) => element('option', { value }, name)));
for (const name of names) {
  fields[name].onchange = () => {
    save(name, fields[name].value);
    describe();
  };
}
