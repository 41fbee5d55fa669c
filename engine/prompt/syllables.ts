import { isVowel, type Sound, type Stress } from '../../shared/phones.ts';

/** The clusters that can begin an English syllable. Any single consonant but NG can too. */
const ONSETS = new Set(
  `P R,T R,K R,B R,D R,G R,F R,TH R,SH R,P L,K L,B L,G L,F L,S L,T W,K W,D W,G W,S W,TH W,S P,S T,S K,S F,S M,S N,
   P Y,B Y,K Y,G Y,F Y,V Y,M Y,HH Y,HH W,S P R,S T R,S K R,S P L,S K W,S K Y,S P Y`.split(/,\s*/),
);

export interface Syllable {
  first: number;
  /** The vowel's index; `end` in a word without one, such as "shh". */
  nucleus: number;
  end: number;
  stress: Stress | null;
}

function isOnset(sounds: readonly Sound[]): boolean {
  const cluster = sounds.map((sound) => sound.phone).join(' ');
  return sounds.length > 1 ? ONSETS.has(cluster) : cluster !== 'NG';
}

/** The second half of a centring diphthong: near, square, cure. No syllable ends in one of these short vowels. */
function isGlide(sounds: readonly Sound[], index: number): boolean {
  const { phone, stress } = sounds[index]!;
  return phone === 'AH' && stress === 0 && /^(IH|EH|UH)$/.test(sounds[index - 1]?.phone ?? '');
}

/** One syllable for each vowel. Consonants between two go to the second, as many as make an onset (Kahn 1976). */
export function syllabify(sounds: readonly Sound[]): Syllable[] {
  const nuclei = sounds.flatMap((sound, index) => (isVowel(sound.phone) && !isGlide(sounds, index) ? [index] : []));
  if (nuclei.length === 0) return [{ first: 0, nucleus: sounds.length, end: sounds.length, stress: null }];
  const firsts = nuclei.map((nucleus, index) => {
    let first = index ? nuclei[index - 1]! + 1 : 0;
    while (index && !isOnset(sounds.slice(first, nucleus))) first++;
    return first;
  });
  return nuclei.map((nucleus, index) => ({
    first: firsts[index]!,
    nucleus,
    end: firsts[index + 1] ?? sounds.length,
    stress: sounds[nucleus]!.stress,
  }));
}

/** Whether the word has a stress to get wrong. */
export function hasLexicalStress(syllables: readonly Syllable[]): boolean {
  return syllables.length > 1 && syllables.some((syllable) => syllable.stress === 1);
}
