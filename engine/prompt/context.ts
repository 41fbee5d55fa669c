// What the next word, or the end of a sentence, does to a word's pronunciations.

import type { PromptPart, PromptWord } from '../artifacts.ts';
import { toPhones } from './accents.ts';
import { isStrongAtEnd, linkedForms } from './accepted-speech.ts';
import { accentsIn, promptWord, syllableStresses } from './word.ts';
import { isIn } from './word-classes.ts';

/** "Yes, I can." Nobody ends a sentence with the weak form, so there it would excuse AH for AE. */
function withoutWeakForms(word: PromptWord): PromptWord {
  return promptWord(word.spoken, accentsIn(word), (accent) => {
    const strong = word.transcriptions[accent]!.filter((phones) => /[12]/.test(phones));
    return strong.length ? strong : word.transcriptions[accent]!;
  });
}

/** Adds the sounds that may link a word to the next, as the R of British "far away" does. */
function withLinking(word: PromptWord, next: readonly PromptWord[]): PromptWord {
  const phones = next.flatMap(({ pronunciations }) => pronunciations.map((one) => one.split(' ', 1)[0]!));
  const accents = accentsIn(word);
  if (accents.every((accent) => linkedForms(word, accent, phones).length === 0)) return word;
  return promptWord(word.spoken, accents, (accent) => [
    ...word.transcriptions[accent]!,
    ...linkedForms(word, accent, phones),
  ]);
}

/**
 * A main stress may move back to a secondary one before another stressed word: "INternational law" (Liberman and
 * Prince 1977). From a last syllable it does so alone too: "THIRteen", "CIGarette".
 */
function withStressShift(word: PromptWord, next: readonly PromptWord[]): PromptWord {
  const isBeforeStress = next.some(({ spoken }) => !isIn('functionWords', spoken));
  const patterns = Object.values(word.transcriptions).flatMap((all) => all.map(toPhones).map(syllableStresses));
  const shifted = patterns.flatMap((stresses) => {
    const main = stresses.indexOf(1);
    const secondary = stresses.indexOf(2);
    return secondary >= 0 && secondary < main && (isBeforeStress || main === stresses.length - 1)
      ? [secondary, main]
      : [];
  });
  if (shifted.length === 0) return word;
  return { ...word, stressable: [...new Set([...(word.stressable ?? []), ...shifted])].sort((a, b) => a - b) };
}

/** Changes `parts` in place. */
export function putInContext(text: string, parts: readonly PromptPart[]): void {
  parts.forEach((part, index) => {
    const nextPart = parts[index + 1];
    const endsSentence = !nextPart || /(?<!\.)[.!?](?!\.)/.test(text.slice(part.span[1], nextPart.span[0]));
    const following = nextPart?.readings.map(([word]) => word!) ?? [];
    part.readings = part.readings.map((words) =>
      words.map((word, position) => {
        if (word.guessed) return word;
        const isLast = position === words.length - 1;
        const next = isLast ? following : [words[position + 1]!];
        const isFinal = isLast && endsSentence;
        const said = isFinal && isStrongAtEnd(word.spoken) ? withoutWeakForms(word) : word;
        return withStressShift(withLinking(said, next), isFinal ? [] : next);
      }),
    );
  });
}
