// What the two papers measure of each phone p, aligned to frames t = 1..T, with P(q | t) from the acoustic model.
//
// Yang (2015) took three scores from a recogniser's lattice. A neural model has none, so these stand in:
//   am     = sum over t of log P(p | t)                            for the acoustic likelihood
//   cs     = softmax over q of mean over t of log P(q | t), at p   for the confidence
//   logcs  = log cs
// Each is given raw, and divided by the duration T.

import { type Acoustics, speechFrames } from '../../engine/acoustic/acoustics.ts';
import type { Frames, ReadWord } from '../../engine/artifacts.ts';
import type { Kernels } from '../../engine/kernels/kernels.ts';
import { sum } from '../../engine/numbers.ts';
import { syllabify } from '../../engine/prompt/syllables.ts';
import { CLASSES, PHONE_ID } from '../../shared/phones.ts';
import { Landmarks } from './landmarks.ts';

type Features = Record<string, number | boolean | Float32Array>;

/** A phone that went unsaid is described by the frames on either side of its place. */
function framesOf(phone: Frames, { frames }: Acoustics): Frames {
  if (phone.endFrame > phone.startFrame) return phone;
  return { startFrame: Math.max(phone.startFrame - 1, 0), endFrame: Math.min(phone.endFrame + 1, frames) };
}

function acousticFeatures(id: number, { startFrame, endFrame }: Frames, { posteriors }: Acoustics): Features {
  const count = endFrame - startFrame;
  const means = new Float32Array(CLASSES);
  for (let i = startFrame * CLASSES; i < endFrame * CLASSES; i++) means[i % CLASSES]! += posteriors[i]! / count;
  const logcs = means[id]! - Math.log(sum(means.map(Math.exp)));
  return {
    amRaw: means[id]! * count,
    amDur: means[id]!,
    csRaw: Math.exp(logcs),
    csDur: Math.exp(logcs) / count,
    logcsRaw: logcs,
    logcsDur: logcs / count,
    posteriors: means,
  };
}

/** Yang's four, and the phone's place in its word. */
function linguisticFeatures({ phones }: ReadWord): Features[] {
  const syllables = syllabify(phones);
  return syllables.flatMap(({ first, nucleus, end, stress }) =>
    phones.slice(first, end).map((_, offset) => ({
      stressed: syllables.length === 1 || stress === 1,
      onset: first + offset <= nucleus,
      wordInitial: first === 0,
      full: syllables.length === 1 || stress !== 0 || !['AH', 'IH', 'ER'].includes(phones[nucleus]!.phone),
      first: first + offset === 0,
      last: first + offset === phones.length - 1,
      wordPhones: phones.length,
      wordSyllables: syllables.length,
    })),
  );
}

/** One set of features for each phone of the words. */
export function papersFeatures(
  words: readonly ReadWord[],
  { samples, acoustics, kernels }: { samples: Int16Array; acoustics: Acoustics; kernels: Kernels },
): Features[] {
  const landmarks = new Landmarks(kernels, samples, speechFrames(acoustics));
  return words.flatMap((word) => {
    const linguistic = linguisticFeatures(word);
    return word.phones.map((phone, index) => ({
      ...acousticFeatures(PHONE_ID[phone.phone], framesOf(phone, acoustics), acoustics),
      ...linguistic[index],
      accepted: phone.acceptedAs !== undefined,
      landmarks: landmarks.of(phone),
    }));
  });
}
