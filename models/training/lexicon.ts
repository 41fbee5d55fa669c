// Builds the lexicon from CMUdict. Run by itself, it writes the table to standard output.

import { dictionary } from 'cmu-pronouncing-dictionary';
import { encodeLexicon } from '../../engine/prompt/lexicon.ts';

/** Words of everyday textbooks that CMUdict lacks, or lists only as letters. These pronunciations are model-written. */
const MORE_WORDS = {
  baa: 'B AA1',
  covid: 'K OW1 V IH0 D',
  emoji: 'IH0 M OW1 JH IY0',
  fi: 'F AY1',
  ielts: 'AY1 EH0 L T S',
  maths: 'M AE1 TH S',
  megabit: 'M EH1 G AH0 B IH2 T',
  miz: 'M IH1 Z',
  sci: 'S AY1',
  spelt: 'S P EH1 L T',
  spoilt: 'S P OY1 L T',
  toefl: 'T OW1 F AH0 L',
  wi: 'W AY1',
};

export function buildLexicon(): Uint8Array {
  const words = new Map(Object.entries(MORE_WORDS).map(([word, phones]) => [word, [phones]]));
  for (const [entry, phones] of Object.entries(dictionary)) {
    const word = entry.replace(/\(\d+\)$/, '');
    // Plain words, and "a." for the name of each letter. The normaliser takes every other kind apart.
    if (/^([a-z']+|[a-z]\.)$/.test(word)) words.set(word, [...(words.get(word) ?? []), phones.split(' #')[0]!]);
  }
  return encodeLexicon(words);
}

if (import.meta.main) process.stdout.write(buildLexicon());
