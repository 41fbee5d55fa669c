// Reads the texts of `choices`. Together they have the limits of one prompt, since each is searched for in turn.

import { MAX_PROMPT_PHONES, MAX_TEXT_CHARACTERS, MAX_WORDS } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import type { Pronunciations } from '../../shared/pronunciations.ts';
import type { PromptPart } from '../artifacts.ts';
import { type PromptOptions, promptPhones } from './prompt.ts';
import { comparable, readEach } from './texts.ts';

export function requireAmong(text: string, choices: readonly string[]): void {
  if (!choices.map(comparable).includes(comparable(text)))
    throw new Problem(
      'invalid_request',
      '"text" must be one of "choices". Leave it out to judge the one that is said.',
    );
}

function tooLong(): Problem {
  return new Problem(
    'prompt_too_long',
    `The choices are too long. Together they may have ${MAX_WORDS} words and ${MAX_TEXT_CHARACTERS} characters.`,
  );
}

export async function readChoices(
  choices: readonly string[],
  pronunciations: Pronunciations,
  options: PromptOptions,
): Promise<PromptPart[][]> {
  if (choices.join('').length > MAX_TEXT_CHARACTERS) throw tooLong();
  const prompts: PromptPart[][] = [];
  for await (const prompt of readEach({ field: 'choices', texts: choices, pronunciations }, options)) {
    prompts.push(prompt);
    if (prompts.flat().length > MAX_WORDS || promptPhones(prompts.flat()) > MAX_PROMPT_PHONES) throw tooLong();
  }
  return prompts;
}
