// Whether the speech is this prompt at all: a small fitted network over a summary of the search's result.
// Every feature is a share, or is capped, so that five minutes look like the recordings that the network was fitted on.

import { CLASSES, PHONE_ID, SILENCE } from '../../shared/phones.ts';
import { type Acoustics, speechFrames } from '../acoustic/acoustics.ts';
import { RATING_COLUMNS, RATING_WIDTH } from '../acoustic/encoder.ts';
import type { Frames, PromptPart } from '../artifacts.ts';
import { argmax, quantile, sum } from '../numbers.ts';
import { type Emissions, OTHER_SPEECH, type SearchInput, TALK } from './emissions.ts';
import type { ForcedFeatures } from './forced.ts';
import { phoneCount } from './prompt-graph.ts';
import type { SearchResult } from './search.ts';
import { MATCH_FEATURES, type MatchModel } from './settings.ts';
import type { SpokenWord } from './visits.ts';

export type MatchFeatures = Record<(typeof MATCH_FEATURES)[number], number>;
export type MatchInput = SearchInput & Pick<Acoustics, 'sounds' | 'ratings'>;

/** Beyond a sentence's worth of phones, length says nothing more. */
const MOST_PHONES = 60;
/** Nor does a halt beyond two seconds. */
const LONGEST_HALT_FRAMES = 100;
/** It stands in for a whisper's. */
const USUAL_PITCH_HERTZ = 150;

/** Whether the part must be read, and has a word whose pronunciation is known. */
export function isKnown(part: PromptPart): boolean {
  return !part.optional && part.readings.some((words) => words.some((word) => !word.guessed));
}

const length = ({ startFrame, endFrame }: Frames): number => endFrame - startFrame;
const share = (part: number, whole: number): number => Math.min(part / Math.max(whole, 1), 1);
const size = (phones: number): number => Math.log(Math.min(phones, MOST_PHONES));

/** What the recording is like, whatever the prompt. */
function speechFeatures({ posteriors, sounds, ratings, pitchHertz }: MatchInput, speech: readonly number[]) {
  const likeliestIn = (logs: Float32Array): number[] =>
    speech.map((frame) => argmax(logs, frame * CLASSES, frame * CLASSES + SILENCE));
  const sureness = (logs: Float32Array, ids: number[]): number =>
    share(sum(speech.map((frame, at) => Math.exp(logs[frame * CLASSES + ids[at]!]!))), speech.length);
  const rated = (column: number): number =>
    sum(speech.map((frame) => ratings[frame * RATING_WIDTH + column]!)) / Math.max(speech.length, 1);
  const likeliest = likeliestIn(posteriors);
  const voiced = pitchHertz.filter(Boolean);
  const voicedSpeech = speech.filter((frame) => pitchHertz[frame]).length;
  return {
    /** The mean posterior of the likeliest phone. Mumbling, noise and backwards speech are not plain. */
    plainness: sureness(posteriors, likeliest),
    /** The same of the sounds that were said. */
    distinctness: sureness(sounds, likeliestIn(sounds)),
    /** What an examiner would give, in log odds. A weak reader fits even their own prompt badly. */
    readingRating: rated(RATING_COLUMNS.accuracy),
    wordRating: rated(RATING_COLUMNS.word),
    /** How often the likeliest phone changes, and the log of the median pitch. A wrong rate moves both. */
    changes: share(likeliest.filter((id, at) => at > 0 && id !== likeliest[at - 1]).length, speech.length),
    pitch: Math.log(voiced.length ? quantile(voiced, 0.5) : USUAL_PITCH_HERTZ),
    voicing: share(voicedSpeech, speech.length),
    /** The share of voiced frames that the acoustic model takes for speech. */
    voiceHeard: share(voicedSpeech, voiced.length),
  };
}

