// A request's fields as the stages take them.

import { DEFAULT_ACCENT, DEFAULT_STRICTNESS } from '../../shared/assessment.ts';
import { Problem } from '../../shared/problem.ts';
import type { Task } from '../artifacts.ts';
import type { JudgedFields } from '../contract.ts';
import { readChoices, requireAmong } from './choices.ts';
import { type PromptOptions, readPrompt } from './prompt.ts';

export async function readTask(fields: JudgedFields, models: Omit<PromptOptions, 'accent'>): Promise<Task> {
  const { text, choices, pronunciations = [], accent = DEFAULT_ACCENT, strictness = DEFAULT_STRICTNESS } = fields;
  const settings = { accent, strictness, practice: fields.practice?.firstLanguage, timedSeconds: fields.timedSeconds };
  const options = { ...models, accent };
  if (!choices) {
    if (text === undefined) throw new Problem('invalid_request', 'The field "text" is missing. Send it, or "choices".');
    return { ...settings, prompt: await readPrompt(text, pronunciations, options) };
  }
  if (text !== undefined) requireAmong(text, choices);
  return {
    ...settings,
    choices: await readChoices(choices, pronunciations, options),
    // It is read again as it was typed, because its spans count from that.
    prompt: text === undefined ? [] : await readPrompt(text, pronunciations, { ...options, onAbsent: () => {} }),
  };
}
