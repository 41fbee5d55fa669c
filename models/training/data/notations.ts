// How each synthetic voice is told what to say. A sound that a table lacks is its ARPAbet letter.

import { withoutStress } from '../../../engine/prompt/accents.ts';

const STRESS_MARKS: Record<string, string> = { 1: 'ˈ', 2: 'ˌ' };
const CONSONANTS = 'DH ð,G ɡ,HH h,NG ŋ,R ɹ,SH ʃ,TH θ,Y j,ZH ʒ';
const SHORT_VOWELS = 'AH ʌ,AH0 ə,EH ɛ,IH ɪ,IY0 i,UH ʊ';
const BRITISH_VOWELS = 'AA ɑː,AE a,AO ɔː,ER ɜː,IY iː,OH ɒ,UW uː';
const MISAKI = 'AW W,AY I,EY A,OY Y,CH ʧ,JH ʤ';

/** From a word's symbols, as the lexicon writes them. */
export type Notation = (symbols: readonly string[]) => string;

function notation(...own: string[]): Notation {
  const pairs = [CONSONANTS, SHORT_VOWELS, ...own].flatMap((list) => list.split(','));
  const table = Object.fromEntries(pairs.map((pair) => pair.split(' ') as [string, string]));
  const sound = (symbol: string): string => table[symbol] ?? table[withoutStress(symbol)] ?? symbol.toLowerCase();
  return (symbols) => symbols.map((symbol) => (STRESS_MARKS[symbol.at(-1)!] ?? '') + sound(symbol)).join('');
}

/** Piper's American voices were trained on eSpeak's British notation too. */
export const ESPEAK = notation(BRITISH_VOWELS, 'AW aʊ,AY aɪ,EY eɪ,OW əʊ,OY ɔɪ,CH tʃ,JH dʒ');
export const MISAKI_BRITISH = notation(MISAKI, BRITISH_VOWELS, 'OW Q');
export const MISAKI_AMERICAN = notation(MISAKI, 'AA ɑ,AE æ,AO ɔ,ER ɜɹ,ER0 əɹ,IY i,OW O,UW u');
