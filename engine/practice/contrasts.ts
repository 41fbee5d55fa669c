// For practice feedback: what tells each phone from the one that a learner is likely to say in its place.

import { confusionsOf, type FirstLanguage } from '../../shared/confusions.ts';
import { CLASSES, PHONE_ID } from '../../shared/phones.ts';
import { type Alignment, type Contrasts, isJudged } from '../artifacts.ts';
import { FEATURES } from '../evidence/evidence.ts';
import { LANDMARK_VALUES, type Landmarks } from './landmarks.ts';

/** A phone that a rule of accepted speech changed, or let go unsaid, is no example of its pair. */
export function gatherContrasts(
  { words, evidence }: Alignment,
  firstLanguage: FirstLanguage,
  landmarks: Landmarks,
): Contrasts {
  const substitutes = new Map(confusionsOf(firstLanguage));
  const found = words
    .flatMap((word, wordIndex) =>
      isJudged(word) ? word.phones.map((phone, phoneIndex) => ({ phone, wordIndex, phoneIndex })) : [],
    )
    .map((one, row) => ({
      ...one,
      row,
      target: PHONE_ID[one.phone.phone],
      substitute: PHONE_ID[substitutes.get(one.phone.phone)!],
    }))
    .filter(({ phone }) => substitutes.has(phone.phone) && !phone.acceptedAs);
  const posterior = (row: number, id: number): number => evidence.posteriors[row * CLASSES + id]!;
  const values = new Float32Array(found.length * LANDMARK_VALUES);
  for (const [index, { phone }] of found.entries()) values.set(landmarks.of(phone), index * LANDMARK_VALUES);
  return {
    firstLanguage,
    places: found.map(({ wordIndex, phoneIndex }) => [wordIndex, phoneIndex]),
    inputs: {
      targets: Int32Array.from(found, ({ target }) => target),
      substitutes: Int32Array.from(found, ({ substitute }) => substitute),
      gop: Float32Array.from(found, ({ row }) => evidence.features[row * FEATURES.length + FEATURES.indexOf('gop')]!),
      contrast: Float32Array.from(
        found,
        ({ row, target, substitute }) => posterior(row, target) - posterior(row, substitute),
      ),
      landmarks: values,
    },
  };
}
