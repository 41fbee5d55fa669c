// Guesses a pronunciation from spelling. The model (models/training/fit_speller.py) gives two outputs a letter,
// read by CTC's rule (Graves et al. 2006): merge repeats, then drop blanks.

import { formatSounds, SILENCE, soundOfCode } from '../../shared/phones.ts';
import type { RunModel } from '../inference.ts';
import { argmax } from '../numbers.ts';
import { BLANK as BLANK_READING } from './rules/split-words.ts';

const LETTERS = "abcdefghijklmnopqrstuvwxyz'";
const BLANK = SILENCE * 3;
const OUTPUTS = BLANK + 1;

export async function guessPronunciation(written: string, speller: RunModel): Promise<string> {
  // What is left out of a word is mostly its vowels.
  const word = written === BLANK_READING ? 'blank' : written.replace(/_+/g, 'e');
  const data = Int32Array.from(word, (letter) => LETTERS.indexOf(letter));
  const logits = (await speller({ letters: { data, dims: [word.length] } })).logits!;
  const codes = Array.from({ length: 2 * word.length }, (_, i) => argmax(logits, i * OUTPUTS, (i + 1) * OUTPUTS));
  const sounds = codes.filter((code, i) => code !== BLANK && code !== codes[i - 1]).map(soundOfCode);
  // Every word needs a sound to be aligned by.
  return formatSounds(sounds.length ? sounds : [soundOfCode(argmax(logits, 0, BLANK))]);
}
