import { type Accent, DEFAULT_ACCENT } from '../../shared/assessment.ts';
import { MAX_PROMPT_PHONES } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import type { Pronunciations } from '../../shared/pronunciations.ts';
import type { PromptPart, PromptWord } from '../artifacts.ts';
import type { RunModel } from '../inference.ts';
import { sum } from '../numbers.ts';
import { accentsOf, adapt } from './accents.ts';
import { markBoundaries } from './boundaries.ts';
import { putInContext } from './context.ts';
import { guessPronunciation } from './letter-to-sound.ts';
import type { Lexicon } from './lexicon.ts';
import { normalise, type Token } from './normalise.ts';
import { applyPronunciations, type OnAbsent } from './pronunciations.ts';
import { accentsIn, type LookUpOptions, lookUpWord, promptWord } from './word.ts';

/** Of all readings, since a year has dozens. */
const WORDS_BETWEEN_PAUSES = 50;

export interface PromptModels {
  lexicon: Lexicon;
  speller: RunModel;
}

export interface PromptOptions extends PromptModels {
  accent?: Accent;
  /** Awaited between the steps of a long prompt, and before each guess. */
  pause?: () => Promise<void>;
  onAbsent?: OnAbsent;
}

/** A final é is said: "résumé" is not "resume". */
function withFinalE(word: PromptWord): PromptWord {
  return promptWord(word.spoken, accentsIn(word), (accent) => {
    const listed = word.transcriptions[accent]!;
    const said = listed.filter((phones) => /EY\d$/.test(phones));
    return said.length ? said : listed.map((phones) => `${phones.replace(/ IY\d$/, '')} EY1`);
  });
}

/** A poet's "wingèd" has two syllables. */
function withSyllabicEd(word: PromptWord): PromptWord {
  return promptWord(word.spoken, accentsIn(word), (accent) =>
    word.transcriptions[accent]!.map((phones) => phones.replace(/(?<![AI]H0) [DT]$/, ' IH0 D')),
  );
}

function partOf(text: string, { span, readings, optional, isName }: Token, options: LookUpOptions): PromptPart {
  const written = text.slice(...span);
  const words = readings.map((reading) => reading.split(' ').map((word) => lookUpWord(word, { ...options, isName })));
  const composed = written.normalize();
  const accented = /ée?$/i.test(composed) ? withFinalE : /èd$/i.test(composed) ? withSyllabicEd : undefined;
  return {
    text: written,
    span,
    optional,
    readings: accented ? words.map((reading) => reading.map(accented)) : words,
  };
}

function wordsOf(parts: readonly PromptPart[]): PromptWord[] {
  return parts.flatMap((part) => part.readings.flat());
}

/** Over every reading and pronunciation. A word that must be guessed has one for each letter. */
export function promptPhones(parts: readonly PromptPart[]): number {
  const size = (word: PromptWord): number =>
    word.guessed ? word.spoken.length : word.pronunciations.join(' ').split(' ').length;
  return sum(wordsOf(parts).map(size));
}

/**
 * Every right way to read a text aloud, down to the phones.
 * @example await readPrompt('The car costs $500.', [], { lexicon, speller, accent: 'en-GB' })
 */
export async function readPrompt(
  text: string,
  given: Pronunciations,
  { lexicon, speller, accent = DEFAULT_ACCENT, pause, onAbsent }: PromptOptions,
): Promise<PromptPart[]> {
  const accents = accentsOf(accent);
  const parts: PromptPart[] = [];
  let sincePause = 0;
  for (const token of normalise(text, lexicon)) {
    parts.push(partOf(text, token, { lexicon, accents }));
    sincePause += parts.at(-1)!.readings.flat().length;
    if (sincePause < WORDS_BETWEEN_PAUSES) continue;
    sincePause = 0;
    await pause?.();
  }
  // The caller's own pronunciations come last, because they stay just as they were given.
  putInContext(text, parts);
  applyPronunciations(text, parts, { entries: given, accents, onAbsent });
  markBoundaries(text, parts);

  if (promptPhones(parts) > MAX_PROMPT_PHONES) {
    throw new Problem(
      'prompt_too_long',
      `The prompt's readings and pronunciations come to more than ${MAX_PROMPT_PHONES} phones. Shorten it, or write some numbers out.`,
    );
  }
  const guesses = new Map<string, string>();
  for (const word of wordsOf(parts).filter(({ guessed }) => guessed)) {
    if (!guesses.has(word.spoken)) {
      await pause?.();
      guesses.set(word.spoken, await guessPronunciation(word.spoken, speller));
    }
    const guess = promptWord(word.spoken, accents, (one) => [adapt(guesses.get(word.spoken)!, one)]);
    Object.assign(word, guess, { guessed: true });
  }
  return parts;
}
