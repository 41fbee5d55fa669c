// The align stage: samples and a prompt to timed phones and their evidence, or to the reason why there are none.

import { type Alignment, isJudged, type PromptPart, type Submission } from '../../shared/artifacts.ts';
import type { UnscorableReason } from '../../shared/assessment.ts';
import type { RunModel } from '../../shared/inference.ts';
import { type Manifest, modelName } from '../../shared/models.ts';
import { sum } from '../../shared/numbers.ts';
import { CLASSES, SILENCE } from '../../shared/phones.ts';
import { decode } from './decode.ts';
import { ANY_SPEECH, type Emissions, emissionsOf, FRAME_COSTS } from './emissions.ts';
import { gatherEvidence } from './evidence.ts';
import { type Hearing, hear, speechFrames } from './hearing.ts';
import type { Kernels } from './kernels.ts';
import { resolveMiscues } from './miscues.ts';
import { phoneCount } from './prompt-graph.ts';
import { measureQuality } from './quality.ts';
import { describeWords, type Words } from './words.ts';

const LEAST_SPEECH_FRAMES = 6;
/** Below this, noise rather than the speaker decides too many verdicts (docs/accuracy.md). */
const LEAST_SNR_DB = 6;
/** Speech beyond this many frames for each phone of the prompt is talk around the reading, and does not dilute it. */
const SLOW_FRAMES_A_PHONE = 10;

/**
 * The weakest readers match their prompt no better than another sentence does. But they halt and mumble, where
 * someone who reads another text speaks plainly. So speech that is less plain than this, and no mere blip, need only
 * match this well. Chosen on training and development speakers.
 */
const STRUGGLING = { plainness: 0.47, leastFrames: 30, match: -0.25 };
const LONGEST_HALT_FRAMES = 100;

const NO_WORDS: Words = { words: [], comparisons: new Map() };

function isKnown(part: PromptPart): boolean {
  return !part.optional && part.readings.some((words) => words.some((word) => !word.guessed));
}

/** How much better the prompt explains the speech than any speech does: about 1 for a clean reading, 0 for none. */
function promptMatch(
  score: number,
  { scores, width }: Emissions,
  speech: number,
  prompt: readonly PromptPart[],
): number {
  let anySpeech = 0;
  for (let row = 0; row < scores.length; row += width)
    anySpeech += Math.max(scores[row + ANY_SPEECH]!, scores[row + SILENCE]!);
  const phones = sum(prompt.map(phoneCount));
  // A guessed word may fit no better than any speech, which must not count against the reader.
  const knownShare = sum(prompt.filter(isKnown).map(phoneCount)) / phones;
  const frames = Math.min(speech, SLOW_FRAMES_A_PHONE * phones) * knownShare;
  return (score - anySpeech) / (FRAME_COSTS.anySpeech * frames);
}

/** The posterior of the likeliest phone, averaged from the first speech to the last, with 0 in each halt. */
function plainness({ posteriors }: Hearing, speech: readonly number[]): number {
  const best = speech.map((frame) => Math.max(...posteriors.subarray(frame * CLASSES, frame * CLASSES + SILENCE)));
  const steps = speech.map((frame, index) => Math.min(frame - (speech[index - 1] ?? frame - 1), LONGEST_HALT_FRAMES));
  return sum(best.map(Math.exp)) / sum(steps);
}

function leastMatch(hearing: Hearing, speech: readonly number[], { thresholds }: Manifest): number {
  const struggling = speech.length >= STRUGGLING.leastFrames && plainness(hearing, speech) < STRUGGLING.plainness;
  return struggling ? STRUGGLING.match : thresholds.promptMatch;
}

/** The words of the prompt in what was heard, and how well they match it. */
export function findWords(
  hearing: Hearing,
  prompt: readonly PromptPart[],
  kernels: Kernels,
): Words & { match: number } {
  const emissions = emissionsOf(
    hearing.posteriors,
    prompt.some((part) => part.readings.flat().some((word) => word.guessed)),
  );
  const decoding = decode(kernels, emissions, { startFrame: 0, endFrame: hearing.frames }, prompt);
  if (!decoding) return { ...NO_WORDS, match: 0 };
  const steps = resolveMiscues(
    decoding.visits,
    prompt,
    (frames, first, end) => decode(kernels, emissions, frames, prompt, { first, end })?.visits,
  );
  const match = promptMatch(decoding.score, emissions, speechFrames(hearing).length, prompt);
  return { ...describeWords(steps, prompt, hearing), match };
}

export function alignHearing(
  { samples, prompt }: Submission,
  hearing: Hearing,
  kernels: Kernels,
  manifest: Manifest,
): Alignment {
  const speech = speechFrames(hearing);
  const quality = measureQuality(samples, hearing, speech);
  const artifact = (found: Words, refusal?: UnscorableReason): Alignment => ({
    model: modelName(manifest),
    quality,
    ...(refusal && { refusal }),
    words: found.words,
    evidence: gatherEvidence(found, hearing),
  });
  if (speech.length < LEAST_SPEECH_FRAMES) return artifact(NO_WORDS, 'no_speech');
  if (quality.snrDb < LEAST_SNR_DB) return artifact(NO_WORDS, 'too_noisy');
  if (!prompt.some(isKnown)) return artifact(NO_WORDS, 'no_known_words');
  const found = findWords(hearing, prompt, kernels);
  const read = found.words.filter((word) => word.kind === 'read');
  if (read.length === 0 || found.match < leastMatch(hearing, speech, manifest)) return artifact(NO_WORDS, 'off_prompt');
  return read.some(isJudged) ? artifact(found) : artifact(NO_WORDS, 'no_known_words');
}

export async function align(
  submission: Submission,
  kernels: Kernels,
  acoustic: RunModel,
  manifest: Manifest,
): Promise<Alignment> {
  return alignHearing(submission, await hear(submission.samples, kernels, acoustic), kernels, manifest);
}
