// What the synthetic voices say: words in no order, many with a near sound in the place of their own. So their sounds
// are known, and cannot be told from the words. Some come in lists, where each is said with care, as a word alone is.

import type { PromptWord } from '../../../engine/artifacts.ts';
import { toPhones, withoutStress } from '../../../engine/prompt/accents.ts';
import { isIn } from '../../../engine/prompt/word-classes.ts';
import { areNear, isVowel, PHONES, type Phone } from '../../../shared/phones.ts';
import { Random } from '../../evaluation/random.ts';
import type { Indexed } from './indexed.ts';
import { ESPEAK, MISAKI_AMERICAN, MISAKI_BRITISH, type Notation } from './notations.ts';

/**
 * The voices, with how many lines each says. None is one that `phonemark evaluate` measures with. Kokoro says each line
 * in another blend of its voices.
 */
const VOICES = [
  { speaker: 'en_US-kristin-medium', accent: 'en-US', split: 'train', lines: 340, notation: ESPEAK },
  { speaker: 'en_US-norman-medium', accent: 'en-US', split: 'train', lines: 340, notation: ESPEAK },
  { speaker: 'en_GB-cori-high', accent: 'en-GB', split: 'train', lines: 100, notation: ESPEAK },
  { speaker: 'en_US-bryce-medium', accent: 'en-US', split: 'dev', lines: 90, notation: ESPEAK },
  { speaker: 'kokoro-american', accent: 'en-US', split: 'train', lines: 1100, notation: MISAKI_AMERICAN },
  { speaker: 'kokoro-british', accent: 'en-GB', split: 'train', lines: 500, notation: MISAKI_BRITISH },
] as const;
const SHARES = { lists: 0.45, changed: 0.5, smallWords: 0.3 };
const WORDS = { list: 4, sentence: 8 };
const [SMALL_WORD_PHONES, LONGEST_WORD_PHONES] = [3, 7];

/** In eSpeak's notation an American voice may put an R after these, or not. */
const OPEN_TO_R = /AA|AO\d(?! [LR])|AH0$/;

interface Word {
  text: string;
  /** As the lexicon writes them, and so with OH in British English. */
  symbols: string[];
}

function phoneOf(symbol: string): Phone {
  return withoutStress(toPhones(symbol)) as Phone;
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

/** An American voice that reads a British notation is given only the words that both accents say alike. */
function vocabularyOf(words: readonly PromptWord[], accent: string, notation: Notation): Word[] {
  const bare = (transcription = ''): string => withoutStress(toPhones(transcription).replaceAll('IH0', 'AH0'));
  return words.flatMap(({ spoken, transcriptions }) => {
    const [british, american] = [transcriptions['en-GB']?.[0], transcriptions['en-US']?.[0]];
    const own = notation === MISAKI_AMERICAN ? american : british;
    const symbols = own?.split(' ') ?? [];
    const mustAgree = accent === 'en-US' && notation === ESPEAK;
    const isKnown = own && (!mustAgree || (bare(british) === bare(american) && !OPEN_TO_R.test(own)));
    return isKnown && symbols.length <= LONGEST_WORD_PHONES ? [{ text: spoken, symbols }] : [];
  });
}

/** Every phone is as likely to be put in as any other, where the word has one near it and English has the `joins`. */
function changed(word: Word, joins: ReadonlySet<string>, notation: Notation, random: Random): Word {
  for (const phone of random.shuffled(PHONES)) {
    const isPlace = (symbol: string): boolean =>
      areNear(phone, phoneOf(symbol)) && isVowel(phone) === symbol.endsWith('1') && !/[02]/.test(symbol);
    const at = random.pick(word.symbols.flatMap((symbol, index) => (isPlace(symbol) ? [index] : [])));
    if (at === undefined) continue;
    const isBritishLot = phone === 'AA' && notation !== MISAKI_AMERICAN;
    const symbols = word.symbols.with(at, isBritishLot ? 'OH1' : phone + (isVowel(phone) ? '1' : ''));
    if (joinsOf(symbols).every((join) => joins.has(join))) return { ...word, symbols };
  }
  return word;
}

/** `scale` is 1 for as many lines as the shipped models heard. */
export function madeUpRecordings(words: readonly PromptWord[], scale: number): Indexed[] {
  return VOICES.flatMap(({ lines, notation, ...voice }, seed) => {
    const random = new Random(seed);
    const vocabulary = vocabularyOf(words, voice.accent, notation);
    const small = vocabulary
      .filter(({ text, symbols }) => isIn('functionWords', text) && symbols.length <= SMALL_WORD_PHONES)
      .map(({ text, symbols }) => ({ text, symbols: symbols.map((symbol) => symbol.replace(/\d/, '0')) }));
    const full = vocabulary.filter(({ text }) => !isIn('functionWords', text));
    const joins = new Set(vocabulary.flatMap(({ symbols }) => joinsOf(symbols)));
    const chance = (share: number): boolean => random.between(0, 1) < share;
    const fullWord = (): Word => {
      // The shorter of two: most minimal pairs are of one syllable.
      const [word] = [random.pick(full), random.pick(full)].sort((a, b) => a.symbols.length - b.symbols.length);
      return chance(SHARES.changed) ? changed(word!, joins, notation, random) : word!;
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
        path: `${voice.speaker}-${number}.opus`,
        text: line.map(({ text }) => text).join(' '),
        words: line.map(({ text, symbols }) => ({ text, phones: symbols.map(toPhones), stressIsKnown: true })),
        phonemes: `${line.map(({ symbols }) => notation(symbols)).join(isList ? random.pick([', ', '; ', '. ']) : ' ')}.`,
      };
    });
  });
}
