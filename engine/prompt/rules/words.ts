// Words, abbreviations, initialisms and Roman numerals.

import { type Dictionary, pronounce } from '../stems.ts';
import tables from './abbreviations.json' with { type: 'json' };
import { digitByDigit, roman } from './numerals.ts';
import { type Rule, rule, table } from './rule.ts';

const abbreviations = table(tables.abbreviations);
const guarded = table(tables.guarded);
const beforeNumbers = table(tables.beforeNumbers);

/** Words after which a lone I, V or X, or a numeral that is also a word, may be a number. */
const NUMBERED =
  /\b(act|annex|appendix|figure|lesson|room|step|table|title|frederick|gregory|henri|ivan|otto|ramses|wilhelm|article|book|chapter|class|grade|level|part|phase|scene|section|stage|type|unit|volume|war|bowl|alexander|catherine|charles|edward|elizabeth|francis|george|henry|james|john|leo|louis|mary|napoleon|nicholas|paul|peter|philip|pius|richard|william) $/i;
const ADDRESS_SIGNS = table({ '.': 'dot', '@': 'at', '/': 'slash', '-': 'dash', _: 'underscore', ':': 'colon' });

function spelled(letters: string, plural = false): string {
  return [...letters.toUpperCase()].join(' ') + (plural ? "'s" : '');
}

/** The pronunciations of a letter's name. */
export function letterName(letter: string, lexicon: Dictionary): string[] {
  return lexicon.lookUp(`${letter.toLowerCase()}.`);
}

function soundsLikeItsLetters(word: string, lexicon: Dictionary): boolean {
  const names = [...word].map((letter) => letterName(letter, lexicon)[0]).join(' ');
  return lexicon.lookUp(word)[0]?.replace(/\d/g, '') === names.replace(/\d/g, '');
}

function capitals(
  [written = '', letters = '', plural]: string[],
  before: string,
  after: string,
  lexicon: Dictionary,
): string[] {
  const word = written.toLowerCase();
  const shouting = !/[a-z]{2}/.test(before.split(/[.!?:] /).at(-1) + after.split(/[.!?:\n]/)[0]!);
  const known = pronounce(word, lexicon, letters.length < 6).length > 0;
  const names = spelled(letters, Boolean(plural));
  const numeral = plural === 's' ? [] : roman(letters).map((reading) => (plural ? `${reading}'s` : reading));
  if (numeral.length && (NUMBERED.test(before) || /^(I{2,3}|X[IVX]+|[IV]X|IV|VI+)$/.test(letters))) {
    return [...numeral, ...(letters.length < 4 ? [names] : [])];
  }
  if (soundsLikeItsLetters(letters.toLowerCase(), lexicon)) return [names];
  // "WHO" and "US" are words in a shouted sentence, and may be either among small letters.
  if (known) return letters.length > 4 || (shouting && !/^U[SN]$/.test(letters)) ? [word] : [word, names];
  if (!/[AEIOUY]/.test(letters) || letters.length < 3) return [...numeral, names];
  return letters.length > 6
    ? [...numeral, word]
    : [...numeral, ...(letters.length < 4 ? [names, word] : [word, names])];
}

/** An apostrophe at a word's edge is part of the word unless it is a quotation mark. */
function withEdges([, opening, word = '', closing]: string[], before: string, lexicon: Dictionary): string[] {
  const lower = word.toLowerCase();
  const quoted = Boolean(opening) || /(^|\W)'\w((?!'(\W|$)).)*$/s.test(before + word);
  if (opening && /^(em|cause|til|tis|twas|n|bout|round)$/.test(lower))
    return [`'${lower}`, ...(lexicon.lookUp(lower).length ? [lower] : [])];
  if (!closing) return [];
  const clipped = lower.endsWith('in') && (!quoted || !lexicon.lookUp(lower).length);
  return clipped || (!quoted && /s$|^o$|^ol$/.test(lower)) ? [`${lower}'`] : [];
}

function abbreviation(
  [, key = '', dot, plural]: string[],
  before: string,
  after: string,
  lexicon: Dictionary,
): string[] {
  const lower = key.toLowerCase();
  const listed = abbreviations.get(lower)?.map((reading) => (plural ? `${reading}'s` : reading));
  if (listed && /^[A-Z]{2,3}$/.test(key)) return [...listed, spelled(key)];
  if (listed) return lower === 'st' && /^ [A-Z]/.test(after) ? listed.toReversed() : listed;
  const marked = dot || /^(\.|,? \d| ?[-–] ?[A-Z])/.test(after) || /\d(st|nd|rd|th)?[ -]$|[a-z] ?[-–] ?$/.test(before);
  const expanded = marked && /^[A-Z]/.test(key) ? guarded.get(lower) : undefined;
  return expanded ? [...(lexicon.lookUp(lower).length ? [lower] : []), ...expanded] : [];
}

