import { type Accent, DEFAULT_ACCENT } from '../../shared/assessment.ts';
import { MAX_PROMPT_PHONES } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import type { Pronunciations } from '../../shared/pronunciations.ts';
import type { PromptPart, PromptWord } from '../artifacts.ts';
import type { RunModel } from '../inference.ts';
import { sum } from '../numbers.ts';
import { weakFormsOf } from './accepted-speech.ts';
import { guessPronunciation } from './letter-to-sound.ts';
import type { Lexicon } from './lexicon.ts';
import { normalise } from './normalise.ts';
import { applyPronunciations } from './pronunciations.ts';
import { letterName } from './rules/words.ts';
import { plural, pronounce } from './stems.ts';

export interface PromptModels {
  lexicon: Lexicon;
  speller: RunModel;
}

/** A word that has no pronunciation yet is marked as guessed. */
function lookUp(word: string, isName: boolean, lexicon: Lexicon): PromptWord {
  const spoken = word.toLowerCase();
  if (word !== spoken) {
    const names = letterName(word.charAt(0), lexicon);
    return { spoken, pronunciations: word.length > 1 ? names.map(plural) : names, guessed: false };
  }
  // Pronunciations that differ in stress alone sound alike to the aligner; the first stands for them all.
  const all = [...pronounce(word, lexicon, isName), ...weakFormsOf(word)];
  const bare = all.map((pronunciation) => pronunciation.replace(/\d/g, ''));
  const pronunciations = all.filter((_, index) => bare.indexOf(bare[index]!) === index);
  return { spoken, pronunciations, guessed: pronunciations.length === 0 };
}

/** A final é is said: "résumé" is not "resume". */
function withFinalE(word: PromptWord): PromptWord {
  const said = word.pronunciations.filter((pronunciation) => /EY\d$/.test(pronunciation));
  const added = word.pronunciations.map((pronunciation) => `${pronunciation.replace(/ IY\d$/, '')} EY1`);
  return { ...word, pronunciations: said.length ? said : added };
}

/** Every right way to read a text aloud, down to the phones. */
export async function readPrompt(
  text: string,
  given: Pronunciations,
  { lexicon, speller }: PromptModels,
  _accent: Accent = DEFAULT_ACCENT,
): Promise<PromptPart[]> {
  const parts = normalise(text, lexicon).map(({ span, readings, isName }): PromptPart => {
    const written = text.slice(...span);
    const accented = /ée?$/i.test(written.normalize());
    const words = readings
      .filter(Boolean)
      .map((reading) => reading.split(' ').map((word) => lookUp(word, isName, lexicon)));
    return {
      text: written,
      span,
      optional: readings.includes(''),
      readings: accented ? words.map((reading) => reading.map(withFinalE)) : words,
    };
  });
  applyPronunciations(text, parts, given);

  const words = parts.flatMap((part) => part.readings.flat());
  const size = (word: PromptWord): number =>
    word.guessed ? word.spoken.length : word.pronunciations.join(' ').split(' ').length;
  if (sum(words.map(size)) > MAX_PROMPT_PHONES) {
    throw new Problem(
      'prompt_too_long',
      `The prompt's readings and pronunciations come to more than ${MAX_PROMPT_PHONES} phones. Shorten it, or write some numbers out.`,
    );
  }
  const guesses = new Map<string, string>();
  for (const word of words.filter(({ guessed }) => guessed)) {
    if (!guesses.has(word.spoken)) guesses.set(word.spoken, await guessPronunciation(word.spoken, speller));
    word.pronunciations = [guesses.get(word.spoken)!];
  }
  return parts;
}
