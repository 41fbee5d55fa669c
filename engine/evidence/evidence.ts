// What the classifier is told about each phone. Nothing here looks beyond the phone's own sentence, so a sentence is
// judged the same alone and in a passage.

import { CLASSES, PHONE_ID } from '../../shared/phones.ts';
import type { Acoustics } from '../acoustic/acoustics.ts';
import { RATING_COLUMNS, RATING_WIDTH } from '../acoustic/encoder.ts';
import { type Evidence, FRAME_SECONDS, type Frames, type InsertedWord, type ReadWord } from '../artifacts.ts';
import { syllabify } from '../prompt/syllables.ts';
import { isIn } from '../prompt/word-classes.ts';
import { mapInSteps, type Steps } from '../steps.ts';
import { STRESS_MARGINS, stressMargins } from './stress.ts';
import type { HeardWord, Words } from './words.ts';

/** Of the phone's frames. Each is also given as its mean over the word, and over the phones nearby. */
const MEASURES = ['meant', 'sound', 'rating', 'wordRating', 'accuracy', 'fluency', 'prosody', 'total'] as const;

/** What is known of the phone itself, and of its word. */
const FACTS = [
  ...(['functionWord', 'unstressed', 'weak', 'coda', 'first', 'last', 'wordPhones', 'alone'] as const),
  ...(['seconds', 'wordPace', 'gapBefore', 'gapAfter', 'unsaid', 'unsaidAffix', 'swapped', 'besideInserted'] as const),
  ...(['fit', 'gain', 'wordGain', 'gainBefore', 'gainAfter'] as const),
];

/** The columns of `Evidence.features`. docs/models.md defines each. */
export const FEATURES = [
  ...FACTS,
  ...MEASURES,
  ...MEASURES.map((name) => `${name}InWord` as const),
  ...MEASURES.map((name) => `${name}Nearby` as const),
  'hasStress',
  ...STRESS_MARGINS,
] as const;

type SaidWord = ReadWord | InsertedWord;

/** One phone's columns, in groups, but for the means nearby. */
type Row = Record<'facts' | 'measures' | 'inWord' | 'stress', number[]>;

/** A longer wait says no more about the sounds beside it. */
const LONGEST_GAP_SECONDS = 0.5;
/** With a pause this long on each side, the acoustic model hears a word with no other beside it. */
const ALONE_GAP_SECONDS = 0.45;
/** On each side, within the sentence. */
const NEARBY_PHONES = 30;
/** A frame that is less likely than this is no more wrong. */
const LEAST_LOG = -8;

function measure(acoustics: Acoustics, id: number, { startFrame, endFrame }: Frames): number[] {
  // A phone that went unsaid is described by the frames on either side of its place.
  const start = endFrame > startFrame ? startFrame : Math.max(startFrame - 1, 0);
  const end = endFrame > startFrame ? endFrame : Math.min(endFrame + 1, acoustics.frames);
  const average = (rows: Float32Array, width: number, column: number, least = -Infinity): number => {
    let total = 0;
    for (let frame = start; frame < end; frame++) total += Math.max(rows[frame * width + column]!, least);
    return total / (end - start);
  };
  const rated = (column: number): number => average(acoustics.ratings, RATING_WIDTH, column);
  const measures: Record<(typeof MEASURES)[number], number> = {
    meant: average(acoustics.posteriors, CLASSES, id, LEAST_LOG),
    sound: average(acoustics.sounds, CLASSES, id, LEAST_LOG),
    rating: rated(id),
    wordRating: rated(RATING_COLUMNS.word),
    accuracy: rated(RATING_COLUMNS.accuracy),
    fluency: rated(RATING_COLUMNS.fluency),
    prosody: rated(RATING_COLUMNS.prosody),
    total: rated(RATING_COLUMNS.total),
  };
  return MEASURES.map((name) => measures[name]);
}

function means(rows: readonly number[][]): number[] {
  return MEASURES.map((_, column) => rows.reduce((total, row) => total + row[column]!, 0) / rows.length);
}

function gapSeconds(before?: Frames, after?: Frames): number {
  return Math.min(
    before && after ? (after.startFrame - before.endFrame) * FRAME_SECONDS : Infinity,
    LONGEST_GAP_SECONDS,
  );
}

