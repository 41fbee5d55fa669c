// Pitch, loudness and stress. Pitch is in semitones and level in decibels, both against the reader's own median.

import type { Acoustics } from '../acoustic/acoustics.ts';
import type { Frames, ReadWord } from '../artifacts.ts';
import { mean, quantile } from '../numbers.ts';
import { hasLexicalStress, type Syllable } from '../prompt/syllables.ts';

type Measures = Record<'levelDb' | 'pitch' | 'pitchChange' | 'voiced' | 'stressOdds', number>;
type Margins = Record<'stressMargin' | 'levelMargin' | 'pitchMargin' | 'lengthMargin', number>;

export class Prosody {
  readonly #acoustics: Acoustics;
  readonly #usualHertz: number;
  readonly #usualPower: number;

  constructor(acoustics: Acoustics, words: readonly ReadWord[]) {
    const spoken = (track: Float32Array): number[] =>
      words.flatMap((word) => [...track.subarray(word.startFrame, word.endFrame)]);
    this.#acoustics = acoustics;
    this.#usualHertz = quantile(spoken(acoustics.pitchHertz).filter(Boolean), 0.5);
    this.#usualPower = quantile(spoken(acoustics.power), 0.5);
  }

  measure({ startFrame, endFrame }: Frames): Measures {
    const { pitchHertz, power, stress } = this.#acoustics;
    const semitones = pitchHertz
      .subarray(startFrame, endFrame)
      .filter(Boolean)
      .map((hertz) => 12 * Math.log2(hertz / this.#usualHertz));
    return {
      levelDb: 10 * Math.log10(mean(power.subarray(startFrame, endFrame)) / this.#usualPower),
      pitch: quantile(semitones, 0.5) || 0,
      pitchChange: semitones.at(-1)! - semitones[0]! || 0,
      voiced: semitones.length / (endFrame - startFrame),
      stressOdds: mean(stress.subarray(startFrame, endFrame)),
    };
  }

  /** By how much the vowel that should have the stress stands out from the word's other vowels; 0 with no such pair. */
  stressMargins({ phones }: ReadWord, syllables: readonly Syllable[]): Margins {
    const vowels = (hasLexicalStress(syllables) ? syllables : [])
      .map(({ nucleus }) => phones[nucleus]!)
      .filter((vowel) => vowel.endFrame > vowel.startFrame)
      .map((vowel) => ({
        ...this.measure(vowel),
        length: Math.log(vowel.endFrame - vowel.startFrame),
        primary: vowel.stress === 1,
      }));
    const margin = (name: keyof Measures | 'length'): number => {
      const most = (primary: boolean): number =>
        Math.max(...vowels.filter((vowel) => vowel.primary === primary).map((vowel) => vowel[name]));
      const difference = most(true) - most(false);
      return Number.isFinite(difference) ? difference : 0;
    };
    return {
      stressMargin: margin('stressOdds'),
      levelMargin: margin('levelDb'),
      pitchMargin: margin('pitch'),
      lengthMargin: margin('length'),
    };
  }
}
