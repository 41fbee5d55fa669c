// Builds the lexicon from CMUdict. Run by itself, it writes the table to standard output.

import { dictionary } from 'cmu-pronouncing-dictionary';
import { encodeLexicon } from '../../shared/prompt/lexicon.ts';

export function buildLexicon(): Uint8Array {
  const words = new Map<string, string[]>();
  for (const [entry, phones] of Object.entries(dictionary)) {
    const word = entry.replace(/\(\d+\)$/, '');
    // Plain words, and "a." for the name of each letter. The normaliser takes every other kind apart.
    if (/^([a-z']+|[a-z]\.)$/.test(word)) words.set(word, [...(words.get(word) ?? []), phones.split(' #')[0]!]);
  }
  return encodeLexicon(words);
}

if (import.meta.main) process.stdout.write(buildLexicon());
