// One spoken word, with its pronunciations in the accents that were asked for.

import { parseSounds, type Stress } from '../../shared/phones.ts';
import type { PromptWord } from '../artifacts.ts';
import { type AccentTag, adapt, toPhones, withoutStress } from './accents.ts';
import { weakFormsOf } from './accepted-speech.ts';
import type { Lexicon } from './lexicon.ts';
import { parseSound, soundsOfSpelling } from './spellings.ts';
import { letterName, plural, pronounce } from './stems.ts';
import { syllabify } from './syllables.ts';

export function syllableStresses(pronunciation: string): (Stress | null)[] {
  return syllabify(parseSounds(pronunciation)).map(({ stress }) => stress);
}

function stressedSyllables(pronunciation: string): number[] {
  return syllableStresses(pronunciation).flatMap((stress, index) => (stress === 1 ? [index] : []));
}

/** A word that has no pronunciation is marked as guessed. */
export function promptWord(
  spoken: string,
  accents: readonly AccentTag[],
  transcribe: (accent: AccentTag) => string[],
): PromptWord {
  const transcriptions = Object.fromEntries(accents.map((accent) => [accent, [...new Set(transcribe(accent))]]));
  const all = Object.values(transcriptions).flat().map(toPhones);
  // Pronunciations that differ in stress alone sound alike to the aligner; the first stands for them all.
  const bare = all.map(withoutStress);
  const pronunciations = all.filter((_, index) => bare.indexOf(bare[index]!) === index);
  const stressable = [...new Set(all.flatMap(stressedSyllables))].sort((a, b) => a - b);
  return {
    spoken,
    pronunciations,
    transcriptions,
    ...(stressable.length > 1 && { stressable }),
    guessed: all.length === 0,
  };
}

export function accentsIn(word: PromptWord): AccentTag[] {
  return Object.keys(word.transcriptions) as AccentTag[];
}

export interface LookUpOptions {
  lexicon: Lexicon;
  accents: readonly AccentTag[];
  isName?: boolean;
}

/** In `word`, a capital letter stands for that letter's name, and a spelling between slashes for its sound. */
export function lookUpWord(word: string, { lexicon, accents, isName = false }: LookUpOptions): PromptWord {
  const sound = parseSound(word);
  const spoken = sound?.spelling ?? word.toLowerCase();
  return promptWord(spoken, accents, (accent) => {
    const dictionary = {
      lookUp: (spelling: string): string[] => [
        ...lexicon.lookUp(spelling, accent),
        ...(isName ? lexicon.lookUp(spelling.charAt(0).toUpperCase() + spelling.slice(1), accent) : []),
      ],
    };
    if (sound) {
      const example = sound.example ? pronounce(sound.example, lexicon) : [];
      return soundsOfSpelling(spoken, example).map((phones) => adapt(phones, accent));
    }
    if (word !== spoken) {
      const names = letterName(word.charAt(0), dictionary);
      return word.length > 1 ? names.map(plural) : names;
    }
    return [...pronounce(word, dictionary, isName), ...weakFormsOf(word)].map((phones) => adapt(phones, accent));
  });
}
