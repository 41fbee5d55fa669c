// Whether the speech is this prompt at all. The constants were chosen on training and development speakers.

import { CLASSES, SILENCE } from '../../shared/phones.ts';
import type { Acoustics } from '../acoustic/acoustics.ts';
import type { AlignedWord, PromptPart } from '../artifacts.ts';
import { argmax, mean, sum } from '../numbers.ts';
import { ANY_SPEECH, type Emissions, FRAME_COSTS } from './emissions.ts';
import { phoneCount } from './prompt-graph.ts';

/** Speech beyond this many frames for each phone of the prompt is talk around the reading, and does not dilute it. */
const SLOW_FRAMES_A_PHONE = 10;

/** A few words can match by chance. So each that is missing, of the first ten, raises the match that is needed. */
const MISSING = { words: 10, match: 0.2 };

/**
 * The weakest readers match their prompt no better than another sentence does. But they halt and mumble, where someone
 * who reads another text speaks plainly. So as speech grows less plain, and is no mere blip, less of a match is needed.
 */
const STRUGGLING = { from: 0.55, wholly: 0.3, leastFrames: 30, allowance: 0.37 };
const LONGEST_HALT_FRAMES = 100;

/** Mumbling is voice that the acoustic model largely takes for silence, and as much of it as the sentence would need. */
const MUMBLING = {
  plainness: 0.4,
  leastSpeechShare: 0.08,
  mostSpeechShare: 0.7,
  leastFramesAPhone: 4,
  mostFramesAPhone: 30,
  mostParts: 30,
};

export function isKnown(part: PromptPart): boolean {
  return !part.optional && part.readings.some((words) => words.some((word) => !word.guessed));
}

/** How much better the prompt explains the speech than any speech does: about 1 for a clean reading, 0 for none. */
export function promptMatch(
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
function plainness({ posteriors }: Acoustics, speech: readonly number[]): number {
  const rows = speech.map((frame) => frame * CLASSES);
  const best = rows.map((row) => posteriors[row + argmax(posteriors, row, row + SILENCE)]!);
  const steps = speech.map((frame, index) => Math.min(frame - (speech[index - 1] ?? frame - 1), LONGEST_HALT_FRAMES));
  return sum(best.map(Math.exp)) / sum(steps);
}

/** The match, put on one scale for every reader, to be compared with the manifest's `promptMatch`. */
export function fairMatch(
  match: number,
  words: readonly AlignedWord[],
  acoustics: Acoustics,
  speech: readonly number[],
): number {
  const count = (kind: AlignedWord['kind']): number => words.filter((word) => word.kind === kind).length;
  const missing = Math.max(1 - count('read') / Math.min(count('read') + count('omitted'), MISSING.words), 0);
  const { from, wholly, leastFrames } = STRUGGLING;
  const struggle = speech.length < leastFrames ? 0 : (from - plainness(acoustics, speech)) / (from - wholly);
  const share = Math.min(Math.max(struggle, 0), 1);
  return match + share * STRUGGLING.allowance - (1 - share) * MISSING.match * missing;
}

/** For a mumbled sentence, the posteriors given that every voiced frame is speech. */
export function asMumbled(
  acoustics: Acoustics,
  speech: readonly number[],
  prompt: readonly PromptPart[],
): Float32Array | undefined {
  const voiced = [...acoustics.pitchHertz.keys()].filter((frame) => acoustics.pitchHertz[frame]);
  const pace = voiced.length / sum(prompt.map(phoneCount));
  const speechShare = mean(voiced.map((frame) => -Math.expm1(acoustics.posteriors[frame * CLASSES + SILENCE]!)));
  const mumbled =
    prompt.length <= MUMBLING.mostParts &&
    pace >= MUMBLING.leastFramesAPhone &&
    pace <= MUMBLING.mostFramesAPhone &&
    speechShare >= MUMBLING.leastSpeechShare &&
    speechShare <= MUMBLING.mostSpeechShare &&
    plainness(acoustics, speech) < MUMBLING.plainness;
  if (!mumbled) return undefined;
  const posteriors = acoustics.posteriors.slice();
  for (const frame of voiced) {
    const row = posteriors.subarray(frame * CLASSES, (frame + 1) * CLASSES);
    row[SILENCE] = Math.min(...row);
    const logTotal = Math.log(sum(row.map(Math.exp)));
    row.set(row.map((log) => log - logTotal));
  }
  return posteriors;
}
