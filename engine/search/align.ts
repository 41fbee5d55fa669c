// The align stage: what was heard and a prompt to timed phones and their evidence, or to the reason why there are none.

import type { UnscorableReason } from '../../shared/assessment.ts';
import { type Acoustics, speechFrames } from '../acoustic/acoustics.ts';
import type { Alignment, PromptPart, Submission } from '../artifacts.ts';
import { measureQuality } from '../audio/quality.ts';
import { gatherEvidence } from '../evidence/evidence.ts';
import { describeWords, type Words } from '../evidence/words.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { type Manifest, modelName } from '../manifest.ts';
import type { Steps } from '../steps.ts';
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

function* alignPrompt(
  prompt: readonly PromptPart[],
  acoustics: Acoustics,
  kernels: Kernels,
  manifest: Manifest,
): Steps<Omit<Alignment, 'accent' | 'strictness'>> {
  const quality = measureQuality(acoustics, speechFrames(acoustics));
  const artifact = (found: Words, refusal?: UnscorableReason): Omit<Alignment, 'accent' | 'strictness'> => ({
    model: modelName(manifest),
    quality,
    ...(refusal && { refusal }),
    words: found.words,
    evidence: gatherEvidence(found, acoustics),
  });
  if (!hasSpeech(acoustics)) return artifact(NO_WORDS, 'no_speech');
  if (quality.snrDb < LEAST_SNR_DB) return artifact(NO_WORDS, 'too_noisy');
  if (!prompt.some(isKnown)) return artifact(NO_WORDS, 'no_known_words');
  const result = yield* search({ acoustics, prompt, costs: manifest.search.costs, kernels });
  if (!result || matchMargin(matchFeatures(result, prompt, acoustics), manifest.search.match) < 0)
    return artifact(NO_WORDS, 'off_prompt');
  yield;
  return artifact(describeWords(result.findings, prompt, acoustics));
}

export function* align(
  { prompt, accent, strictness, practice }: Submission,
  acoustics: Acoustics,
  kernels: Kernels,
  manifest: Manifest,
): Steps<Alignment> {
  return { ...(yield* alignPrompt(prompt, acoustics, kernels, manifest)), accent, strictness, practice };
}
