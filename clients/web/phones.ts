// Sounds, as a learner who knows no IPA can follow them.

import advice from '../../engine/practice/advice.json' with { type: 'json' };
import type { NamedPhone } from '../../shared/assessment.ts';

type Phone = NamedPhone['phone'];

export function adviceOn(phone: Phone): string {
  return advice[phone];
}

/** Each piece of advice ends with its example. */
export function exampleOf(phone: Phone): string {
  return /"(\w+)"\.$/.exec(advice[phone])![1]!;
}

export function nameOf({ phone, ipa }: NamedPhone): string {
  return `/${ipa}/ as in "${exampleOf(phone)}"`;
}
