// What the synthetic voices say: words in no order, many with a near sound in the place of their own. So their sounds
// are known, and cannot be told from the words. Some come in lists, where each is said with care, as a word alone is.

import type { PromptWord } from '../../../engine/artifacts.ts';
import { toPhones, withoutStress } from '../../../engine/prompt/accents.ts';
import { isIn } from '../../../engine/prompt/word-classes.ts';
import { areNear, isVowel, PHONES, type Phone } from '../../../shared/phones.ts';
import { Random } from '../../evaluation/random.ts';
import type { Indexed } from './indexed.ts';

/** Piper's voices, with how many lines each says. None is one that `phonemark evaluate` measures with. */
const VOICES = [
  { speaker: 'en_US-kristin-medium', accent: 'en-US', split: 'train', lines: 340 },
  { speaker: 'en_US-norman-medium', accent: 'en-US', split: 'train', lines: 340 },
  { speaker: 'en_GB-cori-high', accent: 'en-GB', split: 'train', lines: 100 },
  { speaker: 'en_US-bryce-medium', accent: 'en-US', split: 'dev', lines: 90 },
] as const;
const SHARES = { lists: 0.45, changed: 0.5, smallWords: 0.3 };
const WORDS = { list: 4, sentence: 8 };
const [SMALL_WORD_PHONES, LONGEST_WORD_PHONES] = [3, 7];

/** eSpeak's British notation, on which the American voices were trained too. The rest are their ARPAbet letter. */
const NOTATION = Object.fromEntries(
  `AA ɑː,AE a,AH ʌ,AH0 ə,AO ɔː,AW aʊ,AY aɪ,EH ɛ,ER ɜː,EY eɪ,IH ɪ,IY iː,IY0 i,OH ɒ,OW əʊ,OY ɔɪ,UH ʊ,UW uː,CH tʃ,DH ð,G ɡ,HH h,JH dʒ,NG ŋ,R ɹ,SH ʃ,TH θ,Y j,ZH ʒ`
    .split(',')
    .map((pair) => pair.split(' ') as [string, string]),
);
const STRESS_MARKS: Record<string, string> = { 1: 'ˈ', 2: 'ˌ' };
/** In this notation an American voice may put an R after these, or not. */
const OPEN_TO_R = /AA|AO\d(?! [LR])|AH0$/;

interface Word {
  text: string;
  /** As the lexicon writes British English, and so with OH. */
  symbols: string[];
}

function phoneOf(symbol: string): Phone {
  return withoutStress(toPhones(symbol)) as Phone;
}

function notationOf({ symbols }: Word): string {
  return symbols
    .map((symbol) => {
      const sound = NOTATION[symbol] ?? NOTATION[withoutStress(symbol)] ?? symbol.toLowerCase();
      return (STRESS_MARKS[symbol.at(-1)!] ?? '') + sound;
    })
    .join('');
}

/** Each two sounds in a row, the word's edges among them, and the consonants that it starts with. */
function joinsOf(symbols: readonly string[]): string[] {
  const sounds = ['#', ...symbols, '#'];
  const onset = symbols.slice(
    0,
    symbols.findIndex((symbol) => /\d/.test(symbol)),
  );
  return [onset.join(''), ...sounds.slice(1).map((sound, at) => `${sounds[at]} ${sound}`)];
}

/** An American voice is given only the words that both accents say alike. */
function vocabularyOf(words: readonly PromptWord[], accent: string): Word[] {
  const bare = (transcription = ''): string => withoutStress(toPhones(transcription).replaceAll('IH0', 'AH0'));
  return words.flatMap(({ spoken, transcriptions }) => {
    const [british, american] = [transcriptions['en-GB']?.[0], transcriptions['en-US']?.[0]];
    const symbols = british?.split(' ') ?? [];
    const isKnown = british && (accent === 'en-GB' || (bare(british) === bare(american) && !OPEN_TO_R.test(british)));
    return isKnown && symbols.length <= LONGEST_WORD_PHONES ? [{ text: spoken, symbols }] : [];
  });
}

/** Every phone is as likely to be put in as any other, where the word has one near it and English has the `joins`. */
function changed(word: Word, joins: ReadonlySet<string>, random: Random): Word {
  for (const phone of random.shuffled(PHONES)) {
    const isPlace = (symbol: string): boolean =>
      areNear(phone, phoneOf(symbol)) && isVowel(phone) === symbol.endsWith('1') && !/[02]/.test(symbol);
    const at = random.pick(word.symbols.flatMap((symbol, index) => (isPlace(symbol) ? [index] : [])));
    if (at === undefined) continue;
    const symbols = word.symbols.with(at, phone === 'AA' ? 'OH1' : phone + (isVowel(phone) ? '1' : ''));
    if (joinsOf(symbols).every((join) => joins.has(join))) return { ...word, symbols };
  }
  return word;
}

/** `scale` is 1 for as many lines as the shipped models heard. */
export function madeUpRecordings(words: readonly PromptWord[], scale: number): Indexed[] {
  return VOICES.flatMap(({ lines, ...voice }, seed) => {
    const random = new Random(seed);
    const vocabulary = vocabularyOf(words, voice.accent);
    const small = vocabulary
      .filter(({ text, symbols }) => isIn('functionWords', text) && symbols.length <= SMALL_WORD_PHONES)
      .map(({ text, symbols }) => ({ text, symbols: symbols.map((symbol) => symbol.replace(/\d/, '0')) }));
    const full = vocabulary.filter(({ text }) => !isIn('functionWords', text));
    const joins = new Set(vocabulary.flatMap(({ symbols }) => joinsOf(symbols)));
    const chance = (share: number): boolean => random.between(0, 1) < share;
    const fullWord = (): Word => {
      // The shorter of two: most minimal pairs are of one syllable.
      const [word] = [random.pick(full), random.pick(full)].sort((a, b) => a.symbols.length - b.symbols.length);
      return chance(SHARES.changed) ? changed(word!, joins, random) : word!;
    };
    return Array.from({ length: Math.ceil(lines * scale) }, (_, number): Indexed => {
      const isList = chance(SHARES.lists);
      const count = isList ? WORDS.list : WORDS.sentence;
      const line = Array.from({ length: count }, (_, at) =>
        !isList && at < count - 1 && small.length && chance(SHARES.smallWords) ? random.pick(small) : fullWord(),
      );
      return {
        ...voice,
        corpus: 'synthetic',
        path: `${voice.speaker}-${number}.flac`,
        text: line.map(({ text }) => text).join(' '),
        words: line.map(({ text, symbols }) => ({ text, phones: symbols.map(toPhones), stressIsKnown: true })),
        phonemes: `${line.map(notationOf).join(isList ? random.pick([', ', '; ', '. ']) : ' ')}.`,
      };
    });
  });
}
