// Typography out of the way: the text as plain Latin letters, digits and signs, with a map back to what was typed.

export interface FoldedText {
  text: string;
  /** For each UTF-16 unit of `text`, the offsets in the typed text that it came from. */
  starts: number[];
  ends: number[];
}

const REPLACEMENTS: [RegExp, string][] = [
  [/[‘’‛ʼʻ`´＇]/u, "'"],
  [/[‐‑﹣－]/u, '-'],
  [/[‒–]/u, '–'],
  [/[º˚]/u, '°'],
  [/[µμ]/u, 'µ'],
  [/[™℠®©]/u, ' '],
  [/№/u, '#'],
  [/[⁄∕]/u, '/'],
];

const LETTERS = new Map(
  Object.entries({ æ: 'ae', œ: 'oe', ø: 'o', ß: 'ss', ð: 'th', þ: 'th', ł: 'l', đ: 'd', ı: 'i' }).flatMap(
    ([letter, plain]): [string, string][] => [
      [letter.toUpperCase(), plain.toUpperCase()],
      [letter, plain],
    ],
  ),
);

/** What a web page or a terminal leaves in copied text: colour codes and tags within a line, and tags that end one. */
const INLINE_MARKUP = /\p{Cc}\[[\d;]{0,20}m|<\/?(?:[abiu]|em|strong|span|mark|font)(?: [\w-]+="[^<>]{0,300})?>/iu;
const BLOCK_MARKUP = /<\/?(?:br|p|div|li|[ou]l|h[1-6])(?: [\w-]+="[^<>]{0,300}| ?\/)?>/iu;
const PIECE = new RegExp(`(${INLINE_MARKUP.source})|(${BLOCK_MARKUP.source})|.`, 'gisu');

function foldCharacter(character: string): string {
  if (character < '\u0080') return character === '`' ? "'" : character;
  const replacement = REPLACEMENTS.find(([pattern]) => pattern.test(character));
  if (replacement) return replacement[1];
  if (/[\p{Cf}\p{M}]/u.test(character)) return '';
  // Raised digits are powers or footnote marks: they must not join the number before them. Nor is ≠ an =.
  if (/[⁰¹²³⁴-⁹′″≠]/u.test(character)) return character;
  if (/[\p{Extended_Pictographic}①-⓿]/u.test(character)) return '\uFFFC';
  const plain = character.normalize('NFKD').replace(/\p{M}/gu, '');
  // "1½" is "1 1/2", not "11/2".
  if (plain.includes('⁄')) return ` ${plain.replace('⁄', '/')}`;
  return [...plain].map((letter) => LETTERS.get(letter) ?? letter).join('');
}

export function fold(typed: string): FoldedText {
  const folded: FoldedText = { text: '', starts: [], ends: [] };
  let offset = 0;
  for (const [character, inline, block] of typed.matchAll(PIECE)) {
    const end = offset + character.length;
    // A zero-width space parts two words, where a soft hyphen or a joiner does not.
    const plain = inline ? '' : block || character === '\u200B' ? ' ' : foldCharacter(character);
    if (/\p{M}/u.test(character) && folded.ends.at(-1) === offset) folded.ends[folded.ends.length - 1] = end;
    folded.text += plain;
    for (let i = 0; i < plain.length; i++) {
      folded.starts.push(offset);
      folded.ends.push(end);
    }
    offset = end;
  }
  return folded;
}