function address([written = '']: string[]): string[] {
  const pieces = written.toLowerCase().match(/[a-z]+|\d+|./g)!;
  const words = pieces.map((piece) => {
    if (/\d/.test(piece)) return digitByDigit(piece)[0];
    return ADDRESS_SIGNS.get(piece)?.[0] ?? (/^([^aeiouy]+|uk|us|io)$/.test(piece) ? spelled(piece) : piece);
  });
  return [words.join(' ')];
}

/** Tried before the number rules. */
export const ADDRESS_RULE = rule(
  String.raw`(?<![\w.-])(?:https?://)?(?:[\w.-]{1,40}@)?(?:[A-Za-z\d-]{1,40}\.){1,4}(?:com|org|net|edu|gov|io|uk|cn)\b(?:/[\w/-]{1,60})?`,
  address,
);

export function wordRules(lexicon: Dictionary): Rule[] {
  const isWord = (word: string): boolean => lexicon.lookUp(word.toLowerCase()).length > 0;
  return [
    rule(
      String.raw`([a-z]{1,3})\.(?= ?\d)|no(?= \d)`,
      ([, key = 'no']) => beforeNumbers.get(key.toLowerCase()) ?? [],
      'i',
    ),
    rule(
      String.raw`(e\.g|i\.e|ph\.d|o\.k|[wc]/o|n/a|[a-z]+)(?![a-z']|\.[a-z]\.)(\.(?=\s*\S))?((?<=d\.)s\b)?`,
      (groups, before, after) => abbreviation(groups, before, after, lexicon),
      'i',
    ),
    rule(
      String.raw`([a-z]+)\((e?s)\)`,
      ([, word = '', ending]) => [word + ending, word].map((one) => one.toLowerCase()),
      'i',
    ),
    rule(
      String.raw`((?:[a-z]\.)+[a-z])(?:\.?('s)\b|(?![a-z])\.?)`,
      ([, dotted = '', plural]) => [spelled(dotted.replaceAll('.', ''), Boolean(plural))],
      'i',
    ),
    // A word that a page's edge has broken.
    rule(
      String.raw`([a-z]+)-[ \t]*\r?\n\s*([a-z]+)`,
      ([, head = '', tail = '']) => (isWord(head + tail) ? [(head + tail).toLowerCase()] : []),
      'i',
    ),
    rule(
      String.raw`('(?<!\w'))?([a-z]+(?:'[a-z]+)*)('(?![a-z]))?`,
      (groups, before) => withEdges(groups, before, lexicon),
      'i',
    ),
    rule("([A-Z]{2,})('?s|'S)?(?![a-z]|[A-Z]|'[A-Za-z])", (groups, before, after) =>
      capitals(groups, before, after, lexicon),
    ),
    rule('([IVX]+)(?:st|nd|rd|th)(?![A-Za-z])', ([, letters = '']) => roman(letters).slice(-1)),
    rule("([IVX])('s)?(?![A-Za-z']|-[a-z])", ([written = '', letter = '', ending = ''], before, after) => {
      // "I" is nearly always the pronoun; a V or X after any name may be a number.
      const numbered =
        NUMBERED.test(before) ||
        (letter !== 'I' && /\b[A-Z][a-z]+ $/.test(before)) ||
        (/^$|[.:] $/.test(before) && /^[.)] /.test(after));
      return numbered ? [...roman(letter).map((reading) => reading + ending), written.toLowerCase()] : [];
    }),
    rule("(?:i{2,3}|iv|vi{1,3}|ix|xi{2,3})(?![A-Za-z'])", ([letters = '']) => roman(letters.toUpperCase()).slice(0, 1)),
    rule(String.raw`(?<=\d)[Aa](?![A-Za-z])|A(?=\d|[&+])`, () => ['A']),
    rule(
      "[a-z]+(?:'[a-z]+)*",
      ([word = '']) => {
        const lower = word.toLowerCase();
        if (pronounce(lower, lexicon).length) return [lower];
        const humps = word.split(/(?<=[a-z])(?=[A-Z])/);
        if (humps.length > 1 && humps.every(isWord)) return [humps.join(' ').toLowerCase()];
        return /^[^aeiouy']{2,5}$/.test(lower)
          ? [spelled(word), ...(/(.)\1\1|^h/.test(lower) ? [lower] : [])]
          : [lower];
      },
      'i',
    ),
  ];
}
