// How far the vowel that should have a word's main stress stands out from the word's other vowels.

import type { Acoustics } from '../acoustic/acoustics.ts';
import type { Frames } from '../artifacts.ts';
import { mean, quantile } from '../numbers.ts';
import { hasLexicalStress, type Syllable } from '../prompt/syllables.ts';
import type { ReadFinding } from '../search/miscues.ts';

export const STRESS_MARGINS = ['stressMargin', 'levelMargin', 'pitchMargin', 'lengthMargin'] as const;
type Margins = Record<(typeof STRESS_MARGINS)[number], number>;

/** In log odds, decibels, semitones and log frames. A vowel without voice has no pitch. */
function prominence({ stress, power, pitchHertz }: Acoustics, { startFrame, endFrame }: Frames): Margins {
  const voiced = pitchHertz.subarray(startFrame, endFrame).filter(Boolean);
  return {
    stressMargin: mean(stress.subarray(startFrame, endFrame)),
    levelMargin: 10 * Math.log10(mean(power.subarray(startFrame, endFrame))),
    pitchMargin: voiced.length ? 12 * Math.log2(quantile(voiced, 0.5)) : -Infinity,
    lengthMargin: Math.log(endFrame - startFrame),
  };
}

/** Undefined where no two of the vowels that were said can be compared. */
export function stressMargins(
  { word, phones }: ReadFinding,
  syllables: readonly Syllable[],
  acoustics: Acoustics,
): Margins | undefined {
  const [stressed, others]: [Margins[], Margins[]] = [[], []];
  (hasLexicalStress(syllables) ? syllables : []).forEach(({ nucleus, stress }, index) => {
    const vowel = phones[nucleus]!;
    if (vowel.endFrame === vowel.startFrame) return;
    (stress === 1 || word.stressable?.includes(index) ? stressed : others).push(prominence(acoustics, vowel));
  });
  if (stressed.length === 0 || others.length === 0) return undefined;
  const margin = (name: keyof Margins): [string, number] => {
    const [ours, theirs] = [stressed, others].map((vowels) => Math.max(...vowels.map((vowel) => vowel[name])));
    return [name, Number.isFinite(ours! - theirs!) ? ours! - theirs! : 0];
  };
  return Object.fromEntries(STRESS_MARGINS.map(margin)) as Margins;
}
