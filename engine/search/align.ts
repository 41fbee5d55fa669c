// The align stage: what was heard and a prompt to timed phones and their evidence, or to the reason why there are none.

import type { UnscorableReason } from '../../shared/assessment.ts';
import { type Acoustics, speechFrames } from '../acoustic/acoustics.ts';
import type { Alignment, Evidence, Task } from '../artifacts.ts';
import { measureQuality } from '../audio/quality.ts';
import { gatherEvidence } from '../evidence/evidence.ts';
import { describeWords, type Words } from '../evidence/words.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { type Manifest, modelName } from '../manifest.ts';
import { atOnce, type Steps } from '../steps.ts';
import { choiceOf, compareChoices } from './choice.ts';
import type { SearchInput } from './emissions.ts';
import { promptMargin } from './margin.ts';
import { isKnown } from './match.ts';
import { type HeadStart, search } from './search.ts';
import { findTries } from './tries.ts';

const LEAST_SPEECH_FRAMES = 6;
/** Below this, noise rather than the speaker decides too many verdicts (docs/accuracy.md). */
const LEAST_SNR_DB = 6;

const NO_WORDS: Words = { words: [], heard: new Map() };

export function hasSpeech(acoustics: SearchInput): boolean {
  return speechFrames(acoustics).length >= LEAST_SPEECH_FRAMES;
}

export function* align(
  task: Task,
  acoustics: Acoustics,
  kernels: Kernels,
  manifest: Manifest,
  headStart?: HeadStart,
): Steps<Alignment> {
  const { choices, accent, strictness, practice, timedSeconds } = task;
  const quality = measureQuality(acoustics, speechFrames(acoustics));
  const artifact = ({ words }: Words, evidence: Evidence): Alignment => ({
    model: modelName(manifest),
    accent,
    strictness,
    practice,
    timedSeconds,
    quality,
    words,
    evidence,
  });
  const refuse = (refusal: UnscorableReason): Alignment => ({
    ...artifact(NO_WORDS, atOnce(gatherEvidence(NO_WORDS, acoustics))),
    refusal,
  });
  if (!hasSpeech(acoustics)) return refuse('no_speech');
  if (quality.snrDb < LEAST_SNR_DB) return refuse('too_noisy');

  const options = { acoustics, kernels, ...manifest.search };
  const choice = choices && choiceOf(yield* compareChoices(choices, options), manifest.choices);
  if (choice === null) return refuse('off_prompt');
  const prompt = choice && task.prompt.length === 0 ? choices![choice.index]! : task.prompt;
  if (!prompt.some(isKnown)) return { ...refuse('no_known_words'), choice };
  const result = yield* search({ ...options, prompt, headStart });
  if (!result || (yield* promptMargin(result, { ...options, prompt })) < 0)
    return { ...refuse('off_prompt'), ...(task.prompt.length > 0 && { choice }) };
  yield;
  const skipGain = manifest.thresholds.extraPhoneGain.standard;
  const found = yield* describeWords(result.findings, { parts: prompt, acoustics, skipGain });
  const tries = yield* findTries(result.findings, prompt, acoustics);
  return { ...artifact(found, yield* gatherEvidence(found, acoustics)), choice, tries };
}
