import table from './phones.json' with { type: 'json' };

/** The 39 ARPAbet phones. phones.json gives each one's IPA, and the phones that learners say in its place. */
export type Phone = keyof typeof table;
export type Stress = 0 | 1 | 2;

/** A phone of a pronunciation. Stress is null on a consonant, and on a vowel that was given without a digit. */
export interface Sound {
  phone: Phone;
  stress: Stress | null;
  /** Where the prompt's accent writes it in another way than phones.json does. */
  ipa?: string;
}

/** In the order of the models' classes. */
export const PHONES = Object.keys(table) as Phone[];
export const PHONE_ID = Object.fromEntries(PHONES.map((phone, id) => [phone, id])) as Record<Phone, number>;
export const SILENCE = PHONES.length;
export const CLASSES = SILENCE + 1;
/** What is said for a phone that is dropped. */
export const NOTHING = '-';

/** The class of a phone, or that of nothing. */
export function classOf(phone: Phone | null): number {
  return phone ? PHONE_ID[phone] : SILENCE;
}

export function isPhone(symbol: string): symbol is Phone {
  return Object.hasOwn(table, symbol);
}

export function isVowel(phone: Phone): boolean {
  return 'AEIOU'.includes(phone.charAt(0));
}

/** Whether learners say either for the other. */
export function areNear(a: Phone, b: Phone): boolean {
  return table[a].near.includes(b) || table[b].near.includes(a);
}

export function ipa({ phone, stress, ipa: own }: Sound): string {
  if (own) return own;
  if (stress === 0 && phone === 'AH') return 'ə';
  if (stress === 0 && phone === 'ER') return 'ɚ';
  return table[phone].ipa;
}

/** Reads a well-formed pronunciation such as "K AE1 T". */
export function parseSounds(pronunciation: string): Sound[] {
  return pronunciation.split(' ').map((symbol) => {
    const phone = symbol.replace(/\d$/, '') as Phone;
    return { phone, stress: phone === symbol ? null : (Number(symbol.at(-1)) as Stress) };
  });
}

export function formatSounds(sounds: readonly Sound[]): string {
  return sounds.map(({ phone, stress }) => phone + (stress ?? '')).join(' ');
}

/** The letter-to-sound model holds a sound as one small number. */
export function soundOfCode(code: number): Sound {
  const phone = PHONES[Math.floor(code / 3)]!;
  return { phone, stress: isVowel(phone) ? ((code % 3) as Stress) : null };
}
