import { Hono } from 'hono';
import type { PromptPart } from '../../engine/artifacts.ts';
import { Loaded } from '../../engine/hosts/loaded.ts';
import { onnxModel } from '../../engine/hosts/onnx.ts';
import { type Assets, readModelFile } from '../../engine/manifest.ts';
import { Lexicon } from '../../engine/prompt/lexicon.ts';
import { type PromptModels, readPrompt } from '../../engine/prompt/prompt.ts';
import { join } from '../../engine/prompt/rules/numerals.ts';
import type { CheckedPart } from '../../shared/assessment.ts';
import { checkSchema } from '../../shared/requests.ts';
import { fieldTooLarge } from '../upload/form.ts';
import { allow } from './authenticate.ts';
import type { Api } from './context.ts';
import { readJson } from './validate.ts';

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

export const prompts = new Hono<Api>().post('/check', allow('key', 'token'), async (c) => {
  const {
    text,
    pronunciations = [],
    accent = c.var.caller.grant?.accent,
  } = await readJson(c.req.raw, checkSchema, () => fieldTooLarge('text'));
  const parts = await readPrompt(text, pronunciations, await promptModels(c.env.ASSETS), accent);
  return c.json({ parts: parts.map(describe) });
});
