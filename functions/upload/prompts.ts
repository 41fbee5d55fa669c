import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { z } from 'zod';
import type { PromptPart } from '../../shared/artifacts.ts';
import type { CheckedPart } from '../../shared/assessment.ts';
import { MAX_FIELD_BYTES } from '../../shared/limits.ts';
import { Loaded } from '../../shared/loaded.ts';
import { type Assets, readModelFile } from '../../shared/models.ts';
import { onnxModel } from '../../shared/onnx.ts';
import { Lexicon } from '../../shared/prompt/lexicon.ts';
import { type PromptModels, readPrompt } from '../../shared/prompt/prompt.ts';
import { pronunciationsSchema } from '../../shared/prompt/pronunciations.ts';
import { join } from '../../shared/prompt/rules/numerals.ts';
import type { Api } from './authenticate.ts';
import { fieldTooLarge, parseJson } from './form.ts';

/** A reading of many words has more combinations of their pronunciations than anyone would read through. */
const MOST_LISTED = 16;

const lexicon = new Loaded<Lexicon>();

export async function promptModels(assets: Assets): Promise<PromptModels> {
  return {
    lexicon: await lexicon.get(async () => new Lexicon(await readModelFile(assets, 'lexicon'))),
    speller: onnxModel(assets, 'speller'),
  };
}

function describe({ text, span, readings, optional }: PromptPart): CheckedPart {
  return {
    text,
    span,
    guessed: readings[0]!.some((word) => word.guessed),
    readings: [...readings, ...(optional ? [[]] : [])].map((words) => ({
      spoken: words.map((word) => word.spoken).join(' '),
      phones: words.reduce((heads, word) => join(heads, word.pronunciations).slice(0, MOST_LISTED), ['']),
    })),
  };
}

const checkSchema = z.strictObject({ text: z.string(), pronunciations: pronunciationsSchema.default([]) });

const limit = bodyLimit({
  maxSize: MAX_FIELD_BYTES,
  onError: () => {
    throw fieldTooLarge('text');
  },
});

export const prompts = new Hono<Api>().post('/check', limit, async (c) => {
  const { text, pronunciations } = parseJson('The body', await c.req.text(), checkSchema);
  const parts = await readPrompt(text, pronunciations, await promptModels(c.env.ASSETS));
  return c.json({ parts: parts.map(describe) });
});