/** How well the words' phones fit the frames that they were given. */
export function fitFeatures(words: readonly SpokenWord[], { scores, width }: Emissions) {
  const phones = words.flatMap((word) => word.phones).filter((phone) => length(phone) || !phone.acceptedAs);
  let total = 0;
  let heard = 0;
  for (const { alignedAs, startFrame, endFrame } of phones) {
    let peak = -Infinity;
    for (let frame = startFrame; frame < endFrame; frame++) {
      const score = scores[frame * width + PHONE_ID[alignedAs]]!;
      total += score;
      peak = Math.max(peak, score);
    }
    heard += Math.exp(peak);
  }
  const frames = sum(phones.map(length));
  return {
    fit: Math.asinh(total / frames),
    /** The share of the phones that are the likeliest in some frame of theirs, with part marks for the others. */
    phonesHeard: heard / phones.length,
    readPhones: size(phones.length),
    /** Log frames a phone. */
    pace: Math.log(Math.min(frames / phones.length, LONGEST_HALT_FRAMES)),
  };
}

/** By how much the path beats taking everything for talk. Repeats add nothing, or any sound would gain by being looped. */
function gainOverTalk({ findings, score, emissions: { scores, width } }: SearchResult): number {
  let gain = score;
  for (let row = 0; row < scores.length; row += width) gain -= scores[row + TALK]!;
  const repeated = findings.flatMap((one) => (one.kind === 'inserted' && one.repeat?.phones) || []);
  for (const { alignedAs, startFrame, endFrame } of repeated)
    for (let row = startFrame * width; row < endFrame * width; row += width)
      gain -= Math.max(scores[row + PHONE_ID[alignedAs]]!, scores[row + OTHER_SPEECH]!) - scores[row + TALK]!;
  return gain;
}

/** Null where no known word was read. A guessed word may fit no better than other speech, so it counts neither way. */
export function searchFeatures(
  result: SearchResult,
  prompt: readonly PromptPart[],
  acoustics: MatchInput,
): Omit<MatchFeatures, keyof ForcedFeatures> | null {
  const { findings, emissions } = result;
  const read = findings.filter((finding) => finding.kind === 'read');
  const known = read.filter(({ word, part }) => !word.guessed && !prompt[part]!.optional);
  if (known.length === 0) return null;

  const speech = speechFrames(acoustics);
  const isRead = new Uint8Array(acoustics.frames);
  for (const { startFrame, endFrame } of read) isRead.fill(1, startFrame, endFrame);
  const speechRead = speech.filter((frame) => isRead[frame]).length;
  const speechWithin = speech.filter((frame) => frame >= read[0]!.startFrame && frame < read.at(-1)!.endFrame).length;
  const halts = sum(
    read.slice(1).map((word, at) => Math.min(word.startFrame - read[at]!.endFrame, LONGEST_HALT_FRAMES)),
  );
  const knownFrames = sum(known.map(length));
  const promptPhones = sum(prompt.map(phoneCount));
  const omittedPhones = sum(findings.map((one) => (one.kind === 'omitted' ? phoneCount(prompt[one.part]!) : 0)));
  const gain = gainOverTalk(result);

  return {
    ...speechFeatures(acoustics, speech),
    ...fitFeatures(known, emissions),
    /** For each frame read, and in all. */
    gain: Math.tanh(gain / knownFrames / 2),
    totalGain: Math.tanh(gain / 100),
    swapped: share(sum(known.filter((word) => word.swapped).map(length)), knownFrames),
    completeness: 1 - omittedPhones / promptPhones,
    promptPhones: size(promptPhones),
    /** The share of the speech that lies in words read: of all of it, and of that between the first word and the last. */
    speechRead: share(speechRead, speech.length),
    speechReadWithin: share(speechRead, speechWithin),
    halting: share(halts, halts + sum(read.map(length))),
  };
}

/** Not negative where the speech is the prompt. */
export function matchMargin(features: MatchFeatures | null, { bias, units }: MatchModel): number {
  if (!features) return -Infinity;
  const activation = (unit: MatchModel['units'][number]): number =>
    Math.tanh(unit.bias + sum(MATCH_FEATURES.map((name) => (unit.inputs[name] ?? 0) * features[name])));
  return bias + sum(units.map((unit) => unit.weight * activation(unit)));
}
