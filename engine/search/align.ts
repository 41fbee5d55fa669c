// The align stage: what was heard and a prompt to timed phones and their evidence, or to the reason why there are none.

import type { UnscorableReason } from '../../shared/assessment.ts';
import { type Acoustics, speechFrames } from '../acoustic/acoustics.ts';
import type { Alignment, Task } from '../artifacts.ts';
import { measureQuality } from '../audio/quality.ts';
import { gatherEvidence } from '../evidence/evidence.ts';
import { describeWords, type Words } from '../evidence/words.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { type Manifest, modelName } from '../manifest.ts';
import type { Steps } from '../steps.ts';
import { choose } from './choice.ts';
import type { SearchInput } from './emissions.ts';
import { isKnown, matchFeatures, matchMargin } from './match.ts';
import { search } from './search.ts';

const LEAST_SPEECH_FRAMES = 6;
/** Below this, noise rather than the speaker decides too many verdicts (docs/accuracy.md). */
const LEAST_SNR_DB = 6;

const NO_WORDS: Words = { words: [], heard: new Map() };

export function hasSpeech(acoustics: SearchInput): boolean {
  return speechFrames(acoustics).length >= LEAST_SPEECH_FRAMES;
}

export function* align(task: Task, acoustics: Acoustics, kernels: Kernels, manifest: Manifest): Steps<Alignment> {
  const { choices, accent, strictness, practice, timedSeconds } = task;
  const quality = measureQuality(acoustics, speechFrames(acoustics));
  const artifact = (found: Words, refusal?: UnscorableReason): Alignment => ({
    model: modelName(manifest),
    accent,
    strictness,
    practice,
    timedSeconds,
    quality,
    ...(refusal && { refusal }),
    words: found.words,
    evidence: gatherEvidence(found, acoustics),
  });
  if (!hasSpeech(acoustics)) return artifact(NO_WORDS, 'no_speech');
  if (quality.snrDb < LEAST_SNR_DB) return artifact(NO_WORDS, 'too_noisy');

  const options = { acoustics, costs: manifest.search.costs, kernels };
  const choice = choices && (yield* choose(choices, options));
  if (choice === null) return artifact(NO_WORDS, 'off_prompt');
  const prompt = choice && task.prompt.length === 0 ? choices![choice.index]! : task.prompt;
  if (!prompt.some(isKnown)) return { ...artifact(NO_WORDS, 'no_known_words'), choice };
  const result = yield* search({ ...options, prompt });
  if (!result || matchMargin(matchFeatures(result, prompt, acoustics), manifest.search.match) < 0)
    return { ...artifact(NO_WORDS, 'off_prompt'), ...(task.prompt.length > 0 && { choice }) };
  yield;
  return { ...artifact(describeWords(result.findings, prompt, acoustics)), choice };
}
