// Reads a list of prompts that share their settings: a request's `choices`, or a token's `texts`.

import { Problem } from '../../shared/problem.ts';
import type { Pronunciations } from '../../shared/pronunciations.ts';
import type { PromptPart } from '../artifacts.ts';
import { type PromptOptions, readPrompt } from './prompt.ts';

export interface TextList {
  /** The request's name for the list, which a refusal gives with the place in it. */
  field: string;
  texts: readonly string[];
  /** An entry holds in each text that has its word, and some text must. */
  pronunciations: Pronunciations;
}

/** A form rewrites line ends, so white space does not count. */
export function comparable(text: string): string {
  return text.normalize().trim().replace(/\s+/g, ' ');
}

function requireDistinct({ field, texts: written }: TextList): void {
  const texts = written.map(comparable);
  const again = texts.findIndex((text, index) => texts.indexOf(text) < index);
  if (again >= 0)
    throw new Problem(
      'invalid_request',
      `${field}[${again}] is the same as ${field}[${texts.indexOf(texts[again]!)}].`,
    );
}

export async function* readEach(list: TextList, options: PromptOptions): AsyncGenerator<PromptPart[]> {
  const { field, texts, pronunciations } = list;
  requireDistinct(list);
  const absences = new Map<object, number>();
  const onAbsent = (entry: object, problem: Problem): void => {
    absences.set(entry, (absences.get(entry) ?? 0) + 1);
    if (absences.get(entry) === texts.length) throw problem;
  };
  for (const [index, text] of texts.entries()) {
    yield await readPrompt(text, pronunciations, { ...options, onAbsent }).catch((error: unknown) => {
      const isOwn = error instanceof Problem && error.code !== 'invalid_pronunciation';
      throw isOwn ? new Problem(error.code, `${field}[${index}]: ${error.message}`) : error;
    });
  }
}