/** `before` and `after` are the words beside it in the order of speech. */
function wordRows(
  word: ReadWord,
  { finding, phones: heard }: HeardWord,
  { before, after, acoustics }: { before?: SaidWord; after?: SaidWord; acoustics: Acoustics },
): Row[] {
  const { phones } = word;
  const syllables = syllabify(phones);
  const measures = phones.map((phone, index) => measure(acoustics, heard[index]!.id, phone));
  const gains = heard.map((phone) => Math.max(...phone.gains));
  const unsaid = phones.map((phone) => phone.startFrame === phone.endFrame && !phone.acceptedAs);
  const firstSaid = unsaid.indexOf(false);
  const lastSaid = unsaid.lastIndexOf(false);
  const margins = stressMargins(finding, syllables, acoustics);
  const stressColumns = [Number(margins !== undefined), ...STRESS_MARGINS.map((name) => margins?.[name] ?? 0)];
  const inWord = means(measures);
  const functionWord = isIn('functionWords', word.spoken);
  const alone = Math.min(gapSeconds(before, word), gapSeconds(word, after)) >= ALONE_GAP_SECONDS;
  return phones.map((phone, index) => {
    const { nucleus, stress } = syllables.find(({ end }) => index < end)!;
    const [first, last] = [index === 0, index === phones.length - 1];
    // A vowel is an affix by itself, as in "along" and "greater". Natives drop those of function words.
    const isSyllable = index === nucleus && !functionWord;
    const { fit, gainBefore, gainAfter } = heard[index]!;
    const facts: Record<(typeof FACTS)[number], number | boolean> = {
      functionWord,
      alone,
      wordPhones: phones.length,
      wordPace: ((word.endFrame - word.startFrame) * FRAME_SECONDS) / phones.length,
      wordGain: Math.max(...gains),
      swapped: finding.swapped,
      unstressed: syllables.length > 1 && stress === 0,
      weak: index === nucleus && stress === 0,
      coda: index > nucleus,
      first,
      last,
      seconds: (phone.endFrame - phone.startFrame) * FRAME_SECONDS,
      gapBefore: gapSeconds(phones[index - 1] ?? before, phone),
      gapAfter: gapSeconds(phone, phones[index + 1] ?? after),
      unsaid: unsaid[index]!,
      unsaidAffix:
        (index < firstSaid && (firstSaid > 1 || isSyllable)) ||
        (index > lastSaid && (lastSaid < phones.length - 2 || isSyllable)),
      besideInserted: [first && before, last && after].some(
        (other) =>
          other && other.kind === 'inserted' && gapSeconds(...(other === before ? [other, word] : [word, other])) === 0,
      ),
      fit,
      gain: gains[index]!,
      gainBefore,
      gainAfter,
    };
    return {
      facts: FACTS.map((name) => Number(facts[name])),
      measures: measures[index]!,
      inWord,
      stress: stressColumns,
    };
  });
}

export function* gatherEvidence({ words, heard }: Words, acoustics: Acoustics): Steps<Evidence> {
  const sentences: Row[][] = [[]];
  const said = words.filter((word) => word.kind !== 'omitted');
  yield* mapInSteps(said, (word, index) => {
    if (word.kind !== 'read') return;
    const around = { before: said[index - 1], after: said[index + 1], acoustics };
    if (heard.has(word)) sentences.at(-1)!.push(...wordRows(word, heard.get(word)!, around));
    if (word.boundary === 'sentence') sentences.push([]);
  });

  const phones = [...heard.values()].flatMap((word) => word.phones);
  const evidence: Evidence = {
    phones: Int32Array.from(
      [...heard.keys()].flatMap((word) => word.phones),
      ({ phone }) => PHONE_ID[phone],
    ),
    features: new Float32Array(phones.length * FEATURES.length),
    gains: new Float32Array(phones.length * CLASSES),
    fits: new Float32Array(phones.length * CLASSES),
  };
  phones.forEach(({ gains, fits }, row) => {
    evidence.gains.set(gains, row * CLASSES);
    evidence.fits.set(fits, row * CLASSES);
  });
  yield;
  let at = 0;
  for (const sentence of sentences) {
    const all = sentence.map((row) => row.measures);
    sentence.forEach(({ facts, measures, inWord, stress }, index) => {
      const nearby = means(all.slice(Math.max(index - NEARBY_PHONES, 0), index + NEARBY_PHONES + 1));
      evidence.features.set(facts.concat(measures, inWord, nearby, stress), at++ * FEATURES.length);
    });
  }
  return evidence;
}
