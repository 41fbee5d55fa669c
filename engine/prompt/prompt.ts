import { type Accent, DEFAULT_ACCENT } from '../../shared/assessment.ts';
import { MAX_PROMPT_PHONES } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import type { Pronunciations } from '../../shared/pronunciations.ts';
import type { PromptPart, PromptWord } from '../artifacts.ts';
import type { RunModel } from '../inference.ts';
import { sum } from '../numbers.ts';
import { accentsOf, adapt } from './accents.ts';
import { linkedForms } from './accepted-speech.ts';
import { guessPronunciation } from './letter-to-sound.ts';
import type { Lexicon } from './lexicon.ts';
import { normalise } from './normalise.ts';
import { applyPronunciations } from './pronunciations.ts';
import { accentsIn, lookUpWord, promptWord } from './word.ts';

export interface PromptModels {
  lexicon: Lexicon;
  speller: RunModel;
}

export interface PromptOptions extends PromptModels {
  accent?: Accent;
}

/** A final é is said: "résumé" is not "resume". */
function withFinalE(word: PromptWord): PromptWord {
  return promptWord(word.spoken, accentsIn(word), (accent) => {
    const listed = word.transcriptions[accent]!;
    const said = listed.filter((phones) => /EY\d$/.test(phones));
    return said.length ? said : listed.map((phones) => `${phones.replace(/ IY\d$/, '')} EY1`);
  });
}

/** Adds the sounds that may link a word to the next, as the R of British "far away" does. */
function addLinking(parts: readonly PromptPart[]): void {
  parts.forEach((part, index) => {
    const following = parts[index + 1]?.readings.map(([word]) => word!) ?? [];
    part.readings = part.readings.map((words) =>
      words.map((word, position) => {
        if (word.guessed) return word;
        const next = position + 1 < words.length ? [words[position + 1]!] : following;
        const phones = next.flatMap(({ pronunciations }) => pronunciations.map((one) => one.split(' ', 1)[0]!));
        const accents = accentsIn(word);
        if (accents.every((accent) => linkedForms(word, accent, phones).length === 0)) return word;
        return promptWord(word.spoken, accents, (accent) => [
          ...word.transcriptions[accent]!,
          ...linkedForms(word, accent, phones),
        ]);
      }),
    );
  });
}

/**
 * Every right way to read a text aloud, down to the phones.
 * @example await readPrompt('The car costs $500.', [], { lexicon, speller, accent: 'en-GB' })
 */
export async function readPrompt(
  text: string,
  given: Pronunciations,
  { lexicon, speller, accent = DEFAULT_ACCENT }: PromptOptions,
): Promise<PromptPart[]> {
  const accents = accentsOf(accent);
  const parts = normalise(text, lexicon).map(({ span, readings, isName }): PromptPart => {
    const written = text.slice(...span);
    const accented = /ée?$/i.test(written.normalize());
    const words = readings
      .filter(Boolean)
      .map((reading) => reading.split(' ').map((word) => lookUpWord(word, { lexicon, accents, isName })));
    return {
      text: written,
      span,
      optional: readings.includes(''),
      readings: accented ? words.map((reading) => reading.map(withFinalE)) : words,
    };
  });
  applyPronunciations(text, parts, { entries: given, accents });
  addLinking(parts);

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
    const guess = promptWord(word.spoken, accents, (one) => [adapt(guesses.get(word.spoken)!, one)]);
    Object.assign(word, guess, { guessed: true });
  }
  return parts;
}
