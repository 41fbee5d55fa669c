// The align stage: what was heard and a prompt to timed phones and their evidence, or to the reason why there are none.

import type { UnscorableReason } from '../../shared/assessment.ts';
import { type Acoustics, speechFrames } from '../acoustic/acoustics.ts';
import { type Alignment, isJudged, type PromptPart, type Submission } from '../artifacts.ts';
import { measureQuality } from '../audio/quality.ts';
import { gatherEvidence } from '../evidence/evidence.ts';
import { describeWords, type Words } from '../evidence/words.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { type Manifest, modelName } from '../manifest.ts';
import { gatherContrasts } from '../practice/contrasts.ts';
import { Landmarks } from '../practice/landmarks.ts';
import { atOnce, type Steps } from '../steps.ts';
import { decode } from './decode.ts';
import { type Emissions, emissionsOf } from './emissions.ts';
import { asMumbled, fairMatch, isKnown, promptMatch } from './match.ts';
import { resolveMiscues } from './miscues.ts';

const LEAST_SPEECH_FRAMES = 6;
/** Below this, noise rather than the speaker decides too many verdicts (docs/accuracy.md). */
const LEAST_SNR_DB = 6;

const NO_WORDS: Words = { words: [], comparisons: new Map() };

function emissionsFor(posteriors: Float32Array, prompt: readonly PromptPart[]): Emissions {
  return emissionsOf(
    posteriors,
    prompt.some((part) => part.readings.flat().some((word) => word.guessed)),
  );
}

/** The words of the prompt in what was heard, and how well they match it. */
export function* findWords(
  acoustics: Acoustics,
  prompt: readonly PromptPart[],
  kernels: Kernels,
): Steps<Words & { match: number }> {
  const emissions = emissionsFor(acoustics.posteriors, prompt);
  const decoding = yield* decode(kernels, emissions, { startFrame: 0, endFrame: acoustics.frames }, prompt);
  if (!decoding) return { ...NO_WORDS, match: -1 };
  yield;
  const findings = resolveMiscues(
    decoding.visits,
    prompt,
    (frames, first, end) => atOnce(decode(kernels, emissions, frames, prompt, { first, end }))?.visits,
  );
  const [found, speech] = [describeWords(findings, prompt, acoustics), speechFrames(acoustics)];
  const match = promptMatch(decoding.score, emissions, speech.length, prompt);
  return {
    ...found,
    match: found.words.some((word) => word.kind === 'read') ? fairMatch(match, found.words, acoustics, speech) : -1,
  };
}

/** Mumbled words go unheard, though they were not skipped. So each is placed where it fits best, and judged there. */
function placeWords(
  acoustics: Acoustics,
  speech: readonly number[],
  prompt: readonly PromptPart[],
  kernels: Kernels,
): Words | undefined {
  const posteriors = asMumbled(acoustics, speech, prompt);
  const whole = { startFrame: 0, endFrame: acoustics.frames };
  const decoding =
    posteriors &&
    atOnce(decode(kernels, emissionsFor(posteriors, prompt), whole, prompt, { first: 0, end: prompt.length }));
  return decoding
    ? describeWords(
        decoding.visits.map((visit) => ({ kind: 'read', visit })),
        prompt,
        acoustics,
      )
    : undefined;
}

function* alignPrompt(
  prompt: readonly PromptPart[],
  acoustics: Acoustics,
  kernels: Kernels,
  manifest: Manifest,
): Steps<Omit<Alignment, 'strictness'>> {
  const speech = speechFrames(acoustics);
  const quality = measureQuality(acoustics, speech);
  const artifact = (found: Words, refusal?: UnscorableReason): Omit<Alignment, 'strictness'> => ({
    model: modelName(manifest),
    quality,
    ...(refusal && { refusal }),
    words: found.words,
    evidence: gatherEvidence(found, acoustics),
  });
  if (speech.length < LEAST_SPEECH_FRAMES) return artifact(NO_WORDS, 'no_speech');
  if (quality.snrDb < LEAST_SNR_DB) return artifact(NO_WORDS, 'too_noisy');
  if (!prompt.some(isKnown)) return artifact(NO_WORDS, 'no_known_words');
  const matched = yield* findWords(acoustics, prompt, kernels);
  yield;
  const isPrompt = matched.match >= manifest.thresholds.promptMatch;
  const isWhole = isPrompt && !matched.words.some((word) => word.kind === 'omitted');
  const found = isWhole ? matched : (placeWords(acoustics, speech, prompt, kernels) ?? (isPrompt && matched));
  if (!found) return artifact(NO_WORDS, 'off_prompt');
  return found.words.some(isJudged) ? artifact(found) : artifact(NO_WORDS, 'no_known_words');
}

/** The samples are read only for practice feedback. */
export function* align(
  { prompt, samples, strictness, practice }: Submission,
  acoustics: Acoustics,
  kernels: Kernels,
  manifest: Manifest,
): Steps<Alignment> {
  const alignment = { ...(yield* alignPrompt(prompt, acoustics, kernels, manifest)), strictness };
  if (!practice || alignment.refusal) return alignment;
  return {
    ...alignment,
    contrasts: gatherContrasts(alignment, practice, new Landmarks(kernels, samples, speechFrames(acoustics))),
  };
}
