// One recording through the engine's search, with every word read once and in order. The search chooses among a word's
// pronunciations and the rules of accepted speech, so a flapped T is labelled D, and a T that was dropped is not there.

import { readFile } from 'node:fs/promises';
import { task } from '../../../engine/hosts/node-pool.ts';
import { search } from '../../../engine/search/search.ts';
import { atOnce } from '../../../engine/steps.ts';
import type { Phone, Stress } from '../../../shared/phones.ts';
import { Problem } from '../../../shared/problem.ts';
import { type Indexed, promptOf, wordAt } from '../data/indexed.ts';

const NEVER = 1000;
const MISCUES = ['addedSound', 'otherSpeech', 'talkAround', 'talkWithin', 'swap', 'skip', 'jump', 'back', 'stop'];
/** A faint phone is the one that there is most to learn from, so it is seldom taken to be unsaid. */
const FORCING = {
  ...Object.fromEntries([...MISCUES, 'backFromEnd', 'unsaidSyllable'].map((name) => [name, NEVER])),
  jump: 200,
  unsaid: 25,
  allowance: 2.5,
};

export interface TimedWord {
  guessed: boolean;
  stressIsKnown: boolean;
  rating?: number;
  phones: { phone: Phone; stress: Stress | null; startFrame: number; endFrame: number; rating?: number }[];
}

interface Job {
  recording: Indexed;
  file: string;
}

export default task(import.meta.url, async (engine, { recording, file }: Job): Promise<TimedWord[] | null> => {
  const accent = recording.accent === 'en-US' || recording.accent === 'en-GB' ? recording.accent : 'any';
  const prompt = await engine.readPrompt({ ...promptOf(recording), accent }).catch((error: unknown) => {
    if (!(error instanceof Problem)) throw error;
  });
  if (!prompt) return null;
  const acoustics = await engine.hear((await engine.decode(await readFile(file))).samples);
  const costs = { ...(await engine.manifest()).search.costs, ...FORCING };
  const found = await engine.withKernels((kernels) => atOnce(search({ acoustics, prompt, costs, kernels })));
  if (!found?.findings.every((finding) => finding.kind === 'read')) return null;
  return found.findings.map(({ word, phones, part }) => {
    const given = wordAt(recording, prompt[part]!.span[0]);
    return {
      guessed: word.guessed,
      stressIsKnown: given?.stressIsKnown ?? !(word.guessed || word.stressable),
      rating: given?.rating,
      phones: phones.map(({ alignedAs, stress, startFrame, endFrame }, at) => ({
        phone: alignedAs,
        stress,
        startFrame,
        endFrame,
        rating: given?.ratings?.length === phones.length ? given.ratings[at] : undefined,
      })),
    };
  });
});
