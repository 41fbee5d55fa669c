// What the classifier is told about each phone p, aligned to frames t = 1..T, with P(q | t) from the acoustic model.
//
// Yang (2015) took three scores from a recogniser's lattice. A neural model has none, so these stand in:
//   am     = sum over t of log P(p | t)                         for the acoustic likelihood
//   cs     = softmax over q of mean over t of log P(q | t), at p   for the confidence
//   logcs  = log cs
// each also divided by T. GOP (Witt and Young 2000) = am / T - max over q of mean over t of log P(q | t).

import { CLASSES, SILENCE } from '../../shared/phones.ts';
import type { Acoustics } from '../acoustic/acoustics.ts';
import { EMBEDDING } from '../acoustic/encoder.ts';
import { type AlignedWord, type Evidence, FRAME_SECONDS, type Frames, isJudged, type ReadWord } from '../artifacts.ts';
import { argmax, mean, quantile } from '../numbers.ts';
import { type Syllable, syllabify } from '../prompt/syllables.ts';
import { Prosody } from './prosody.ts';
import type { Words } from './words.ts';

/** The columns of `Evidence.features`. docs/models.md defines each. */
export const FEATURES = [
  ...([
    'amRaw',
    'amDur',
    'csRaw',
    'csDur',
    'logcsRaw',
    'logcsDur',
    'stressed',
    'onset',
    'wordInitial',
    'full',
  ] as const),
  ...(['gop', 'peak', 'entropy', 'substitutionGain', 'deletionGain', 'gainBefore', 'gainAfter', 'accepted'] as const),
  ...(['misfitFrames', 'wordFit', 'wordPace'] as const),
  ...(['seconds', 'relativeSeconds', 'gapBefore', 'gapAfter', 'first', 'last', 'wordPhones', 'wordSyllables'] as const),
  ...(['besideOmitted', 'besideInserted', 'levelDb', 'pitch', 'pitchChange', 'voiced', 'stressOdds'] as const),
  ...(['stressMargin', 'levelMargin', 'pitchMargin', 'lengthMargin'] as const),
] as const;

type Features = Record<(typeof FEATURES)[number], number | boolean>;

/** A frame in which the phone's log posterior is below this was something else. */
const MISFIT = -4.5;
/** A longer wait says no more about the sounds beside it. */
const LONGEST_GAP_SECONDS = 1.5;

function meanRows(rows: Float32Array, width: number, startFrame: number, endFrame: number, out: Float32Array): void {
  for (let frame = startFrame; frame < endFrame; frame++) {
    for (let i = 0; i < width; i++) out[i]! += rows[frame * width + i]! / (endFrame - startFrame);
  }
}

function gapSeconds(before?: Frames, after?: Frames): number {
  return before && after ? Math.min((after.startFrame - before.endFrame) * FRAME_SECONDS, LONGEST_GAP_SECONDS) : 0;
}

function acousticFeatures(id: number, means: Float32Array, frames: Float32Array): Partial<Features> {
  const count = frames.length / CLASSES;
  let [total, entropy] = [0, 0];
  for (let i = 0; i < CLASSES; i++) total += Math.exp(means[i]!);
  for (let i = 0; i < frames.length; i++) entropy -= frames[i]! * Math.exp(frames[i]!);
  const logcs = means[id]! - Math.log(total);
  const own = Array.from({ length: count }, (_, frame) => frames[frame * CLASSES + id]!);
  return {
    amRaw: means[id]! * count,
    amDur: means[id]!,
    csRaw: Math.exp(logcs),
    csDur: Math.exp(logcs) / count,
    logcsRaw: logcs,
    logcsDur: logcs / count,
    gop: means[id]! - means[argmax(means, 0, SILENCE)]!,
    peak: own.reduce((most, log) => Math.max(most, log)),
    misfitFrames: own.filter((log) => log < MISFIT).length,
    entropy: entropy / count,
  };
}

/** Yang's linguistic features, and the phone's place in its word. */
function linguisticFeatures({ phones }: ReadWord, syllables: readonly Syllable[]): Partial<Features>[] {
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

export function gatherEvidence({ words, comparisons }: Words, acoustics: Acoustics): Evidence {
  const rows = comparisons.size;
  const evidence: Evidence = {
    phones: new Int32Array(rows),
    features: new Float32Array(rows * FEATURES.length),
    posteriors: new Float32Array(rows * CLASSES),
    embeddings: new Float32Array(rows * EMBEDDING),
  };
  const prosody = new Prosody(acoustics, words.filter(isJudged));
  const usualFrames = quantile(
    [...comparisons.keys()].map((phone) => phone.endFrame - phone.startFrame),
    0.5,
  );
  const read = words.flatMap((word) => (word.kind === 'read' ? word.phones : []));
  const gap = (index: number): number => gapSeconds(read[index - 1], read[index]);

  let row = 0;
  let readIndex = 0;
  words.forEach((word, wordIndex) => {
    if (word.kind !== 'read') return;
    const firstRead = readIndex;
    readIndex += word.phones.length;
    if (word.guessed) return;
    const syllables = syllabify(word.phones);
    const linguistic = linguisticFeatures(word, syllables);
    const margins = prosody.stressMargins(word, syllables);
    const fit = word.phones.flatMap((phone) =>
      Array.from(
        { length: phone.endFrame - phone.startFrame },
        (_, i) => acoustics.posteriors[(phone.startFrame + i) * CLASSES + comparisons.get(phone)!.id]!,
      ),
    );
    const whole = {
      ...margins,
      wordFit: mean(fit),
      wordPace: fit.length / word.phones.length / Math.max(usualFrames, 1),
    };
    word.phones.forEach((phone, index) => {
      const { id, ...gains } = comparisons.get(phone)!;
      const frames = phone.endFrame - phone.startFrame;
      // A phone that went unsaid is described by the frames on either side of its place.
      const start = frames ? phone.startFrame : Math.max(phone.startFrame - 1, 0);
      const end = frames ? phone.endFrame : Math.min(phone.endFrame + 1, acoustics.frames);
      const means = evidence.posteriors.subarray(row * CLASSES, (row + 1) * CLASSES);
      meanRows(acoustics.posteriors, CLASSES, start, end, means);
      meanRows(acoustics.embeddings, EMBEDDING, start, end, evidence.embeddings.subarray(row * EMBEDDING));
      const beside = (kind: AlignedWord['kind']): boolean =>
        (index === 0 && words[wordIndex - 1]?.kind === kind) ||
        (index === word.phones.length - 1 && words[wordIndex + 1]?.kind === kind);
      const features: Partial<Features> = {
        ...acousticFeatures(id, means, acoustics.posteriors.subarray(start * CLASSES, end * CLASSES)),
        ...linguistic[index]!,
        ...gains,
        ...prosody.measure({ startFrame: start, endFrame: end }),
        ...whole,
        accepted: phone.acceptedAs !== undefined,
        seconds: frames * FRAME_SECONDS,
        relativeSeconds: frames / Math.max(usualFrames, 1),
        gapBefore: gap(firstRead + index),
        gapAfter: gap(firstRead + index + 1),
        besideOmitted: beside('omitted'),
        besideInserted: beside('inserted'),
      };
      evidence.phones[row] = id;
      evidence.features.set(
        FEATURES.map((name) => Number(features[name])),
        row++ * FEATURES.length,
      );
    });
  });
  return evidence;
}
