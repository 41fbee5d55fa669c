// Reads corrections.txt, which explains its own form.

import { readFileSync } from 'node:fs';
import { type AccentTag, adapt } from '../../../../engine/prompt/accents.ts';
import { stemsOf } from './repair.ts';

interface Correction {
  section: string;
  action: string;
  transcriptions: string[];
}

const corrections = new Map<string, Correction[]>();
let section = '';
for (const line of readFileSync(new URL('corrections.txt', import.meta.url), 'utf8').split('\n')) {
  if (line.startsWith('[')) section = line.slice(1, -1);
  if (!/^[A-Za-z']/.test(line)) continue;
  const [, words, action, phones] = /^(.+) ([=+?-])(?: (.+))?$/.exec(line) ?? [];
  if (!words || !action) throw new Error(`corrections.txt: "${line}" has no =, +, - or ?.`);
  for (const word of words.split(' ')) {
    const correction = { section, action, transcriptions: phones?.split(' | ') ?? [] };
    corrections.set(word, [...(corrections.get(word) ?? []), correction]);
  }
}

export const CORRECTED_WORDS = [...corrections.keys()];

function correctionsOf(word: string, accent: AccentTag): Correction[] {
  return (corrections.get(word) ?? []).filter(({ section }) => section === accent || section === 'all');
}

export function isLeftOut(word: string): boolean {
  return corrections.get(word)?.some(({ action, transcriptions }) => action === '-' && !transcriptions.length) ?? false;
}

export function isDistrusted(word: string): boolean {
  return corrections.get(word)?.some(({ action }) => action === '?') ?? false;
}

/** `unchecked` gives what a line without phones stands for. */
export function corrected(word: string, found: string[], accent: AccentTag, unchecked: () => string[]): string[] {
  const inherited = stemsOf(word)
    .filter(({ suffix }) => found.length && /^(e?s|ed|ing)$/.test(suffix))
    .flatMap(({ stem, inflect }) =>
      correctionsOf(stem, accent).flatMap(({ action, transcriptions }) =>
        action === '+' ? transcriptions.map((phones) => adapt(inflect(phones), accent)) : [],
      ),
    );
  let all = [...found, ...inherited];
  for (const { action, transcriptions } of correctionsOf(word, accent)) {
    if (action === '?') continue;
    const given = transcriptions.length ? transcriptions.map((phones) => adapt(phones, accent)) : unchecked();
    if (action === '-') all = all.filter((phones) => !given.includes(phones));
    else all = action === '+' ? all.concat(given) : given;
  }
  return all;
}
